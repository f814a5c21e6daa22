"""Lives through a history again, ranking each change from what was known when it was opened."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from reviewers.routing.changes import Change, News, Past, unfold
from reviewers.routing.claims import Claim
from reviewers.routing.history import History
from reviewers.routing.learning import Lesson, Weights
from reviewers.routing.ranker import Ranker, Ranking

# A replay has no assignments. Each first pick stands in for one, held until this many more have been made.
OPEN_REVIEWS = 50


def replay(
    pasts: Iterable[Past],
    weights: Weights,
    *,
    claims_on: Callable[[Change], Sequence[Claim]] = lambda _: (),
    skips: Callable[[Past], bool] = lambda _: False,
) -> Iterator[tuple[Past, Ranking]]:
    """`weights` learn on the way."""
    ranker = Ranker(History(), weights)
    lessons: dict[str, Lesson] = {}
    first_picks: deque[int] = deque(maxlen=OPEN_REVIEWS)
    for news, past in unfold(pasts):
        change = past.change
        if news == News.OPENED and not skips(past):
            ranking = ranker.rank(change, now=change.at, load=Counter(first_picks), claims=claims_on(change))
            lessons[change.id] = ranking.lesson
            first_picks.extend(ranking.people[:1])
            yield past, ranking
        elif news == News.REVIEWED and change.id in lessons:
            weights.learn(lessons.pop(change.id), past.reviewers)
        ranker.history.hear(news, past)
