"""The decision on a group of likely duplicates: keep one, or tell them apart."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewers.models import Person
from reviewhub.analysis.wording import in_words
from reviewhub.pulls.models import Distinction, Event, PullRequest, Repository
from reviewhub.workflow.actions import triage
from reviewhub.workflow.actions.steps import check_head, record, written
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid, Outdated, forbid

MOST_AT_ONCE = 200

Pairs = Iterable[tuple[int, int]]


@transaction.atomic
def keep(
    repository: Repository, *, actor: Person, kept: int, seen: Mapping[int, str | None], note: str = ""
) -> list[PullRequest]:
    """Close all the others or none, and return them. `seen` has each one's head, by number."""
    pulls = _begin(repository, actor, {kept, *seen})
    original = pulls.pop(kept)
    if not pulls:
        raise Invalid("Name at least one other pull request to close.")
    check_head(original, seen.get(kept))
    if denial := _between(original, pulls.values()).first():
        raise Outdated(
            f"{denial.event.actor} has said that {denial.first} and {denial.second} are not duplicates. "
            "Undo that first."
        )
    for number, pull in pulls.items():
        triage.close_as_duplicate(pull.pk, actor=actor, original=kept, note=note, seen_head=seen[number])
    return list(pulls.values())


@transaction.atomic
def reopen(repository: Repository, *, actor: Person, numbers: Collection[int]) -> None:
    """Undoes `keep`."""
    for pull in _begin(repository, actor, numbers).values():
        triage.reopen(pull.pk, actor=actor)


@transaction.atomic
def tell_apart(repository: Repository, *, actor: Person, pairs: Pairs, note: str = "") -> None:
    """For good: no later push makes them duplicates again."""
    pulls, wanted = _begin_with_pairs(repository, actor, pairs)
    news = sorted(wanted - _denials(pulls).keys())
    events = _record(pulls, news, Event.Kind.TOLD_APART, actor, note)
    Distinction.objects.bulk_create(
        Distinction(first=pulls[first], second=pulls[second], event=events[first]) for first, second in news
    )


@transaction.atomic
def take_back(repository: Repository, *, actor: Person, pairs: Pairs) -> None:
    """Undoes `tell_apart`."""
    pulls, wanted = _begin_with_pairs(repository, actor, pairs)
    denials = {pair: pk for pair, pk in _denials(pulls).items() if pair in wanted}
    _record(pulls, sorted(denials), Event.Kind.UNTOLD_APART, actor, "")
    Distinction.objects.filter(pk__in=denials.values()).delete()


def _begin(repository: Repository, actor: Person, numbers: Collection[int]) -> dict[int, PullRequest]:
    """Locks them in the order of their numbers, so that two decisions never wait for each other."""
    forbid(Policy.of(actor, repository).why_not_judge_duplicates())
    if len(numbers) > MOST_AT_ONCE:
        raise Invalid(f"Decide on at most {MOST_AT_ONCE} pull requests at once.")
    ids = dict(repository.pulls.filter(number__in=numbers).values_list("number", "pk"))
    if unknown := set(numbers) - ids.keys():
        raise Invalid(f"{repository} has no pull request #{min(unknown)}. Check the number.")
    return {number: PullRequest.objects.locked(ids[number]) for number in sorted(ids)}


def _begin_with_pairs(
    repository: Repository, actor: Person, pairs: Pairs
) -> tuple[dict[int, PullRequest], set[tuple[int, int]]]:
    wanted = {(min(pair), max(pair)) for pair in pairs}
    pulls = _begin(repository, actor, {number for pair in wanted for number in pair})
    if not wanted or any(first == second for first, second in wanted):
        raise Invalid("Name two different pull requests.")
    return pulls, wanted


def _between(pull: PullRequest, others: Iterable[PullRequest]) -> QuerySet[Distinction]:
    ids = [other.pk for other in others]
    return Distinction.objects.filter(Q(first=pull, second__in=ids) | Q(second=pull, first__in=ids))


def _denials(pulls: Mapping[int, PullRequest]) -> dict[tuple[int, int], int]:
    among = Distinction.objects.filter(first__in=pulls.values(), second__in=pulls.values())
    return {(one, other): pk for one, other, pk in among.values_list("first__number", "second__number", "pk")}


def _record(
    pulls: Mapping[int, PullRequest], pairs: Pairs, kind: Event.Kind, actor: Person, note: str
) -> dict[int, Event]:
    """One event for each pull request, which names all the others."""
    others = defaultdict(list)
    for first, second in pairs:
        others[first].append(f"#{second}")
        others[second].append(f"#{first}")
    PullRequest.objects.filter(pk__in=[pulls[n].pk for n in others]).update(concluded_at=timezone.now())
    return {
        n: record(pulls[n], kind, actor, subject=in_words(names, "or"), text=written(pulls[n], note))
        for n, names in others.items()
    }
