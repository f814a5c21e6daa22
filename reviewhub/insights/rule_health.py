"""What became of each rule's findings."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from django.db.models import Count, QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from reviewhub.analysis.report import FindingSource
from reviewhub.analysis.wording import count, listing, shorten
from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Row, Unit
from reviewhub.insights.scope import Scope
from reviewhub.pulls import standards
from reviewhub.pulls.models import Fate, FindingOutcome, Repository

FEWEST_FOR_A_RATE = 10
NOISY_FROM = 0.5
RECENT_DISMISSALS = 10


class Result(StrEnum):
    """The fates, as a lead tells them apart."""

    FIXED = auto()
    DISMISSED = auto()
    MERGED = auto()
    OPEN = auto()
    UNKNOWN = auto()
    DECIDED = auto()

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.capitalize())

    @property
    def fates(self) -> list[Fate]:
        if self == Result.DECIDED:
            return [Fate.FIXED, Fate.DISMISSED, Fate.MERGED]
        return [Fate.ENDED, Fate.DROPPED, Fate.HIDDEN] if self == Result.UNKNOWN else [Fate(self.value)]


_LABELS = {Result.MERGED: "Merged unfixed", Result.OPEN: "Still open", Result.UNKNOWN: "No verdict"}
_FILLS = {
    Result.FIXED: Fill.SOLID,
    Result.DISMISSED: Fill.STRIPED,
    Result.MERGED: Fill.DOTTED,
    Result.OPEN: Fill.PALE,
    Result.UNKNOWN: None,
}
_COLUMNS = [
    *(Column(result.label, fill=fill) for result, fill in _FILLS.items()),
    Column("Share fixed", Unit.SHARE),
    Column("Share dismissed", Unit.SHARE),
]
_HOW_IT_COUNTS = (
    f"Shares are of the findings fixed, dismissed or merged unfixed, and need {FEWEST_FOR_A_RATE} of them. "
    f"A rule is noisy when {NOISY_FROM:.0%} or more were dismissed.",
    "No verdict: the pull request was closed, or the finding went without a check that it was fixed.",
)
_ABOUT_MODELS = "A model’s silence proves nothing, so its finding is fixed only when a reviewer says so."


@dataclass(frozen=True)
class Health:
    rule: str
    source: FindingSource
    fates: Counter[str]

    def number(self, result: Result) -> int:
        return sum(self.fates[fate] for fate in result.fates)

    def share(self, result: Result) -> float | None:
        decided = self.number(Result.DECIDED)
        return self.number(result) / decided if decided >= FEWEST_FOR_A_RATE else None

    @property
    def is_noisy(self) -> bool:
        return (self.share(Result.DISMISSED) or 0) >= NOISY_FROM


def outcomes_of(
    repository: Repository, *, rule: str = "", source: str = "", result: Result | None = None
) -> QuerySet[FindingOutcome]:
    """The latest first."""
    conditions = {"rule": rule, "source": source, "fate__in": result and result.fates}
    given = {name: value for name, value in conditions.items() if value}
    return FindingOutcome.objects.filter(repository=repository, **given).order_by("-at", "-pk")


def with_details(outcomes: QuerySet[FindingOutcome]) -> list[FindingOutcome]:
    """A page is chosen in the index, and only then joined."""
    ids = list(outcomes.values_list("pk", flat=True))
    rows = FindingOutcome.objects.select_related("pull__repository", "dismissal__by").defer("pull__body")
    found = rows.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def health_of(outcomes: QuerySet[FindingOutcome]) -> list[Health]:
    """The most often dismissed first, and then the busiest."""
    fates: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for rule, source, fate, number in (
        outcomes.order_by().values_list("rule", "source", "fate").annotate(count=Count("*"))
    ):
        fates[rule, source][fate] = number
    found = (Health(rule, FindingSource(source), each) for (rule, source), each in fates.items())
    return sorted(
        found, key=lambda each: (-(each.share(Result.DISMISSED) or 0), -each.fates.total(), each.rule)
    )


def figures(scope: Scope) -> list[Figure]:
    repository = scope.repository
    in_use, off = standards.rules_in_use(repository), standards.switched_off(repository.pk)
    rows: dict[FindingSource, list[Row]] = defaultdict(list)
    address = reverse("rule-findings", args=[repository.full_name])
    for health in health_of(outcomes_of(repository)):
        is_retired = health.source == FindingSource.RULE and health.rule not in in_use
        states = {"Switched off": health.rule in off, "Not in use": is_retired, "Noisy": health.is_noisy}
        note = next((state for state, holds in states.items() if holds), "")
        rows[health.source].append(_row(health, address, note))

    outside = [
        _figure("tools", "Rules of other tools", rows[FindingSource.TOOL]),
        replace(_figure("model", "The model’s findings", rows[FindingSource.MODEL]), notes=[_ABOUT_MODELS]),
    ]
    own = _own_rules(rows[FindingSource.RULE], in_use)
    return [own, *(figure for figure in outside if figure.rows), _dismissals(repository)]


def _own_rules(rows: list[Row], in_use: Collection[str]) -> Figure:
    notes = list(_HOW_IT_COUNTS) if rows else []
    if rows and (quiet := sorted(set(in_use) - {row.label for row in rows})):
        notes.append(f"{count(len(quiet), 'rule')} in use found nothing yet: {listing(quiet, most=None)}.")
    return replace(
        _figure("rules", "Built-in and own rules", rows),
        summary="Each finding counts once in its pull request. The most often dismissed rule comes first.",
        notes=notes,
        when_empty="No rule has found anything yet.",
    )


def _figure(key: str, title: str, rows: list[Row]) -> Figure:
    return Figure(key, title, "Rule", _COLUMNS, rows, chart=Chart.BARS)


def _row(health: Health, page: str, note: str) -> Row:
    address = f"{page}?{urlencode({'rule': health.rule, 'source': health.source})}"
    decided, behind = health.number(Result.DECIDED), f"{address}&result={Result.DECIDED}"
    shares = (health.share(result) for result in (Result.FIXED, Result.DISMISSED))
    cells = [
        *(Cell(health.number(result), address=f"{address}&result={result}") for result in _FILLS),
        *(Cell(share, address=behind, out_of=decided, when_unknown="too few") for share in shares),
    ]
    return Row(health.rule, cells, address, note)


def _dismissals(repository: Repository) -> Figure:
    latest = with_details(outcomes_of(repository, result=Result.DISMISSED)[:RECENT_DISMISSALS])
    rows = [
        Row(
            str(each.pull),
            [Cell(text) for text in (each.rule, shorten(each.dismissal.reason), str(each.dismissal.by))],
            each.pull.get_absolute_url(),
            f"{each.at.day} {each.at:%b %Y}",
        )
        for each in latest
        if each.dismissal
    ]
    columns = [Column(label, Unit.TEXT) for label in ("Rule", "Reason", "By")]
    return Figure(
        "dismissals",
        "Recent dismissals",
        "Pull request",
        columns,
        rows,
        when_empty="Nothing has been dismissed.",
    )
