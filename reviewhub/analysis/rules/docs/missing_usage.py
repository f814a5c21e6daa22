import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from posixpath import dirname

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.exports import exports_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.wording import listing
from reviewhub.git.diff import FileStatus

SUBSYSTEM_FILES = 4
SUBSYSTEM_LINES = 500

_ROUTE = re.compile(r"""\s*@\w+\.(?:get|post|put|patch|delete|route|websocket)\(\s*["'](/[^"']+)""")
_COMMAND = re.compile(r""".*\.add_parser\(\s*["']([\w-]+)""")
_COMMAND_DECORATOR = re.compile(r"\s*@\w+\.command\(")
_FUNCTION = re.compile(r"\s*(?:async )?def (\w+)")
_SCRIPT = re.compile(r"""([\w-]+) *= *["'][\w.]+:[\w.]+["']""")
_CLASS = re.compile(r"class ([A-Z]\w*)\b(?<!Error)(?!\(.*(?:Enum|Protocol|TypedDict|BaseModel|Exception))")
_ENTRY_POINTS = (_ROUTE, _COMMAND, _FUNCTION, _SCRIPT, _CLASS)


@rule("docs/missing-usage", Severity.P2, needs=Needs.WHOLE_FILES)
def missing_usage(scope: Scope) -> Iterator[Problem]:
    """The change adds a public entry point or a subsystem, and touches no doc or example.

    An entry point is an HTTP route, a command, a name in the top package's `__all__`, or a class in a
    folder such as `entrypoints/` or `api/`. A subsystem is a new package of 4 modules and 500 lines.

    **Why it matters:** people cannot use what they cannot find.

    **How to fix it:** add a short page or an example. For a subsystem, add an overview or a diagram too.

    **Stays quiet on:** any change that adds to the docs or examples; moved and private code; existing
    modules that `__all__` now names.
    """
    if any(
        diff.added and (paths.is_public_doc(diff.path) or paths.is_example(diff.path))
        for diff in scope.change.files
    ):
        return
    code = [
        (file, head)
        for file, head in scope.written(Language.PYTHON, Language.TOML)
        if paths.is_product(file.path)
    ]
    found = {
        name: Spot(head, line, anchor=name)
        for file, head in code
        for name, line in (*_entry_points(file, head), *_new_exports(file, head, scope))
    }
    if found:
        removed = [text for file in scope.files for text in file.removed_lines]
        old = {match[1] for pattern in _ENTRY_POINTS for text in removed if (match := pattern.match(text))}
        found = {name: spot for name, spot in found.items() if name not in old}
    subsystems = _new_subsystems([file for file, _ in code])
    if found or subsystems:
        overview = f" Give {listing(subsystems)} an overview or a diagram of its parts." if subsystems else ""
        yield Problem(
            title="New public code comes with no docs or example",
            spots=list(found.values()),
            what=f"The change adds {listing([*subsystems, *found])}, but no doc or example is touched.",
            why="People will not find it, or will have to read its source to learn how to use it.",
            how=f"Add a short page or an example that shows it in use.{overview}",
        )


def _entry_points(file: ChangedFile, head: Source) -> Iterator[tuple[str, int]]:
    if file.language is Language.TOML:
        patterns = [_SCRIPT] if file.path == "pyproject.toml" and "scripts]" in head.text else []
    else:
        patterns = [_ROUTE, _COMMAND, *([_CLASS] if _is_front_door(file.path) else [])]
    for line, text in file.added_lines.items():
        if _COMMAND_DECORATOR.match(text):
            definitions = map(_FUNCTION.match, head.lines[line : line + 50])
            yield from islice(((found[1], line) for found in definitions if found), 1)
        if text.startswith("class ") and not _has_a_public_method(head, line):
            continue
        yield from ((found[1], line) for pattern in patterns if (found := pattern.match(text)))


def _new_exports(file: ChangedFile, head: Source, scope: Scope) -> Iterator[tuple[str, int]]:
    """A module or subpackage that the base had could be imported before `__all__` named it."""
    before = exports_of(file.base)
    for name, line in exports_of(head).items():
        module = f"{dirname(file.path)}/{name}"
        if name not in before and not scope.base_tree.keys() & {f"{module}.py", f"{module}/__init__.py"}:
            yield name, line


def _has_a_public_method(source: Source, line: int) -> bool:
    body = takewhile(lambda text: not text[:1].isalpha(), source.lines[line:])
    return any(re.match(r"\s+(?:async )?def [a-z]", text) for text in body)


def _is_front_door(path: str) -> bool:
    """Folders below one of entry points hold their machinery."""
    return paths.holds_entry_points("/".join(path.split("/")[-2:]))


def _new_subsystems(files: list[ChangedFile]) -> list[str]:
    added = [file.diff for file in files if file.diff.status is FileStatus.ADDED]
    packages = sorted(f"{dirname(diff.path)}/" for diff in added if diff.path.endswith("/__init__.py"))
    modules, lines = Counter[str](), Counter[str]()
    for diff in added:
        if outermost := next((package for package in packages if diff.path.startswith(package)), None):
            modules[outermost] += not diff.path.endswith("__init__.py")
            lines[outermost] += diff.added
    return [
        name
        for name in modules
        if modules[name] >= SUBSYSTEM_FILES and lines[name] >= SUBSYSTEM_LINES and "/_" not in name
    ]
