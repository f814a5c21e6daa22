"""The report for a comment. Nothing from the change can become markup, a link or a mention."""

import re
from collections.abc import Iterator

from reviewhub.analysis.report import Finding, Report
from reviewhub.reports import prose

_CODE = re.compile(r"((?:`[^`]+`)+)")
_MARKUP = re.compile(r"[\\*_\[\]<>&~|$#]|^[-+]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# GitHub finds people and issues even after a backslash, but not across a zero-width space.
_REFERENCE = re.compile(r"(@|#|\bGH-)(?=\w)", re.IGNORECASE)


def as_markdown(report: Report) -> str:
    blocks = [block for finding in report.findings for block in _finding(finding)]
    blocks = ["## Findings", *(blocks or [_text(prose.all_clear(report))])]
    for section in prose.closing_sections(report):
        lines = [f"- {_text(line)}" if section.is_list else _text(line) for line in section.lines]
        lines += (f"  - {_code(command)}" for command in section.commands)
        blocks += [f"## {section.heading}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _finding(finding: Finding) -> Iterator[str]:
    first, *others = [_code(location) for location in prose.locations(finding)] or ["the whole change"]
    rows = {
        "File": first,
        "Also": ", ".join(others),
        **{label: _text(text) for label, text in prose.explanation(finding).items()},
        "Rule": _code(finding.rule),
    }
    severity, _, title = prose.headline(finding).partition(" ")
    yield f"### {severity} {_text(title)}"
    yield "\n".join(f"- **{label}:** {text}" for label, text in rows.items() if text)


def _text(text: str) -> str:
    """Keeps what stands between backticks as code, and escapes the rest."""
    parts = _CODE.split(prose.printable(text).strip())
    return "".join(
        _code(part.replace("`", "")) if index % 2 else _escaped(part) for index, part in enumerate(parts)
    )


def _escaped(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return _REFERENCE.sub(r"\1&#8203;", text).replace("`", "&#96;")


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{prose.printable(text)}{padding}{fence}"
