from functools import cached_property

from reviewers.models import Member
from reviewhub.analysis.fingerprints import digest
from reviewhub.pulls.issue_standing import IssueStanding
from reviewhub.pulls.models import Event, Issue
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.web.issue_page import forms
from reviewhub.web.issue_page.duplicates import Duplicates
from reviewhub.web.pull_page.offers import Offers, Power
from reviewhub.web.pull_page.questions import QuestionView, open_questions
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.pull_page.writes import Write, Writes
from reviewhub.workflow import originals
from reviewhub.workflow.policy import Policy


class IssuePage:
    def __init__(self, issue: Issue, viewer: Viewer, refusal: Refusal | None = None) -> None:
        self.issue, self.refusal = issue, refusal
        self.policy = policy = Policy.of(viewer, issue.repository)
        self.standing = IssueStanding(issue)
        self.duplicates = Duplicates(self.standing, policy)
        self.writes = Writes(issue, policy)
        self.offers = Offers(issue, policy, refusal)
        self.why_not_label = policy.why_not_label(issue)
        self.why_not_assign = policy.why_not_assign_issue(issue)
        self.why_not_reopen = policy.why_not_reopen(issue)

    @property
    def is_settling(self) -> bool:
        """The workers have yet to advise on it, or to tell GitHub something."""
        return (self.issue.is_open and self.issue.advised_at is None) or bool(self.writes.sending)

    @property
    def version(self) -> str:
        """Changes with each step that the workers take."""
        writes = [(write.delivery.pk, write.delivery.reason) for write in self.writes.sending]
        return digest(repr((self.issue.state, self.issue.advised_at is None, writes)))

    @property
    def refusal_is_in_its_form(self) -> bool:
        """If not, it goes at the top of the page, with what was typed."""
        return any(power.is_refused for power in self.powers)

    @cached_property
    def powers(self) -> list[Power]:
        why_not, form = self.policy.why_not_close(self.issue), self.offers.form
        closing = form("close-as-duplicate", forms.DuplicateForm)
        return [
            Power("close-as-duplicate", "Close as a duplicate", "copy-x", why_not, closing),
            self.offers.escalation(forms.EscalateForm, self._members),
        ]

    @property
    def assignable(self) -> list[Member]:
        return [member for member in self._members if member.person not in self.issue.assignees.all()]

    @cached_property
    def questions(self) -> list[QuestionView]:
        return open_questions(self.issue, self.policy)

    @cached_property
    def original(self) -> int | None:
        """The number of the issue in whose favour it was closed here."""
        return originals.original_of(self.issue)

    @property
    def timeline(self) -> list[tuple[Event, Write | None]]:
        events = self.issue.events.select_related("actor", "person")
        return [(event, self.writes.by_event.get(event.pk)) for event in events]

    @cached_property
    def _members(self) -> list[Member]:
        return list(self.issue.repository.roster.members.active().by_name())
