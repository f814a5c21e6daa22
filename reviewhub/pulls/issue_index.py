"""An inverted index of issues, so that finding similar ones never compares all pairs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from django.db.models import Count

from reviewhub.analysis.issues.gists import Gist
from reviewhub.analysis.issues.likeness import Likeness, Rarity, compare
from reviewhub.pulls.models import Issue, IssueTerm, Label, Repository, StoredGist

MOST_NEIGHBOURS = 20
MOST_ENTRIES = 2_000  # Read for one issue, from its rarest terms on.
ERROR_FACTOR = 10
_TERMS_AT_ONCE = 900  # Within SQLite's oldest limit on parameters.


@dataclass(frozen=True)
class Neighbour:
    id: int
    number: int
    closing_reason: str
    labels: Sequence[str]
    likeness: Likeness


def put(issue: Issue) -> None:
    """Files it under its present text, or takes it out if it is gone. The caller holds its lock."""
    IssueTerm.objects.filter(issue=issue).delete()
    StoredGist.objects.filter(issue=issue).delete()
    if issue.state != Issue.State.GONE:
        gist = Gist.of(issue.title, issue.body)
        StoredGist.objects.create(issue=issue, content=gist.as_json())
        IssueTerm.objects.bulk_create(
            IssueTerm(repository_id=issue.repository_id, issue=issue, term=term) for term in gist.terms
        )


class IssueIndex:
    """Make one for many issues: it remembers how common each term is."""

    def __init__(self, repository: Repository) -> None:
        self._entries = IssueTerm.objects.filter(repository=repository)
        self._holders: dict[str, int] = {}
        self._rarity = Rarity(repository.issues.present().count(), self._holders)

    def neighbours(self, issue: Issue) -> list[Neighbour]:
        """The most alike first."""
        gist = Gist.of(issue.title, issue.body)
        ids = self._candidates(issue, gist)
        stored = StoredGist.objects.filter(pk__in=ids).exclude(issue__state=Issue.State.GONE)
        rows = stored.values_list("pk", "issue__number", "issue__closing_reason", "content")
        others = [(pk, number, reason, Gist.from_json(content)) for pk, number, reason, content in rows]
        self._count({term for *_, theirs in others for term in theirs.words})
        labels = defaultdict(list)
        for pk, name in Label.objects.filter(issues__in=ids).values_list("issues", "name"):
            labels[pk].append(name)
        found = (
            Neighbour(pk, number, reason, labels[pk], compare(gist, theirs, self._rarity))
            for pk, number, reason, theirs in others
        )
        return sorted(found, key=lambda each: (-each.likeness.strength, each.number))

    def _candidates(self, issue: Issue, gist: Gist) -> list[int]:
        self._count(gist.terms)
        weights = {term: self._rarity.weight(term) * (1 + (term in gist.title)) for term in gist.terms}
        weights |= {error.term: ERROR_FACTOR * (1 + weights[error.term]) for error in gist.errors}
        entries = self._entries.filter(term__in=list(self._worth_reading(gist))).exclude(issue=issue)
        scores: dict[int, float] = defaultdict(float)
        for other, term in entries.values_list("issue", "term"):
            scores[other] += weights[term]
        return nlargest(MOST_NEIGHBOURS, scores, key=lambda other: (scores[other], -other))

    def _worth_reading(self, gist: Gist) -> Iterator[str]:
        yield from (error.term for error in gist.errors)
        entries = 0
        for word in sorted(gist.words, key=self._holders.__getitem__):
            if (entries := entries + self._holders[word]) > MOST_ENTRIES:
                return
            yield word

    def _count(self, terms: Collection[str]) -> None:
        unknown = [term for term in terms if term not in self._holders]
        self._holders.update(dict.fromkeys(unknown, 0))
        for start in range(0, len(unknown), _TERMS_AT_ONCE):
            entries = self._entries.filter(term__in=unknown[start : start + _TERMS_AT_ONCE])
            self._holders.update(entries.values_list("term").annotate(Count("issue")))
