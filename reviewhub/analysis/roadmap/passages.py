"""An issue or a description as a reader sees it: its passages, each with the titles that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markdown_it.utils import EnvType

from reviewhub.analysis.roadmap.inline import read_html, read_markdown, titles_in_html
from reviewhub.analysis.wording import shorten

PHASE_NAME = re.compile(
    r"\W{0,6}(?:(?:phase|milestone|stage|step|part|sprint)\s+(?:\d+[a-z]?|[ivx]+|[a-z])|[PQM]\d)"
    r"[*_]*\s*(?:[-:.(\N{EN DASH}—]|\Z)",
    re.IGNORECASE,
)
_RANKED_TASK = re.compile(r"\W*P\d\W+\w", re.IGNORECASE)  # As in "P0: Paged cache".
_BOLD = re.compile(r"(\*\*|__)(?!note|warning)[^*]+?(?::\1.*|\1(?::.*| \(.*\))?)[^\w`]*\Z", re.IGNORECASE)
_BOX = re.compile(r"\[([xX~]|\s?)\](?:\s+|\Z)")
# A table stays a paragraph: a few short rows under a wide head would make millions of empty cells.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 60}).disable("inline")
_LONGEST_TITLE = 100
# Titles that are no headings rank below the six levels of those.
_PHASE_RANK, _BOLD_RANK, _LEAD_IN_RANK = 7, 8, 9


class Box(StrEnum):
    EMPTY = "empty"
    HALF = "half"
    TICKED = "ticked"


_BOXES = {"x": Box.TICKED, "X": Box.TICKED, "~": Box.HALF}


@dataclass(frozen=True, kw_only=True)
class Passage:
    text: str = ""  # Plain, but for `code`.
    prose: str = ""  # Without code, and with each link's address in place of its words.
    is_struck: bool = False
    box: Box | None = None  # Only a task has one.
    titles: tuple[str, ...] = ()  # Outermost first.
    parents: tuple["Passage", ...] = ()  # The tasks that it is nested in, outermost first.


def passages_in(markdown: str) -> list[Passage]:
    """Leaves out blocks of code and HTML comments."""
    environment: EnvType = {}
    root = SyntaxTreeNode(_PARSER.parse(markdown, environment))
    return list(_Reader(environment).blocks(root.children, Passage()))


class _Reader:
    """In each method, `within` holds what the enclosing list items hand down."""

    def __init__(self, environment: EnvType) -> None:
        self._environment = environment
        self._titles: dict[int, str] = {}  # By rank.

    def blocks(self, nodes: list[SyntaxTreeNode], within: Passage) -> Iterator[Passage]:
        for node in nodes:
            if node.type == "list_item" and node.children and node.children[0].type == "paragraph":
                yield from self._item(node, within)
            elif node.type == "heading":
                yield self._title(_source_of(node), int(node.tag[1]))
            elif node.type == "html_block":
                for title, level in titles_in_html(node.content):
                    self._title(title, level or _BOLD_RANK)
                yield replace(within, **read_html(node.content)._asdict())
            elif node.type == "paragraph" and not node.level:
                yield self._paragraph(node)
            elif node.type == "inline":
                yield self._passage(node.content, within)
            else:
                yield from self.blocks(node.children, within)

    def _paragraph(self, node: SyntaxTreeNode) -> Passage:
        self._titles.pop(_LEAD_IN_RANK, None)
        lines = _source_of(node).split("\n")
        for line in lines:
            if rank := _rank_of(line):
                self._title(line, rank)
        if lines[-1].endswith(":") and len(lines[-1]) <= _LONGEST_TITLE and not _rank_of(lines[-1]):
            self._title(lines[-1], _LEAD_IN_RANK)
        return self._passage(_source_of(node), Passage())

    def _item(self, node: SyntaxTreeNode, within: Passage) -> Iterator[Passage]:
        source, rest = _source_of(node.children[0]), node.children[1:]
        # With no blank line before it, Markdown takes the next phase's title for the end of this item.
        before, _, last = source.rpartition("\n")
        is_title = PHASE_NAME.match(last) or last.removesuffix(":").endswith("**")
        next_rank = _rank_of(last) if before and is_title and not rest else None
        source = before if next_rank else source

        box = _BOX.match(source)
        passage = self._passage(source[box.end() :] if box else source, within)
        if box and not (_is_a_phase(passage.text) and _hold_tasks(rest)):
            passage = replace(passage, box=_BOXES.get(box[1], Box.EMPTY))
            inside = replace(within, parents=(*within.parents, passage))
        elif within.parents:
            inside = within  # a phase would part its tasks from their parent
        else:
            inside = replace(within, titles=(*within.titles, _as_title(passage.text)))
        yield passage
        yield from self.blocks(rest, replace(inside, is_struck=passage.is_struck))
        if next_rank:
            yield self._title(last, next_rank)

    def _title(self, source: str, rank: int) -> Passage:
        self._titles = {above: title for above, title in self._titles.items() if above < rank}
        passage = self._passage(source, Passage())
        self._titles[rank] = _as_title(passage.text)
        return passage

    def _passage(self, source: str, within: Passage) -> Passage:
        text, prose, is_struck = read_markdown(source, self._environment)
        titles = tuple(filter(None, (*self._titles.values(), *within.titles)))
        return replace(within, text=text, prose=prose, is_struck=is_struck or within.is_struck, titles=titles)


def _source_of(node: SyntaxTreeNode) -> str:
    return node.children[0].content


def _is_a_phase(text: str) -> bool:
    return bool(PHASE_NAME.match(text)) and not _RANKED_TASK.match(text)


def _hold_tasks(nodes: list[SyntaxTreeNode]) -> bool:
    return any(each.type == "inline" and _BOX.match(each.content) for node in nodes for each in node.walk())


def _rank_of(line: str) -> int | None:
    """None for a line that is no title."""
    if len(line := line.strip()) > _LONGEST_TITLE:
        return None
    return _PHASE_RANK if PHASE_NAME.match(line) else _BOLD_RANK if _BOLD.match(line) else None


def _as_title(text: str) -> str:
    return shorten(text.rstrip(":. "), _LONGEST_TITLE)
