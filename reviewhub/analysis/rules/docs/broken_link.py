from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, relpath

from reviewhub.analysis.pages.breakage import BrokenLink, broken_links
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code, listing, shorten


@rule("docs/broken-link", Severity.P2, needs=Needs.REPOSITORY)
def broken_link(scope: Scope) -> Iterator[Problem]:
    """A relative link or image in a page leads to nothing.

    This covers new links in Markdown and reStructuredText, the links of a page that moves, and pages
    outside the diff that link to a file which the change removes or renames. There is one finding for
    each page.

    **Why it matters:** readers get an error page or a missing picture, and a strict docs build fails.

    **How to fix it:** point the link at the file, counting from the page's own folder, or remove it.

    **Stays quiet on:** URLs and anchors; code and comments; templates, included snippets and generated
    pages; addresses that a docs site resolves; files that the build writes or git ignores; links that
    were already broken; a translation's links to pages that are only in English so far.
    """
    for group in filter(None, broken_links(scope)):
        page = group[0].page
        yield Problem(
            identity=(scope.base_path(page.path),),
            title=f"`{basename(page.path)}` links to a file that does not exist",
            spots=[Spot(page, broken.link.line, anchor=broken.link.target) for broken in group],
            what=_what(group, scope),
            why="Readers who follow the link get an error page, and an image shows as a gap.",
            how=_repair(group[0], scope),
        )


def _what(group: Sequence[BrokenLink], scope: Scope) -> str:
    first = group[0]
    links = f"`{first.page.path}` links to {listing(shorten(broken.link.target) for broken in group)}."
    if first.earlier_path is None:
        return f"{links} There is no {as_code(first.path, length=200)} in the repository."
    if first.earlier_path != first.path:
        return f"{links} That worked from `{scope.base_path(first.page.path)}`, but the page has moved."
    return f"{links} This change removes or renames `{first.path}`."


def _repair(broken: BrokenLink, scope: Scope) -> str:
    if (path := _likely_meant(broken, scope)) is None:
        return "Commit the missing file, point the link at one that exists, or remove the link."
    link = relpath(f"/{path}", f"/{dirname(broken.page.path)}")
    return f"If `{path}` is what {as_code(broken.link.target)} means, link to `{link}`."


def _likely_meant(broken: BrokenLink, scope: Scope) -> str | None:
    if broken.earlier_path in scope.head_tree:
        return broken.earlier_path
    for diff in scope.change.files:
        if diff.old_path and diff.old_path == broken.earlier_path:
            return diff.path
    name = f"/{basename(broken.path)}".lower()
    namesakes = [path for path in scope.head_tree if f"/{path}".lower().endswith(name)]
    return namesakes[0] if len(namesakes) == 1 else None
