"""Which of a repository's labels an issue lacks."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from reviewers import words
from reviewhub.analysis.issues.prose import split_title

MOST_LABELS = 4
MOST_VOTERS = 7
LEAST_VOTES = 2
LEAST_SHARE_OF_VOTES = 0.6
LEAST_LIKENESS = 0.15

# These tell what is to happen to an issue, which is for people to decide, and not what it is about.
_WORKFLOW = re.compile(
    r"stale|rotten|\b(?:ready|needs?|awaiting|waiting|pending|blocked|hold|wip|draft|lgtm|approved|accepted"
    r"|confirmed|verified|duplicate|invalid|won ?'?t ?fix|fixed|resolved|closed?|keep open|in progress"
    r"|(?:un)?triaged?|good (?:first|second)|help wanted|priority|p\d|urgent|critical|blocker|severity"
    r"|status|lifecycle|required|do not|backport|spam|inactive|no ?repro|reproduce)\b"
)
_FAMILY = re.compile(r"^(?:[\w ]+[/:]+\s*|(?:area|component|kind|module|topic|type)[-_ ])", re.IGNORECASE)
# An issue is of one kind. Each row's names mean the same.
_KINDS = (
    ("bug", "bug report", "defect", "crash"),
    ("feature", "feature request", "feat", "enhancement"),
    ("usage", "question"),
    ("rfc", "proposal"),
    ("installation", "install"),
)


@dataclass(frozen=True)
class Precedent:
    """A similar issue."""

    number: int
    likeness: float
    labels: Collection[str]


class Labeller:
    """Make one for many issues. `reserved` holds the labels that steer this project's workflow."""

    def __init__(self, labels: Iterable[str], reserved: Collection[str]) -> None:
        self.labels = {
            label
            for label in labels
            if label.lower() not in reserved and not _WORKFLOW.search(re.sub(r"[-_]", " ", label.lower()))
        }
        self._by_key: dict[str, list[str]] = defaultdict(list)
        for label in sorted(self.labels):
            self._by_key[_key(label)].append(label)

    def suggest(
        self,
        title: str,
        *,
        borne: Collection[str],
        declined: Collection[str],
        by_area: Mapping[str, str],
        precedents: Sequence[Precedent],
    ) -> dict[str, str]:
        """Each label with its reason, best first. `by_area` has those of its areas, with their reasons."""
        chosen: dict[str, str] = {}
        refused = {label.lower() for label in declined}
        for label, reason in (*self._by_tags(title), *by_area.items(), *_by_votes(precedents)):
            meanings = {_meaning(each) for each in (*borne, *chosen)}
            if label in self.labels and label.lower() not in refused and _meaning(label) not in meanings:
                chosen[label] = reason
        return dict(list(chosen.items())[:MOST_LABELS])

    def _by_tags(self, title: str) -> Iterator[tuple[str, str]]:
        for tag in split_title(title)[0]:
            own = _key(tag)
            for key in (own, *_SYNONYMS.get(own, ())):
                for label in self._by_key.get(key, ()):
                    yield label, f"The title has the tag [{tag}]"


def _by_votes(precedents: Sequence[Precedent]) -> Iterator[tuple[str, str]]:
    labelled = (each for each in precedents if each.labels and each.likeness >= LEAST_LIKENESS)
    voters = sorted(labelled, key=lambda each: -each.likeness)[:MOST_VOTERS]
    bearers: dict[str, list[Precedent]] = defaultdict(list)
    for voter in voters:
        for label in voter.labels:
            bearers[label].append(voter)
    least = LEAST_SHARE_OF_VOTES * sum(voter.likeness for voter in voters)
    for label, votes in sorted(bearers.items(), key=lambda each: (-len(each[1]), each[0])):
        if len(votes) >= LEAST_VOTES and sum(vote.likeness for vote in votes) >= least:
            examples = " and ".join(f"#{vote.number}" for vote in votes[:2])
            yield label, f"{len(votes)} of {len(voters)} similar issues have it, such as {examples}"


def _key(name: str) -> str:
    """The same for `Docs`, `area/documentation` and `📖 doc`."""
    return "".join(map(words.stem, words.split(_FAMILY.sub("", name)))) or name


def _meaning(label: str) -> str:
    """No two labels of an issue should have the same."""
    return "" if _key(label) in _SYNONYMS else _key(label)


_SYNONYMS = {_key(name): [_key(each) for each in names] for names in _KINDS for name in names}
