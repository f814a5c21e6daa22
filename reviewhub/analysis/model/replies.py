"""The shapes that a model must answer in."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, create_model

from reviewhub.analysis.wording import shorten

Aspect = Literal[
    "correctness", "invariants", "scheduling", "lifecycle", "architecture", "performance", "security"
]


def _bounded(length: int) -> Callable[[str, ValidationInfo], str]:
    """Not every server holds a model to `maxLength`, and a long answer is no wrong one."""

    def clean(text: str, info: ValidationInfo) -> str:
        mask = info.context or str
        return shorten(mask(text).strip(), length)

    return clean


def _hint(length: int) -> Any:
    return Field(min_length=1, json_schema_extra={"maxLength": length})


Title = Annotated[str, _hint(100), AfterValidator(_bounded(100))]
Passage = Annotated[str, _hint(400), AfterValidator(_bounded(400))]


class Answer(BaseModel):
    """Validate it with a function that masks text as the context."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, str_strip_whitespace=True)


# A model writes the fields in this order, so the evidence comes before the judgement.
class Proposal(Answer):
    line: int
    quote: Passage
    what: Passage
    why: Passage
    how: Passage
    title: Title
    aspect: Aspect
    severity: Literal["P0", "P1", "P2", "P3"]


class Proposals(Answer):
    findings: list[Proposal]


class Verdict(Answer):
    reasoning: Passage
    verdict: Literal["refuted", "upheld"]


@cache
def proposals_up_to(most: int) -> type[Proposals]:
    return create_model("Proposals", __base__=Proposals, findings=(list[Proposal], Field(max_length=most)))
