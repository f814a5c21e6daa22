"""What the tabs of a pull request's page share."""

from functools import cached_property

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.report import Report
from reviewhub.pulls import analyses
from reviewhub.pulls.models import Analysis, ChangedFile, Finding, FindingAnswer, PullRequest
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.pulls.related import Related, related_to
from reviewhub.pulls.seldom import seldom_any
from reviewhub.web.pull_page.areas import Areas
from reviewhub.web.pull_page.next_step import NextStep
from reviewhub.web.pull_page.people import People
from reviewhub.web.pull_page.powers import Powers
from reviewhub.web.pull_page.reading import Reading
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.pull_page.sendings import Choice, Sendings
from reviewhub.web.pull_page.standing import Standing
from reviewhub.web.pull_page.writes import Writes
from reviewhub.workflow.policy import Policy


class PullPage:
    def __init__(self, pull: PullRequest, viewer: Viewer, refusal: Refusal | None = None) -> None:
        self.pull, self.refusal = pull, refusal
        self.policy = policy = Policy.of(viewer, pull.repository)
        self.writes = Writes(pull, policy)
        self.people = People(pull, self.writes)
        self.standing = Standing(pull, policy)
        self.reading = Reading(pull, policy.person, self.people.review_by(policy.person))
        self.powers = Powers(pull, policy, self.standing, self.people, refusal)
        self.step = NextStep(pull, policy, self.standing, self.people)
        self.areas = Areas(pull, policy)
        self.sendings = Sendings(pull, policy.person, self.writes)
        self.is_author = policy.is_author_of(pull)
        self.why_not_assign = policy.why_not_assign(pull)
        self.why_not_review = policy.why_not_review(pull)
        self.why_not_comment = policy.why_not_comment(pull)
        self.why_not_dismiss = policy.why_not_dismiss(pull)
        self.why_not_answer = policy.why_not_answer_finding(pull)
        self.takes_findings = pull.is_analysed and not policy.why_not_add_finding(pull)
        self.why_not_label = policy.why_not_label(pull)
        self.why_not_reopen = policy.why_not_reopen(pull)
        self.why_not_expedite = policy.why_not_expedite(pull)

    @property
    def is_settling(self) -> bool:
        """The workers have yet to analyse it, to route it, or to tell GitHub something."""
        is_routed = self.pull.routed_epoch == self.pull.repository.routing_epoch
        is_unread = self.pull.is_open and (self.pull.analysis == Analysis.PENDING or not is_routed)
        return is_unread or bool(self.writes.sending)

    @property
    def version(self) -> str:
        """Changes with each step that the workers take."""
        pull = self.pull
        steps = (pull.state, pull.head, pull.added, pull.analysis, pull.routed_epoch)
        writes = [(write.delivery.pk, write.delivery.reason) for write in self.writes.sending]
        return digest(repr((steps, writes, sorted(self.reading.comparisons))))

    @property
    def refusal_is_in_its_form(self) -> bool:
        """If not, it goes at the top of the page, with what was typed."""
        is_review = self.refusal is not None and self.refusal.action == "review"
        return not self.why_not_comment if is_review else any(p.is_refused for p in self.powers.folded)

    @cached_property
    def findings(self) -> list[Finding]:
        return analyses.current_findings(self.pull)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.dismissal_id]

    @property
    def advisory_findings(self) -> list[Finding]:
        return [finding for finding in self.open_findings if finding.is_advisory]

    @property
    def finding_choices(self) -> list[Choice]:
        return self.sendings.choices(self.open_findings, self.refusal) if self.takes_findings else []

    @property
    def dismissed_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.dismissal_id]

    @cached_property
    def findings_with_answers(self) -> list[tuple[Finding, FindingAnswer | None]]:
        """The open ones."""
        given = self.pull.finding_answers.select_related("answer__actor", "ruling__actor")
        # An accepted answer to an open finding was about other places than it has now.
        answers = {
            each.fingerprint: each for each in seldom_any(given.exclude(state=FindingAnswer.State.ACCEPTED))
        }
        return [(finding, answers.get(finding.fingerprint)) for finding in self.open_findings]

    @property
    def findings_awaiting_ruling(self) -> list[Finding]:
        pairs = self.findings_with_answers if self.pull.is_open else []
        return [finding for finding, answer in pairs if answer and answer.state == answer.State.WAITING]

    @cached_property
    def findings_outside_diff(self) -> list[Finding]:
        return [
            finding
            for finding in self.open_findings
            if self.changed_paths.isdisjoint(place.path for place in finding.places)
        ]

    @cached_property
    def report(self) -> Report | None:
        return analyses.load_report(self.pull, self.findings)

    @cached_property
    def related(self) -> list[Related]:
        return related_to(self.pull)

    @cached_property
    def changed_paths(self) -> set[str]:
        return set(ChangedFile.objects.filter(revision=self.pull.revision_id).values_list("path", flat=True))
