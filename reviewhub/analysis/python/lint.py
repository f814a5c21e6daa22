"""Syntax errors and undefined names, from ruff.

Python's own parser would reject syntax newer than the interpreter that runs ReviewHub.
"""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.syntax import Surroundings
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.analysis.source import Source

_UNDEFINED_NAME = "F821"
_STRAY_AWAIT = "PLE1142"
# Python refuses to compile these too: a late `__future__` import, a stray `break`, `return` or `await`.
_COMPILE_ERRORS = ("F404", "F701", "F702", "F706", "F707", _STRAY_AWAIT)
_OPTIONS = (
    *("--isolated", "--no-cache", "--ignore-noqa", "--no-respect-gitignore", "--exit-zero"),
    *("--target-version=py315", "--output-format=json"),
    f"--select={','.join((_UNDEFINED_NAME, *_COMPILE_ERRORS))}",
)


@dataclass(frozen=True)
class Diagnostic:
    code: str
    message: str
    line: int
    column: int  # In characters, from 0.

    @property
    def is_undefined_name(self) -> bool:
        return self.code == _UNDEFINED_NAME


class Lint:
    """What ruff says of the changed Python files. Get it through `Scope.shared`."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._diagnostics: dict[Source, list[Diagnostic]] = defaultdict(list)
        self._lint([head for file, head in scope.written(Language.PYTHON) if not file.is_fragment])
        if self._diagnostics:  # The base matters only to tell old problems from new ones.
            bases = (file.base for file in scope.files if not file.is_fragment)
            self._lint([base for base in bases if base and base.language is Language.PYTHON])

    def syntax_errors(self, source: Source) -> list[Diagnostic]:
        errors = (found for found in self._diagnostics.get(source, ()) if not found.is_undefined_name)
        return [found for found in errors if not _is_top_level_await(found, source)]

    def undefined_names(self, source: Source) -> list[Diagnostic]:
        return [found for found in self._diagnostics.get(source, ()) if found.is_undefined_name]

    def _lint(self, sources: Sequence[Source]) -> None:
        if not sources:
            return
        try:
            found = _run_ruff(sources, self._scope.seconds_left())
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        except subprocess.CalledProcessError:
            # One file can crash ruff, by nesting too deeply. Halving finds it and saves the rest.
            if middle := len(sources) // 2:
                self._lint(sources[:middle])
                self._lint(sources[middle:])
            else:
                self._scope.leave_out(sources[0].path, "ruff could not check")
        else:
            self._diagnostics |= found


def _is_top_level_await(found: Diagnostic, source: Source) -> bool:
    """Notebooks and some shells allow it."""
    nodes = Surroundings(source).at(found.line, found.column) if found.code == _STRAY_AWAIT else None
    return nodes is not None and all(node.type != "function_definition" for node in nodes)


def _run_ruff(sources: Iterable[Source], timeout: float) -> dict[Source, list[Diagnostic]]:
    with TemporaryDirectory(prefix="reviewhub-") as folder:
        # Files get names of ours, so no path from the change is ever written to.
        copies = {f"{index}/{_stand_in_name(source.path)}": source for index, source in enumerate(sources)}
        for name, source in copies.items():
            copy = Path(folder, name)
            copy.parent.mkdir()
            copy.write_bytes(source.text.encode())
        command = [find_ruff_bin(), "check", *_OPTIONS, "."]
        result = subprocess.run(command, cwd=folder, env={}, capture_output=True, timeout=timeout, check=True)

    found = defaultdict(list)
    for item in json.loads(result.stdout):
        source = copies["/".join(Path(item["filename"]).parts[-2:])]
        start = item["location"]
        found[source].append(Diagnostic(item["code"], item["message"], start["row"], start["column"] - 1))
    return found


def _stand_in_name(path: str) -> str:
    """Keeps what changes a file's meaning: being a package, or being a stub."""
    stem = "__init__" if Path(path).stem == "__init__" else "module"
    return stem + Path(path).suffix.lower()
