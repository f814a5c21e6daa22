"""The relative links of a Markdown or reStructuredText page."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from reviewhub.analysis.source import Source

SUFFIXES = (".md", ".markdown", ".mdx", ".rst")

_LONGEST_LINE = 10_000
_LONGEST_TARGET = 500
_ESCAPE = re.compile(r"\\(?=[^\w.]|_)")
_HTML_LINK = r"""(?<![\w-])(?:href|src)\s*=\s*(?:"([^"]{1,500})"|'([^']{1,500})')"""
_MARKDOWN_LINK = re.compile(
    r"\]\(\s*(?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,500}))"
    r"|^ {0,3}\[(?!\^)[^\]]+\]:\s*(?:<([^<>]+)>|(\S+))|" + _HTML_LINK
)
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_REST_LINK = re.compile(
    r"(?<![`:\w])`[^`<]*<([^`<>]+)(?<!_)>`_|^\s*\.\. _[^:]+: +(\S+)(?<![_`])$"
    r"|^\s*\.\. (?:\|[^|]+\| )?(?:image|figure|include|literalinclude):: +(\S+)$"
    r"|:download:`(?:[^`<]*<)?([^`<>]+)>?`|:doc:`(?:[^`<]*<)?(?P<page>[^`<>]+)>?`"
)
_REST_LITERAL = re.compile(r"``.+?``")
# The indented lines after one of these are code or a comment.
_REST_VERBATIM = re.compile(
    r"\.\. (?:code|code-block|sourcecode|doctest|testcode|parsed-literal|raw|math)::.*"
    r"|\.\.(?: (?![_\[|])(?!.*::).*)?|(?!\.\. ).*::"
)
# A scheme, a host, a template, a wildcard or a placeholder.
_NO_PATH = re.compile(r"^(?://|~|@)|[:{}$<>*|%]|\.\.\.|(?:^|/)path/to\b|[\x00-\x1f]")


@dataclass(frozen=True)
class Link:
    line: int
    target: str  # Decoded, and without its anchor or query.
    is_page_name: bool = False  # Sphinx adds the suffix.


def likely_links(page: Source) -> Iterator[Link]:
    """Quick, but for Markdown it also gives what only looks like a link. See `real_links`."""
    is_rest = page.path.endswith(".rst")
    for number, line in _rest_prose(page) if is_rest else enumerate(page.lines, 1):
        for match in (_REST_LINK if is_rest else _MARKDOWN_LINK).finditer(line[:_LONGEST_LINE]):
            written = match[match.lastindex or 0][:_LONGEST_TARGET]
            if target := _path_in(html.unescape(_ESCAPE.sub("", written))):
                yield Link(number, target, is_page_name=match.lastgroup == "page")


def real_links(page: Source, links: Iterable[Link]) -> list[Link]:
    """Those that are not in code, in a comment, or in a definition that nothing uses."""
    if page.path.endswith(".rst"):
        return list(links)
    from markdown_it import MarkdownIt  # Slow to import and to run, and most pages have no broken link.

    environment: dict[str, Any] = {}
    blocks = MarkdownIt().enable("table").parse("\n".join(page.lines).replace("\r", " "), environment)
    found = {
        (_path_in(target), block.map[0], block.map[1])
        for block in blocks
        if block.map
        for token in block.children or [block]
        for target in _targets(token.type, token.attrs, token.content)
    }
    used = {target for target, _, _ in found}
    for definition in environment.get("references", {}).values():
        if (target := _path_in(definition["href"])) in used:
            found.add((target, definition["map"][0], definition["map"][1]))
    spans = {(start, end) for _, start, end in found}
    span_at = {row + 1: (start, end) for start, end in spans for row in range(start, end)}
    return [link for link in links if (link.target, *span_at.get(link.line, ())) in found]


def _targets(kind: str, attributes: Mapping[str, object], content: str) -> list[str]:
    if kind in {"html_block", "html_inline"}:
        found = re.findall(_HTML_LINK, _HTML_COMMENT.sub("", content))
        return [html.unescape(double or single) for double, single in found]
    return [str(attributes[name]) for name in ("href", "src") if name in attributes]


def _path_in(url: str) -> str:
    """Empty unless it names a file or a folder."""
    path = unquote(url.strip().partition("#")[0].partition("?")[0])
    return "" if _NO_PATH.search(path) else path


def _rest_prose(page: Source) -> Iterator[tuple[int, str]]:
    verbatim_past: int | None = None
    for number, line in enumerate(page.lines, 1):
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        if text and (verbatim_past is None or indent <= verbatim_past) and len(line) <= _LONGEST_LINE:
            verbatim_past = indent if _REST_VERBATIM.fullmatch(text) else None
            if verbatim_past is None or not text.startswith(".."):
                yield number, _REST_LITERAL.sub("", line.rstrip())
