"""People's own lists, across repositories."""

from ninja import Field, Router, Schema

from reviewers.models import Person
from reviewhub.api import parts, schemas
from reviewhub.api.auth import ViewerRequest
from reviewhub.api.lookups import Json
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls.models import Escalation
from reviewhub.pulls.piles import Pile
from reviewhub.workflow import inbox
from reviewhub.workflow.issue_questions import questions_for
from reviewhub.workflow.refusals import Missing, Unidentified

router = Router(tags=["inbox"])


class ItemOut(schemas.PullOut):
    repository: str


class SectionOut(Schema):
    key: Pile
    title: str
    count: int
    items: list[ItemOut] = Field(description="The 50 most pressing, where there are more.")


class IssueQuestionOut(parts.EscalationOut):
    repository: str = Field(alias="issue.repository.full_name")
    number: int = Field(alias="issue.number")
    title: str = Field(alias="issue.title")


@router.get("/inbox", response={200: list[SectionOut]} | READ_REFUSALS)
def get_inbox(request: ViewerRequest) -> list[Json]:
    person = _owner(request)
    return [_fields_of(section) for section in inbox.sections_for(person, person, in_full=Pile)]


@router.get("/inbox/issues", response={200: list[IssueQuestionOut]} | READ_REFUSALS)
def get_questions_on_issues(request: ViewerRequest) -> list[Escalation]:
    """The open questions on issues that wait for your answer, the oldest first."""
    return questions_for(_owner(request))


@router.get("/authors/{handle}", response={200: list[SectionOut]} | READ_REFUSALS)
def get_to_do_list(request: ViewerRequest, handle: str) -> list[Json]:
    """What an author has to do, and what waits for others."""
    author = Person.objects.called(handle[:250]).first() if handle.isprintable() else None
    sections = inbox.authors_sections(author, request.auth) if author else []
    if not any(section.count for section in sections):
        raise Missing("Nobody of that name has an open pull request that you can see.")
    return [_fields_of(section) for section in sections]


def _owner(request: ViewerRequest) -> Person:
    if isinstance(request.auth, Person):
        return request.auth
    raise Unidentified("An inbox is personal. Send your token as `Authorization: Bearer TOKEN`.")


def _fields_of(section: inbox.Section) -> Json:
    items = [ItemOut.fields_of(pull) | {"repository": pull.repository.full_name} for pull in section.pulls]
    return {"key": section.key, "title": section.title, "count": section.count, "items": items}
