"""The imports of one test, laid out as isort and ruff want them."""

from collections import defaultdict
from collections.abc import Mapping

from reviewhub.reports.starter.syntax import indented

_WIDTH = 80  # Ruff's 88, less the deepest indent.


def import_lines(local_names: Mapping[str, str]) -> list[str]:
    """Takes the local name for each dotted one."""
    statements = defaultdict(list)
    for origin, local in sorted(local_names.items()):
        module, _, name = origin.rpartition(".")
        is_aliased = name != local
        statements[module, name if is_aliased else ""].append(f"{name} as {local}" if is_aliased else name)
    lines: list[str] = []
    previous = ""
    for (module, _), names in sorted(statements.items()):
        package = (module or names[0]).partition(".")[0]
        # Only the project's own settings say which packages belong in one block.
        lines += ["", "# isort: split"] if lines and package != previous else []
        lines += _statement(module, names)
        previous = package
    return lines


def _statement(module: str, names: list[str]) -> list[str]:
    line = f"from {module} import {', '.join(names)}" if module else f"import {names[0]}"
    if len(line) <= _WIDTH or not module:
        return [line]
    return [f"from {module} import (", *indented(f"{name}," for name in names), ")"]
