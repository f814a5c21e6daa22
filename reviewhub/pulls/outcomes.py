"""Keeps what became of each finding, once for a pull request. The caller holds the lock."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewhub.analysis.report import FindingSource
from reviewhub.pulls import following
from reviewhub.pulls.models import (
    Dismissal,
    Fate,
    Finding,
    FindingOutcome,
    PullRequest,
    Repository,
    Revision,
    SwitchedOffRule,
)

_UNSETTLED = (Fate.OPEN, Fate.MERGED, Fate.ENDED)
_COPIED = ("source", "source_name", "rule", "search", "title")


def record(pull: PullRequest, switched_off: Collection[str]) -> None:
    """From the last analysis, which is not the head's while that is pending or has just come back."""
    if (revision := following.last_analysed(pull)) is None:
        return
    stored = {row.fingerprint: row for row in pull.outcomes.all()}
    dismissals = {each.fingerprint: each for each in pull.dismissals.all()}
    present = {each.fingerprint: each for each in revision.findings.exclude(source=FindingSource.REVIEWER)}
    wanted = {
        fingerprint: {name: getattr(finding, name) for name in _COPIED}
        | _of_present(pull, finding, dismissals.get(fingerprint), switched_off)
        for fingerprint, finding in present.items()
    }
    if gone := [row for row in stored.values() if row.fingerprint not in present]:
        formers = dict(revision.former_findings.values_list("fingerprint", "is_resolved"))
        wanted |= {row.fingerprint: {"fate": _of_gone(row, revision, formers)} for row in gone}

    now, new, changed = timezone.now(), [], []
    for fingerprint, columns in wanted.items():
        if (row := stored.get(fingerprint)) is None:
            identity = {"repository_id": pull.repository_id, "pull": pull, "fingerprint": fingerprint}
            new.append(FindingOutcome(**identity, **columns, at=now))
        elif any(getattr(row, name) != value for name, value in columns.items()):
            row.at = row.at if row.fate == columns["fate"] else now
            vars(row).update(columns)
            changed.append(row)
    FindingOutcome.objects.bulk_create(new, batch_size=200)
    FindingOutcome.objects.bulk_update(changed, [*_COPIED, "fate", "dismissal", "at"], batch_size=50)


def follow_state(pull: PullRequest) -> None:
    """After a merge, a closing or a reopening."""
    fate = _while_unsettled(pull)
    pull.outcomes.filter(fate__in=_UNSETTLED).exclude(fate=fate).update(fate=fate, at=timezone.now())


def behind_switches(repository: Repository) -> QuerySet[PullRequest]:
    """Open pull requests that show a tool's or a model's findings which are now off, or the reverse."""
    is_off = Q(rule__in=SwitchedOffRule.objects.filter(repository=repository).values("rule"))
    rows = FindingOutcome.objects.filter(repository=repository).exclude(source=FindingSource.RULE)
    behind = rows.filter((Q(fate=Fate.OPEN) & is_off) | (Q(fate=Fate.HIDDEN) & ~is_off))
    return repository.pulls.open().filter(pk__in=behind.values("pull"))


def _of_present(
    pull: PullRequest, finding: Finding, dismissal: Dismissal | None, switched_off: Collection[str]
) -> dict[str, object]:
    if dismissal and dismissal.covers(finding):
        return {"fate": Fate.DISMISSED, "dismissal_id": dismissal.pk}
    if finding.fixed_by_id:
        return {"fate": Fate.FIXED, "dismissal_id": None}
    fate = Fate.HIDDEN if finding.is_hidden_by(switched_off) else _while_unsettled(pull)
    return {"fate": fate, "dismissal_id": None}


def _of_gone(row: FindingOutcome, revision: Revision, formers: dict[str, bool]) -> Fate:
    """A verdict stands, whatever later happens to the code or the rule."""
    if row.dismissal_id:
        return Fate.DISMISSED
    # A head that is analysed again, as after an edit of the description, keeps no trace of what is fixed.
    is_searched_again = row.source == FindingSource.RULE and revision.searches.get(row.rule) == row.search
    is_fixed = formers.get(row.fingerprint, is_searched_again and row.fate in _UNSETTLED)
    return Fate.FIXED if is_fixed or row.fate == Fate.FIXED else Fate.DROPPED


def _while_unsettled(pull: PullRequest) -> Fate:
    if pull.is_open:
        return Fate.OPEN
    # A last push that nobody analysed may have fixed it.
    return Fate.MERGED if pull.state == PullRequest.State.MERGED and pull.is_analysed else Fate.ENDED
