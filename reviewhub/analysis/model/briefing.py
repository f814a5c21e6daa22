"""What the model is told about a file besides its code."""

from collections.abc import Callable

from reviewhub.analysis.change import Description
from reviewhub.analysis.model.prompts import Material
from reviewhub.analysis.model.tokens import cut_to
from reviewhub.analysis.standards import Standards

_MOST_DESCRIPTION_TOKENS = 600
_MOST_PATH_TOKENS = 80


def brief(
    path: str, standards: Standards, description: Description | None, room: int, mask: Callable[[str], str]
) -> tuple[Material, bool]:
    """Material with no code yet, and whether all of the standards fit."""
    whole = mask("\n".join(_standards_for(path, standards)))
    shown = cut_to(whole, room // 4)
    said = ""
    if description:
        text = " ".join(mask(f"{description.title}\n{description.body}").split())
        said = f"The author says: {cut_to(text, min(room // 20, _MOST_DESCRIPTION_TOKENS))}"
    heading = f"The change to {cut_to(mask(repr(path)), _MOST_PATH_TOKENS)}:"
    return Material(whole if shown == whole else shown.rpartition("\n")[0], said, heading), shown == whole


def _standards_for(path: str, standards: Standards) -> list[str]:
    questions = [
        question for each in standards.checklists if path in each.paths for question in each.questions
    ]
    lists = {"The project's priorities:": standards.priorities, "Its checklist for this file:": questions}
    return [
        line
        for heading, items in lists.items()
        if items
        for line in (heading, *(f"- {each}" for each in items))
    ]
