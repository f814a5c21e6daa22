"""What happens to the head's pages when the documentation is built."""

import re
from functools import cached_property
from posixpath import basename, join, splitext

from reviewhub.analysis import globs
from reviewhub.analysis.pages.destinations import Site
from reviewhub.analysis.pages.links import SUFFIXES
from reviewhub.analysis.paths import folders_above
from reviewhub.analysis.scope import Scope

_SNIPPET = re.compile(
    r"(?:^|/)_?(?:snippets?|includes?|partials?|templates?)/|\.inc\.\w+\Z|(?i:template)[^/]*(?:/[^/]*)?\Z"
)
_INCLUDES = r"(?:--8<--|include::|\{include\}|\{% *include|\{!|\{\{#include)[^\n]{0,200}?(?<![\w.-])"
_PLUGINS = re.compile(r"^(?:plugins|hooks):.*(?:\n(?:[ #-].*)?)*", re.MULTILINE)
_SCRIPT = re.compile(r"[\w./-]{1,200}\.py\b")
_OUTPUT_FOLDER = re.compile(r"""(?:root_uri|_dir|_root|_path|_folder): *["']?([\w./-]+)""")
_PATH_IN_QUOTES = re.compile(r"""["']([\w./-]+)["']""")
_USUALLY_WRITTEN = frozenset(
    {"_autosummary", "_build", "_generated", "auto_examples", "autoapi", "generated"}
)
# Lines of a `.gitignore` that the matcher cannot refuse, and as many as it can hold.
_PLAIN_GLOB = re.compile(r"(?=.{1,60}\Z)!?/?(?=[\w.*])[\w./-]*(?:\*[\w./-]*){0,3}", re.ASCII)
_MOST_GLOBS = 300
_MOST_SCRIPTS = 50


class Building:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._outputs: dict[Site, set[str]] = {}
        self._ignored: dict[str, tuple[str, ...]] = {}

    def includes(self, page: str) -> bool:
        """Whether it is shown as part of something else, from where its links start."""
        if _SNIPPET.search(page):
            return True
        if splitext(basename(page))[0] == "README":
            return False  # The code host shows it in its own place too.
        directive = re.compile(_INCLUDES + re.escape(basename(page)))
        others = self._scope.bystanders([basename(page)], suffixes=SUFFIXES, may_be_data=True)
        return any(directive.search(text) for text in (*self._changed_pages, *(each.text for each in others)))

    def writes(self, path: str, site: Site | None) -> bool:
        """Whether a file that is not committed may be there once everything is built."""
        if any(self._is_ignored(path, folder) for folder in (*folders_above(path), "")):
            return True
        if site is None:
            return False
        inside = path.removeprefix(f"{site.folder}/")
        if not _USUALLY_WRITTEN.isdisjoint(inside.split("/")):
            return True
        if site not in self._outputs:
            self._outputs[site] = self._read_outputs(site)
        return not self._outputs[site].isdisjoint([inside, f"{inside}.md", *folders_above(inside)])

    @cached_property
    def _changed_pages(self) -> list[str]:
        return [file.head.text for file in self._scope.files if file.head and file.path.endswith(SUFFIXES)]

    def _is_ignored(self, path: str, folder: str) -> bool:
        if folder not in self._ignored:
            lines = self._text(join(folder, ".gitignore")).splitlines()
            self._ignored[folder] = tuple(filter(_PLAIN_GLOB.fullmatch, map(str.strip, lines)))[:_MOST_GLOBS]
        patterns = self._ignored[folder]
        return bool(patterns) and globs.matches(patterns, path.removeprefix(folder).lstrip("/"))

    def _read_outputs(self, site: Site) -> set[str]:
        """The paths within a site that its plugins and scripts name."""
        settings = self._text(site.settings)
        plugins = "".join(_PLUGINS.findall(settings))
        home = site.settings.rpartition("/")[0]
        scripts = [self._text(join(home, path)) for path in _SCRIPT.findall(plugins)[:_MOST_SCRIPTS]]
        if site.settings.endswith(".py"):
            scripts.append(settings)
        named = [*_OUTPUT_FOLDER.findall(plugins), *_PATH_IN_QUOTES.findall("\n".join(scripts))]
        named += ["reference"] * ("api-autonav" in plugins)
        return {path.strip("./").removeprefix(f"{basename(site.folder)}/") for path in named}

    def _text(self, path: str) -> str:
        source = self._scope.read_one(path, self._scope.head_tree, may_be_data=True)
        return source.text if source else ""
