"""Finds the links that a change breaks, in the pages it touches and in those it does not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename, dirname, splitext
from urllib.parse import quote

from reviewhub.analysis import paths
from reviewhub.analysis.pages.building import Building
from reviewhub.analysis.pages.destinations import Destinations
from reviewhub.analysis.pages.links import SUFFIXES, Link, likely_links, real_links
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source

# Without a dot or a slash it is more often a placeholder or a formula than a file.
_LOOKS_LIKE_A_PATH = re.compile(r"[./]|^(?:LICEN[SC]E|COPYING|NOTICE|AUTHORS|CODEOWNERS|[A-Z]\w+file)\Z")
_LANGUAGE_FOLDER = re.compile(r"(?<![^/])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=/)")


@dataclass(frozen=True)
class BrokenLink:
    page: Source
    link: Link
    path: str  # Where it leads.
    earlier_path: str | None  # Where it led in the base, if it worked there.


def broken_links(scope: Scope) -> Iterator[list[BrokenLink]]:
    """One list for each page."""
    comparison = _Comparison(scope)
    for file, head in scope.written():
        if file.path.endswith(SUFFIXES) and not paths.is_fixture(file.path):
            yield comparison.broken_in(head, file.base)
    for page in scope.bystanders(comparison.lost_names(), suffixes=SUFFIXES):
        if not page.says_generated:
            yield comparison.broken_in(page, page)


class _Comparison:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._building = Building(scope)
        self._old: dict[str, set[str]] = {}

    @cached_property
    def _base(self) -> Destinations:
        return Destinations(self._scope, self._scope.base_tree)

    @cached_property
    def _head(self) -> Destinations:
        return Destinations(self._scope, self._scope.head_tree)

    def lost_names(self) -> set[str]:
        """A link that worked in the base and fails in the head holds one of these."""
        gone = self._scope.gone_paths
        folders = {folder for path in gone for folder in paths.folders_above(path)}
        lost = [*gone, *(folder for folder in folders if not self._head.has(folder))]
        names = {splitext(basename(path))[0] for path in lost}
        return names | {quote(name) for name in names}

    def broken_in(self, page: Source, earlier: Source | None) -> list[BrokenLink]:
        suspects = {}
        for link in likely_links(page):
            self._scope.seconds_left()
            if not self._head.reaches(page.path, link) and (broken := self._blame(page, earlier, link)):
                suspects[link] = broken
        if not suspects or self._building.includes(page.path):
            return []
        return [suspects[link] for link in real_links(page, suspects)]

    def _blame(self, page: Source, earlier: Source | None, link: Link) -> BrokenLink | None:
        """None unless the change is what broke the link."""
        path, was_at = self._head.path_of(page.path, link), (earlier or page).path
        worked = self._base.reaches(was_at, link)
        if not worked and (page is earlier or not self._is_surely_a_path(page.path, link, path)):
            return None
        if not worked and (
            link.target in self._taken_out or {link.target, f"/{path}"} & self._broken_before(earlier)
        ):
            return None
        if not worked and self._awaits_translation(page.path, link):
            return None
        if self._building.writes(path, self._head.site_of(page.path)):
            return None
        return BrokenLink(page, link, path, self._base.path_of(was_at, link) if worked else None)

    def _awaits_translation(self, page: str, link: Link) -> bool:
        """The link works in the English original, and leads to a page that this language lacks so far."""
        originals = (f"{page[: at.start()]}en{page[at.end() :]}" for at in _LANGUAGE_FOLDER.finditer(page))
        is_to_a_page = splitext(link.target)[1] in {"", ".html", *SUFFIXES}
        return is_to_a_page and any(
            self._head.has(each) and self._leads_to_a_page(each, link) for each in originals
        )

    def _leads_to_a_page(self, page: str, link: Link) -> bool:
        path = self._head.path_of(page, link)
        return self._head.reaches(page, link) or any(self._head.has(path + suffix) for suffix in SUFFIXES)

    def _is_surely_a_path(self, page: str, link: Link, path: str) -> bool:
        if path.startswith("../"):
            return link.target.endswith(SUFFIXES) and "/blob/" not in path  # `../../issues` works on GitHub.
        if link.is_page_name:  # With an unknown folder, it may be a page of another project's site.
            return self._head.has(dirname(path))
        site = self._head.site_of(page)
        if link.target.startswith("/"):  # A site has routes, and a folder of static files.
            return not site and self._head.has(path.partition("/")[0])
        if not site and "/" in page and any(self._head.has(path + suffix) for suffix in SUFFIXES):
            return False  # A site that we do not know may well leave out its pages' suffix.
        if site and splitext(path)[1] in {"", ".html"}:  # Only the routes of MkDocs simply follow its files.
            return "mkdocs" in site.settings and "/" in link.target
        return bool(_LOOKS_LIKE_A_PATH.search(link.target))

    def _broken_before(self, page: Source | None) -> set[str]:
        """Each as it was written, and as a path from the root."""
        if page is None:
            return set()
        if page.path not in self._old:
            links = [link for link in likely_links(page) if not self._base.reaches(page.path, link)]
            self._old[page.path] = {
                form for link in links for form in (link.target, f"/{self._base.path_of(page.path, link)}")
            }
        return self._old[page.path]

    @cached_property
    def _taken_out(self) -> set[str]:
        """The broken links that leave a page, perhaps for another."""
        targets = set()
        for file in self._scope.files:
            if file.base and file.base.path.endswith(SUFFIXES) and (removed := set(file.removed_lines)):
                self._scope.seconds_left()
                links = (link for link in likely_links(file.base) if file.base.line(link.line) in removed)
                targets |= {link.target for link in links if not self._base.reaches(file.base.path, link)}
        return targets
