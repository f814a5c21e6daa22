"""Finds the Python imports in a shell script: those of `python -c "..."` and of here-documents."""

import re

_FROM_IMPORT = re.compile(r"""(?:^|\s-c\s+["'])(from [A-Za-z_][\w.]* import \w[\w ,]*)""")


def embedded_imports(lines: list[str]) -> str:
    """Python source with each import on the line that it has in the script.

    Indented imports are dropped, because what guards them cannot be seen.
    """
    matches = (None if line.lstrip().startswith("#") else _FROM_IMPORT.search(line) for line in lines)
    return "\n".join(match[1] if match else "" for match in matches)
