"""The findings that have gone with a review, and those that the viewer can send with theirs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from reviewers.models import Person
from reviewhub.analysis.report import FindingSource
from reviewhub.pulls.models import Delivery, Finding, InlineComment, PullRequest
from reviewhub.pulls.seldom import seldom_any
from reviewhub.web.pull_page.refusal import Refusal
from reviewhub.web.pull_page.writes import Writes
from reviewhub.workflow import outbox


@dataclass(frozen=True)
class Sending:
    comment: InlineComment
    delivery: Delivery | None  # None once it is pruned, and with a source that takes no writes.


@dataclass(frozen=True)
class Choice:
    finding: Finding
    is_ticked: bool
    is_sent: bool


class Sendings:
    def __init__(self, pull: PullRequest, person: Person | None, writes: Writes) -> None:
        self._pull, self._person, self._writes = pull, person, writes

    def of(self, finding: Finding) -> list[Sending]:
        return self._by_fingerprint.get(finding.fingerprint, [])

    def choices(self, open_findings: Iterable[Finding], refusal: Refusal | None) -> list[Choice]:
        """The ticked ones first. Those are the viewer's own unsent ones, unless a refused form had others."""
        findings = [finding for finding in open_findings if not finding.is_advisory]
        if refusal and refusal.action == "review":
            ticked = set(refusal.form["findings"].data)
        else:
            own = (f for f in findings if (f.source, f.vouched_by) == (FindingSource.REVIEWER, self._person))
            ticked = {finding.fingerprint for finding in own if not self.of(finding)}
        choices = (Choice(each, each.fingerprint in ticked, bool(self.of(each))) for each in findings)
        return sorted(choices, key=lambda choice: not choice.is_ticked)

    @cached_property
    def _by_fingerprint(self) -> dict[str, list[Sending]]:
        deliveries = (write.delivery for write in self._writes.by_event.values())
        by_review = {
            each.event.review_id: each for each in deliveries if each.event.kind in outbox.IN_OWN_NAME
        }
        sendings = defaultdict(list)
        for comment in seldom_any(self._pull.inline_comments.select_related("review__reviewer")):
            sendings[comment.fingerprint].append(Sending(comment, by_review.get(comment.review_id)))
        return sendings
