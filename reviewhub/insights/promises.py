"""How many open pull requests the project is letting down, and how."""

from dataclasses import dataclass

from django.db.models import Count

from reviewhub.analysis.wording import count
from reviewhub.insights.figures import Chart, Column, Figure, Fill, Row
from reviewhub.insights.scope import Scope
from reviewhub.insights.tallies import tally
from reviewhub.pulls.models import Repository, Stage
from reviewhub.pulls.promises import TO_RESCUE, Promise, at_stake, needs_rescue
from reviewhub.workflow.gathering import conventions_of
from reviewhub.workflow.turns.conventions import Conventions

_RESCUE, _INACTIVE, _UNREAD = "is:rescue", "is:author_inactive", f"stage:{Stage.UNKNOWN}"
_APPROVED = f"promise:{Promise.APPROVED}"
_HOLDS = {
    "Only the merge is missing": f"{_APPROVED} task:merge",
    "CI has failed": f"{_APPROVED} ci:failed,failed_on_base",
    "CI has yet to start": f"{_APPROVED} task:start_ci",
    "CI is running": f"{_APPROVED} ci:running",
    "It conflicts": f"{_APPROVED} is:conflicting",
    "A code owner has yet to approve": f"{_APPROVED} task:review_as_owner",
    "Something else": f"{_APPROVED} -task:merge,start_ci,review_as_owner -ci:failed,failed_on_base,running"
    " -is:conflicting",
}
_WITHOUT_REVIEWS = (
    "Only reviews given in ReviewHub are known here, so one that was reviewed elsewhere may seem overdue."
)
_COLUMNS = [Column("Pull requests", fill=Fill.SOLID)]


@dataclass(frozen=True)
class Counts:
    by_promise: dict[Promise, int]  # `promise:NAME` lists each.
    to_rescue: int  # `is:rescue` lists them. One pull request may be under several promises.


def counts(repository: Repository) -> Counts:
    each = {promise.value: Count("pk", filter=at_stake(promise)) for promise in Promise}
    found = repository.pulls.open().aggregate(**each, to_rescue=Count("pk", filter=needs_rescue()))
    return Counts({promise: found[promise] for promise in Promise}, found["to_rescue"])


def figures(scope: Scope) -> list[Figure]:
    searches = {promise: f"promise:{promise}" for promise in Promise}
    cells = tally(scope, [*searches.values(), *_HOLDS.values(), _RESCUE, _INACTIVE, _UNREAD])
    meanings = _meanings(conventions_of(scope.repository))
    rows = {each: Row(each.label, [cells[search]], note=meanings[each]) for each, search in searches.items()}
    others = [
        rows[Promise.DUE],
        Row("Author inactive", [cells[_INACTIVE]], note="Going stale on the author’s turn, not on ours"),
    ]
    if cells[_UNREAD].value:
        others.append(Row("Not known", [cells[_UNREAD]], note="Their reviews have not been read yet"))
    return [
        Figure(
            "broken",
            "Broken promises",
            "Promise",
            _COLUMNS,
            [rows[promise] for promise in TO_RESCUE],
            total=Row("On the rescue list", [cells[_RESCUE]], note="Each counted once"),
            chart=Chart.BARS,
            warnings=[] if scope.repository.reads_reviews else [_WITHOUT_REVIEWS],
        ),
        Figure(
            "approved",
            "What holds the approved ones",
            "Hold",
            _COLUMNS,
            [Row(label, [cells[search]]) for label, search in _HOLDS.items() if cells[search].value],
            chart=Chart.BARS,
            when_empty="No approved pull request is waiting to be merged.",
        ),
        Figure("others", "Also worth watching", "State", [Column("Pull requests")], others),
    ]


def _meanings(conventions: Conventions) -> dict[Promise, str]:
    due, overdue = count(conventions.due_days, "day"), count(conventions.overdue_days, "day")
    return {
        Promise.STALE: f"Our turn, and marked stale or near {count(conventions.stale_days, 'idle day')}",
        Promise.EXPEDITE: "No committer reviewed it in time",
        Promise.QUESTION: f"For {due} or more",
        Promise.APPROVED: "It has its final approval",
        Promise.OVERDUE: f"Our turn for {overdue} or more",
        Promise.DUE: f"Our turn for {due}; overdue at {conventions.overdue_days:,}",
    }
