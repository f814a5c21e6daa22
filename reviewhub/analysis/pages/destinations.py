"""Where a link leads in one tree, on a code host and on a documentation site."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname, join, normpath, splitext

from reviewhub.analysis.pages.links import SUFFIXES, Link
from reviewhub.analysis.paths import folders_above
from reviewhub.analysis.scope import Scope
from reviewhub.git.tree import Entry

# A project with several builds has `mkdocs-online.yml` and the like.
_MKDOCS = re.compile(r"(?:^|/)mkdocs(?:[-_.][\w.-]+)?\.ya?ml\Z")
_OTHER_GENERATORS = (
    *("conf.py", "_config.yml", "_quarto.yml", "book.toml", "docs.json", "hugo.toml", "hugo.yaml"),
    *("mint.json", "docusaurus.config.js", "docusaurus.config.ts", ".vitepress", ".vuepress"),
    *("astro.config.mjs", "_sidebar.md"),
)
_DOCS_DIR = re.compile(r"""^docs_dir: *["']?([\w./-]+)""", re.MULTILINE)
_PAGE_SUFFIXES = (*SUFFIXES, ".ipynb", ".txt", ".html")


@dataclass(frozen=True)
class Site:
    folder: str  # Where its pages are.
    settings: str  # The path of its configuration.


class Destinations:
    def __init__(self, scope: Scope, entries: Mapping[str, Entry]) -> None:
        self._scope = scope
        self._entries = entries
        self._sites: dict[str, Site | None] = {}

    def path_of(self, page: str, link: Link) -> str:
        """From the root of the repository. It starts with `..` if the link leaves that."""
        site = self.site_of(page)
        start = (site.folder if site else "") if link.target.startswith("/") else dirname(page)
        return normpath(join(start, link.target.lstrip("/")))

    def reaches(self, page: str, link: Link) -> bool:
        return any(map(self.has, self._readings(page, link)))

    def has(self, path: str) -> bool:
        """Anything may lie behind a symbolic link or in a submodule."""
        if path in self._entries or path in self._folders:
            return True
        return any(
            folder in self._entries and not self._entries[folder].is_regular_file
            for folder in folders_above(path)
        )

    def site_of(self, page: str) -> Site | None:
        folder = dirname(page)
        if folder not in self._sites:
            self._sites[folder] = next(self._sites_around(page), None)
        return self._sites[folder]

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self._entries}
        return {".", *parents, *(folder for parent in parents for folder in folders_above(parent))}

    @cached_property
    def _mkdocs_settings(self) -> list[str]:
        """The plain `mkdocs.yml` comes before its variants."""
        found = (path for path in self._entries if "mkdocs" in path and _MKDOCS.search(path))
        return sorted(found, key=lambda path: (len(path), path))

    def _readings(self, page: str, link: Link) -> Iterator[str]:
        yield (path := self.path_of(page, link))
        is_built = link.target.endswith(".html") and self._is_built_from_the_root(page)
        if not (self.site_of(page) or link.is_page_name or is_built):
            return
        # A site serves `a/b.md` as `a/b/`, so what it leaves to the browser starts one folder deeper.
        as_served = normpath(join(splitext(page)[0], link.target))
        is_source = link.is_page_name or link.target.endswith(SUFFIXES)
        for each in [path] if is_source else [path, as_served]:
            yield each
            stem = each.removesuffix(".html")
            yield from (stem + suffix for suffix in _PAGE_SUFFIXES)
            if stem.endswith("/index"):
                yield join(dirname(stem), "README.md")

    def _is_built_from_the_root(self, page: str) -> bool:
        """With its settings in `docs/` and its first page above, Sphinx takes pages from anywhere."""
        if splitext(page)[0] == "README" or not self._has_index(""):  # People read that one on the code host.
            return False
        return any(
            f"{each}/conf.py" in self._entries and not self._has_index(each) for each in ("doc", "docs")
        )

    def _has_index(self, folder: str) -> bool:
        return any(join(folder, f"index{suffix}") in self._entries for suffix in SUFFIXES)

    def _sites_around(self, page: str) -> Iterator[Site]:
        for folder in (*folders_above(page), ""):
            for path in (each for each in self._mkdocs_settings if dirname(each) == folder):
                settings = self._scope.read_one(path, self._entries)
                named = _DOCS_DIR.search(settings.text) if settings else None
                pages = normpath(join(folder, named[1] if named else "docs"))
                if pages == "." or page.startswith(f"{pages}/"):
                    yield Site(pages, path)
            for path in (join(folder, name) for name in _OTHER_GENERATORS):
                if path in self._entries or path in self._folders:
                    yield Site(folder, path)
