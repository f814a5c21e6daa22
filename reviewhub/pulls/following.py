"""Stores a revision's findings as the heirs of earlier ones. The caller holds the lock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db.models import Case, Q, QuerySet, When

from reviewhub.analysis import report
from reviewhub.analysis.following import outside, pushes
from reviewhub.analysis.following.identities import recall
from reviewhub.analysis.following.moves import Moves
from reviewhub.analysis.following.pushes import Outcome
from reviewhub.analysis.report import FindingSource, Report
from reviewhub.analysis.standards import Standards
from reviewhub.pulls.masking import Mask, mask_fields
from reviewhub.pulls.models import Finding, FormerFinding, PullRequest, Revision, StoredFinding

_OF_RULES = Q(source=FindingSource.RULE)


def origin(source: str, name: str) -> Q:
    """The findings that one run replaces. Tools work side by side, but a model succeeds the one before."""
    return Q(source=source, source_name=name) if source == FindingSource.TOOL else Q(source=source)


def last_analysed(pull: PullRequest) -> Revision | None:
    return pull.revisions.exclude(analysed_at=None).order_by("analysed_at").last()


def predecessor(pull: PullRequest, revision: Revision) -> Revision | None:
    """What an analysis of `revision` is set against. After a return to an old head, that is a newer one."""
    last = last_analysed(pull)
    return revision.previous if last == revision else last


def standing(revision: Revision | None, *conditions: Q) -> list[StoredFinding]:
    """The findings that a revision hands on: all that are not known to be fixed."""
    if revision is None:
        return []
    return [
        *revision.findings.filter(*conditions, fixed_by=None).select_related("vouched_by"),
        *revision.former_findings.filter(*conditions, is_resolved=False),
    ]


def on_every_head(pull: PullRequest, fingerprint: str) -> QuerySet[Finding]:
    """A pull request can go back to any head, which must not bring back what a person has since changed."""
    return Finding.objects.filter(revision__pull=pull, fingerprint=fingerprint)


def recalled(revision: Revision, findings: Sequence[report.Finding], condition: Q) -> list[report.Finding]:
    """Under the fingerprints that they last had in this pull request, among those that meet `condition`."""
    rows = Finding.objects.filter(condition, revision__pull=revision.pull_id).select_related(*Finding.PEOPLE)
    rows = rows.order_by(Case(When(revision=revision, then=0), default=1), "-pk")
    return recall(findings, (row.as_followed() for row in rows.iterator(500)))


def store_rules(revision: Revision, fresh: Report, standards: Standards, moves: Moves, mask: Mask) -> None:
    followed = replace(fresh, findings=tuple(recalled(revision, fresh.findings, _OF_RULES)))
    if previous := revision.previous:
        earlier = [row.as_followed() for row in standing(previous, _OF_RULES)]
        followed = pushes.follow(followed, standards, previous.head, earlier, moves)
    same_head = [row.as_followed() for row in standing(revision, _OF_RULES)]
    followed = pushes.keep_unverified(followed, standards, same_head)
    revision.since, revision.renamed = followed.since, followed.renamed
    revision.not_checked = followed.validation.not_checked
    store(revision, _OF_RULES, Outcome(followed.findings, followed.resolved, followed.unverified), mask)


def carry_outside(revision: Revision, moves: Moves, mask: Mask) -> None:
    """Brings the findings of people, tools and models along. A run may have got here first."""
    earlier, own = standing(revision.previous, ~_OF_RULES), rows_of(revision, ~_OF_RULES)
    before, found = _by_origin(earlier), _by_origin(own)
    complete = {origin(run.source, run.name) for run in revision.outside_runs.filter(is_complete=True)}
    unseen = unseen_paths(revision)
    revision.former_findings.exclude(_OF_RULES).delete()
    for each in dict.fromkeys([*before, *found]):
        outcome = outside.carry(before[each], outside.Run(found[each], each in complete, unseen), moves)
        store(revision, each, outcome, mask, [*earlier, *own])


def rows_of(revision: Revision, condition: Q) -> list[Finding]:
    return list(revision.findings.filter(condition).select_related(*Finding.PEOPLE))


def unseen_paths(revision: Revision) -> set[str]:
    """Nothing from elsewhere can be placed in these."""
    return set(revision.files.filter(Q(is_omitted=True) | Q(is_binary=True)).values_list("path", flat=True))


def store(
    revision: Revision, condition: Q, outcome: Outcome, mask: Mask, sources: Iterable[StoredFinding] = ()
) -> None:
    """Replaces the rows that meet `condition`. The last of its `sources` says who vouched for each."""
    vouched = {row.fingerprint: row for row in sources if isinstance(row, Finding) and row.vouched_by_id}
    rows = [
        Finding.from_value(each, revision=revision, is_new=each.status is report.FindingStatus.NEW)
        for each in outcome.present
    ]
    for row in rows:
        if source := vouched.get(row.fingerprint):
            row.vouched_by_id, row.fixed_by_id = source.vouched_by_id, source.fixed_by_id
    formers = [
        FormerFinding.from_value(each, revision=revision, is_resolved=is_resolved)
        for findings, is_resolved in ((outcome.resolved, True), (outcome.unverified, False))
        for each in findings
    ]
    for each in (*rows, *formers):
        mask_fields(each, StoredFinding.TEXTS, mask)
    revision.findings.filter(condition).delete()
    revision.former_findings.filter(condition).delete()
    Finding.objects.bulk_create(rows, batch_size=200)
    FormerFinding.objects.bulk_create(formers, batch_size=200)


def _by_origin(rows: Iterable[StoredFinding]) -> dict[Q, list[report.Finding]]:
    groups = defaultdict(list)
    for row in rows:
        groups[origin(row.source, row.source_name)].append(row.as_followed())
    return groups
