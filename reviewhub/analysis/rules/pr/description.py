import re
from collections.abc import Iterator

from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope

_TEMPLATE = re.compile(r"(?:\.github/|docs/)?pull_request_template(?:/[^/]+)?(?:\.md|\.txt)?", re.IGNORECASE)
_HIDDEN = compile_pattern(r"(?s)<!--.*?(?:-->|$)")
_SCAFFOLDING = re.compile(
    r"#{1,6} .*|[-*] \[.\].*|(?:signed-off|co-authored)-by:.*|\W*(?:n/?a|tbd|todo)?\W*", re.I
)


@rule("pr/description", Severity.P3, needs=Needs.DESCRIPTION)
def description(scope: Scope) -> Iterator[Problem]:
    """The description is empty, or is the template with nothing filled in.

    **Why it matters:** a reviewer has to work out the purpose from the diff, and cannot tell what was tested.

    **How to fix it:** say what changes, why, and how you checked it.

    **Stays quiet on:** any words of the author's own; sources that have no description.
    """
    body = scope.change.description.body if scope.change.description else ""
    if (written := _own_lines(body)) and written - _template_lines(scope):
        return
    is_empty = not body.strip()
    yield Problem(
        title="The description is empty" if is_empty else "The description's template is not filled in",
        what="The pull request has no description."
        if is_empty
        else "The description has no words of its own.",
        why="A reviewer has to work out the purpose from the diff, and cannot tell what was tested.",
        how=(
            "Say in a few sentences what changes, why, and how you checked it. "
            "Link the issue, if there is one."
        ),
    )


def _own_lines(text: str) -> set[str]:
    lines = (line.strip() for line in _HIDDEN.sub("", text).splitlines())
    return {line for line in lines if not _SCAFFOLDING.fullmatch(line[:200])}


def _template_lines(scope: Scope) -> set[str]:
    entries = {path: entry for path, entry in scope.base_tree.items() if _TEMPLATE.fullmatch(path)}
    return {line for template in scope.read(entries).values() for line in _own_lines(template.text)}
