"""Two simple ways to choose a reviewer, for the ranker to be measured against."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from reviewers.codeowners import CodeOwners
from reviewers.routing.changes import DAY, News, Past, unfold

BUSY_DAYS = 30


def busiest(pasts: Iterable[Past]) -> Iterator[tuple[Past, list[int]]]:
    """Most reviews lately, and then whoever reviewed last."""
    lately: deque[Past] = deque()
    counts: Counter[int] = Counter()
    last_at: dict[int, float] = {}
    for news, past in unfold(pasts):
        if news == News.REVIEWED:
            lately.append(past)
            counts.update(past.reviewers)
            last_at.update(dict.fromkeys(past.reviewers, past.reviewed_at))
        elif news == News.OPENED:
            while lately and lately[0].reviewed_at < past.change.at - BUSY_DAYS * DAY:
                counts.subtract(lately.popleft().reviewers)
            others = (person for person in last_at if person != past.change.author)
            yield past, sorted(others, key=lambda person: (-counts[person], -last_at[person]))


def code_owners(paths: Sequence[str], rules: CodeOwners, people: Mapping[str, int]) -> list[int]:
    """By how many of the files they own, and then as the file lists them."""
    names = (name.lower() for path in paths if (rule := rules.rule_for(path)) for name in rule.owners)
    return [person for person, _ in Counter(people[name] for name in names if name in people).most_common()]
