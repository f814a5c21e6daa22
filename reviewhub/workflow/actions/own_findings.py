"""Findings that a reviewer writes, and saying that one which a person vouches for is fixed."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from django.db import transaction

from reviewers.models import Person
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.report import FindingSource, Severity
from reviewhub.pulls import analyses, following, lines
from reviewhub.pulls.masking import masker_for
from reviewhub.pulls.models import Event, Finding, FormerFinding, PullRequest
from reviewhub.workflow.actions.steps import begin, clean, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed
from reviewhub.workflow.staging import restage

RULE = "reviewer/by-hand"
LONGEST_TITLE = 200


@dataclass(frozen=True, kw_only=True)
class Draft:
    """What a reviewer fills in. Without a path, it is about the whole change."""

    severity: str
    title: str
    what: str
    why: str = ""
    how: str = ""
    path: str = ""
    line: int | None = None
    end_line: int | None = None

    @classmethod
    def of(cls, finding: Finding) -> Self:
        words = {name: getattr(finding, name) for name in ("severity", "title", "what", "why", "how")}
        if not finding.places:
            return cls(**words)
        place = finding.places[0]
        end_line = place.end_line if place.end_line > place.line else None
        return cls(**words, path=place.path, line=place.line, end_line=end_line)

    @property
    def span(self) -> tuple[str, int | None, int | None]:
        return self.path, self.line, self.end_line or self.line


@transaction.atomic
def add(pull_id: int, *, actor: Person, seen_head: str, draft: Draft) -> Finding:
    pull = begin(pull_id, actor, Policy.why_not_add_finding, seen_head)
    if not pull.is_analysed:
        raise Invalid("This head has not been analysed yet. Add the finding once it has been.")
    columns = _words(pull, draft) | _place(pull, draft)
    own = {"revision_id": pull.revision_id, "source": FindingSource.REVIEWER, "vouched_by": actor}
    if same := Finding.objects.filter(fixed_by=None, dismissal=None, **own, **columns).first():
        return same  # a double click is one finding
    event = record(pull, Event.Kind.FINDING_ADDED, actor, subject=columns["title"])
    finding = Finding.objects.create(
        fingerprint=digest(RULE, event.pk), rule=RULE, is_new=True, **own, **columns
    )
    _conclude(pull)
    return finding


@transaction.atomic
def edit(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str, **changes: Any) -> Finding:
    """`changes` are fields of a `Draft`. What has gone with a review stays as it was sent."""
    pull = begin(pull_id, actor, Policy.why_not_add_finding, seen_head)
    finding = written_by(actor, pull, fingerprint)
    before = Draft.of(finding)
    draft = replace(before, **changes)
    words, is_moved = _words(pull, draft), draft.span != before.span
    columns = dict(words)
    # To save an outdated one is to say that it holds for its lines as they are now.
    if is_moved or (finding.is_outdated and lines.shown_place(pull, draft.path, draft.line or 0)):
        columns |= _place(pull, draft) | {"is_outdated": False}
    row = Finding.objects.filter(pk=finding.pk)
    if row.exclude(**columns).update(**columns):
        copies = following.on_every_head(pull, fingerprint).exclude(pk=finding.pk)
        copies.update(**words)
        if is_moved:  # After a return, it is then followed from here.
            copies.filter(fixed_by=None).delete()
        record(pull, Event.Kind.FINDING_EDITED, actor, subject=words["title"])
        _conclude(pull)
    return row.get()


@transaction.atomic
def withdraw(pull_id: int, *, actor: Person, fingerprint: str, seen_head: str | None = None) -> None:
    pull = begin(pull_id, actor, Policy.why_not_add_finding, seen_head)
    # From earlier heads too, or it would pass for one that a push resolved.
    rows = following.on_every_head(pull, clean(fingerprint))
    if rows.exists():
        finding = written_by(actor, pull, fingerprint)
        record(pull, Event.Kind.FINDING_WITHDRAWN, actor, subject=finding.title, text=finding.what)
        rows.delete()
        FormerFinding.objects.filter(revision__pull=pull, fingerprint=fingerprint).delete()
        pull.dismissals.filter(fingerprint=fingerprint).delete()
        pull.finding_answers.filter(fingerprint=fingerprint).delete()
        _conclude(pull)


@transaction.atomic
def mark_fixed(
    pull_id: int, *, actor: Person, fingerprint: str, is_fixed: bool = True, seen_head: str | None = None
) -> None:
    pull = begin(pull_id, actor, Policy.why_not_dismiss, seen_head)
    finding = _on_head(pull, fingerprint)
    if not finding.vouched_by_id:
        raise Invalid("No reviewer wrote or confirmed that finding, so it goes by itself once it is fixed.")
    if is_fixed != bool(finding.fixed_by_id):
        finding.fixed_by = actor if is_fixed else None
        finding.save(update_fields=["fixed_by"])
        kind = Event.Kind.FINDING_FIXED if is_fixed else Event.Kind.FINDING_RESTORED
        record(pull, kind, actor, subject=finding.title)
        _conclude(pull)


def written_by(person: Person, pull: PullRequest, fingerprint: str) -> Finding:
    finding = _on_head(pull, fingerprint)
    if (finding.source, finding.vouched_by_id) != (FindingSource.REVIEWER, person.pk):
        raise NotAllowed("Only whoever wrote a finding can edit or withdraw it. You can dismiss it.")
    return finding


def _on_head(pull: PullRequest, fingerprint: str) -> Finding:
    if finding := Finding.objects.filter(revision=pull.revision_id, fingerprint=clean(fingerprint)).first():
        return finding
    raise Missing(f"The current head of {pull} has no such finding.")


def _words(pull: PullRequest, draft: Draft) -> dict[str, Any]:
    words = {
        "title": " ".join(clean(draft.title, if_empty="Give the finding a title.").split()),
        "what": clean(draft.what, if_empty="Say what is wrong."),
        "why": clean(draft.why),
        "how": clean(draft.how),
    }
    if len(words["title"]) > LONGEST_TITLE:
        raise Invalid(f"A title has at most {LONGEST_TITLE} characters. Put the rest under What.")
    mask = masker_for(pull, words.values())
    return {name: mask(text) for name, text in words.items()} | {"severity": Severity(draft.severity)}


def _place(pull: PullRequest, draft: Draft) -> dict[str, Any]:
    path, line, end_line = draft.span
    if not (path or end_line):
        return {"stored_places": []}
    if not (clean(path) and line and end_line):
        raise Invalid("Give a file and a line, or neither for a finding about the whole change.")
    if end_line < line:
        raise Invalid("The last line cannot come before the first.")
    if not (place := lines.shown_place(pull, path, line, end_line)):
        raise Invalid(f"The diff does not show line {line} of `{path[:200]}`. Choose a line that it shows.")
    if place.end_line < end_line:
        raise Invalid(f"From line {line}, the diff shows only up to line {place.end_line}. End it there.")
    return {"stored_places": [asdict(place)]}


def _conclude(pull: PullRequest) -> None:
    analyses.summarise(pull)
    restage(pull)  # for the author's notice; findings move no stage
