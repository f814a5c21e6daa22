"""Finds the values in a configuration file that could be the dotted path of Python code.

It reads lines, not the format, so that templates and files with a syntax error are read too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewhub.analysis.source import Source

SUFFIXES = (".yaml", ".yml", ".toml", ".json", ".ini", ".cfg")

_LONGEST_LINE = 1_000
_DOTTED = re.compile(
    r"(?<![\w.])(?<!\w/)(?P<module>[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)(?::(?P<name>[A-Za-z_]\w*)(?:\.\w+)*)?",
    re.ASCII,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|;|//).*")
_TABLE = re.compile(r"\[+([^\]]*)\]+\s*")
_KEY = re.compile(r"""(?<![\w.-])([\w.-]+)["']? *(?:=|:(?![\w/]))""")
_OPENS_A_VALUE = re.compile(r"""(?:^|[=,\[]|: |":|^\s*- )\s*["']?(?:ext://)?\Z""")
_CLOSES_A_VALUE = re.compile(r"""(?: \[[\w, ]+\])?["']?\s*(?:[,\]}]|\Z)""")
_RUNS_A_MODULE = re.compile(r"""\bpython[\d.]*["',]* +(?:-[a-zA-Z] +)*["']?-m["',]* +["']?\Z""")
_PYTHON_TAG = re.compile(r"!!python/(?:name|module|object(?:/apply|/new)?):\Z")
_ENDS_A_WORD = re.compile(r"""[\s"';)]|\Z""")
_NAMES_CODE = re.compile(
    r"(?:^|[\W_])(?:cls|class(?:es)?|func(?:tions?)?|fn|callables?|factory|modules?|plugins?|middlewares?"
    r"|backends?|handlers?|hooks?|callbacks?|imports?|entry[_-]?points?|scripts|attr)(?:[_-]?(?:path|name))?\Z"
    r"|^_target_\Z",
    re.IGNORECASE,
)
_NAMES_A_CLASS = re.compile(r"(?:cls|class|func|_fn|_target_)\Z", re.IGNORECASE)
_NAMES_OTHER_THINGS = re.compile(
    r"logger|qualname|metric|host|domain|url|uri\b|image|label|topic|queue|prefix|namespace|exclude|ignore"
    r"|mypy|filter|banned|deprecat|alias|legacy|description|message|comment",
    re.IGNORECASE,
)
# What ends the name of a file or a host.
_ENDING = re.compile(
    r"ai|bin|cfg|com|conf|csv|db|dev|gz|html|ini|internal|io|ipynb|jpg|js|jsonl?|local|lock|log|md|net|org|pid"
    r"|pkl|png|pth?|pyi?|rst|sh|so|sock|sqlite3?|svc|svg|toml|txt|whl|xml|ya?ml|zip"
)


@dataclass(frozen=True)
class Reference:
    text: str
    parts: tuple[str, ...]
    line: int
    is_code: bool  # Its form or its key leaves no doubt. Else it may be the name of anything.


def references_in(source: Source) -> Iterator[Reference]:
    table, parents = "", list[tuple[int, str]]()  # The keys above a line, with their indents.
    for number, whole in enumerate(source.lines, 1):
        line = _COMMENT.sub("", whole).rstrip() if len(whole) <= _LONGEST_LINE else ""
        if not line:
            continue
        if not source.path.endswith(".json") and (header := _TABLE.fullmatch(line)):
            table, parents = header[1], []
            continue
        indent = len(line) - len(line.lstrip(" \t-"))
        while parents and parents[-1][0] >= indent:
            parents.pop()
        for match in _DOTTED.finditer(line) if "." in line or ":" in line else ():
            if "." in match[0] or match["name"]:
                keys = [table, *(key for _, key in parents), *_KEY.findall(line[: match.start()])]
                if reference := _read(match, number, keys):
                    yield reference
        if key := _KEY.search(line):
            parents.append((indent, key[1]))


def _read(match: re.Match[str], line: int, keys: list[str]) -> Reference | None:
    before, after = match.string[: match.start()], match.string[match.end() :]
    parts = (*match["module"].split("."), *filter(None, [match["name"]]))
    if _RUNS_A_MODULE.search(before) or _PYTHON_TAG.search(before):
        return Reference(match[0], parts, line, is_code=True) if _ENDS_A_WORD.match(after) else None
    if not (_OPENS_A_VALUE.search(before) and _CLOSES_A_VALUE.match(after)):
        return None
    is_other = any(map(_NAMES_OTHER_THINGS.search, keys[-2:])) and not _NAMES_A_CLASS.search(keys[-1])
    if is_other or _ENDING.fullmatch(parts[-1]):
        return None
    is_class = parts[-1][0].isupper() and not parts[-1].isupper()
    is_code = is_class or bool(match["name"] or _NAMES_CODE.search(keys[-1]) or "entry" in keys[0])
    return Reference(match[0], parts, line, is_code) if is_code or keys[-1] != "name" else None
