"""Markdown's blocks and links. Whatever takes Markdown here expects people's text to be escaped already."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from reviewhub.analysis.paths import Language, language_of
from reviewhub.analysis.report import Place
from reviewhub.analysis.wording import shorten
from reviewhub.reports.escaping import as_plain, as_span
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.prose import printable

_FENCED = re.compile(r"^(`{3,9})[\w+-]{0,20}\r?\n(.{1,2000}?)\n\1(?!`)", re.MULTILINE | re.DOTALL)


def one_line(text: str, length: int = 300) -> str:
    spanned = _FENCED.sub(lambda block: f"`{block[2].replace('`', ' ').strip()}`", text)
    return shorten(" ".join(spanned.split()), length)


def words(text: str, length: int = 300) -> str:
    """Somebody's text, escaped and on one line."""
    return as_plain(one_line(text, length))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def checklist(items: Iterable[str]) -> str:
    return bullets(f"[ ] {item}" for item in items)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    # A bar ends a cell even inside a code span.
    cells = ([cell.replace("|", r"\|") for cell in row] for row in (head, ["---"] * len(head), *rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def excerpt(place: Place) -> str:
    """Each line starts with its number, so none can close the fence."""
    width = len(str(place.excerpt[-1][0]))
    lines = (
        f"{'>' if place.line <= number <= place.end_line else ' '} {number:{width}}  "
        + printable(text.rstrip().expandtabs(4))
        for number, text in place.excerpt
    )
    return "\n".join(["```text", *map(str.rstrip, lines), "```"])


def slug(heading: str) -> str:
    """The anchor that GitHub gives to a heading with this text."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def view_link(name: str, heading: str = "", label: str = "") -> str:
    """To one of the package's files, or to a heading in it."""
    anchor = f"#{slug(heading)}" if heading else ""
    return f"[{label or heading or name}]({name}{anchor})"


def web_link(label: str, url: str) -> str:
    if not url.startswith(("https://", "http://")):
        return label
    return f"[{label}]({quote(url, safe=':/?#=%', errors='replace')})"


def code_link(materials: Materials, path: str, line: int | None = None, end_line: int | None = None) -> str:
    """To the head's code on GitHub, where it has an address. It must not start a line."""
    label = as_span(f"{path}:{line}" if line else path)
    pull = materials.pull
    if not (pull and pull.is_on_github):
        return label
    url = f"{pull.url.rpartition('/pull/')[0]}/blob/{materials.report.head}/{quote(path, errors='replace')}"
    if line:
        url += "?plain=1" * (language_of(path) is Language.PROSE)  # A rendered page has no lines.
        url += f"#L{line}-L{end_line}" if end_line and end_line > line else f"#L{line}"
    return web_link(label, url)
