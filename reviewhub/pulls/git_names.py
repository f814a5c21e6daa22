"""Names that git gave with no handle, and whose they may be. Anyone can write any name in a commit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from reviewers.models import Person, Roster
from reviewhub.pulls.models import Commit, PullRequest, Repository


@dataclass(frozen=True)
class GitName:
    person: Person
    commits: int
    handle: str = ""  # The likeliest.
    why: str = ""


def unlinked(roster: Roster) -> QuerySet[Person]:
    commits = Commit.objects.filter(repository__roster=roster)
    pulls = PullRequest.objects.filter(repository__roster=roster)
    has_worked = Q(pk__in=commits.values("author")) | Q(pk__in=pulls.values("author"))
    return Person.objects.filter(has_worked, handle="", github_id=None, is_bot=False)


def with_hints(roster: Roster) -> list[GitName]:
    """Those with a hint first, and then the busiest."""
    by_name: dict[str, str] = {}
    handled = Person.objects.exclude(handle="").filter(is_bot=False)
    for handle, name in handled.filter(memberships__roster=roster).values_list("handle", "name"):
        by_name |= {name.casefold(): handle, handle.casefold(): handle}
    handles, partners = dict(handled.values_list("pk", "handle")), usual_partners(roster.repositories.all())

    def hints(person: Person) -> Iterator[tuple[str, str]]:
        for handle in (handles[other] for other in partners.get(person.pk, ()) if other in handles):
            yield handle, "Pull requests of one are merged under the name of the other"
        yield by_name.get(person.name.casefold(), ""), "The name is the same"
        for name in filter(None, names_in_addresses(person)):
            yield by_name.get(name, ""), "An address begins with the handle"

    commits = Commit.objects.filter(repository__roster=roster)
    counts = dict(commits.values_list("author").annotate(Count("pk")))
    names = [
        GitName(person, counts.get(person.pk, 0), *next((hint for hint in hints(person) if hint[0]), ()))
        for person in unlinked(roster).prefetch_related("addresses")
    ]
    return sorted(names, key=lambda name: (not name.handle, -name.commits, name.person.name.casefold()))


def names_in_addresses(person: Person) -> set[str]:
    """ada1815@example.org may well be @ada1815, or @ada."""
    starts = {address.email.partition("@")[0] for address in person.addresses.all()}
    return starts | {re.sub(r"\d+$", "", start) for start in starts}


def usual_partners(repositories: Iterable[Repository]) -> dict[int, set[int]]:
    """A squash merge signs a pull request with its author's main address, whatever their commits used.

    So for each person, these are the other names on at least half of what they opened or signed.
    """
    met: dict[int, Counter[int]] = defaultdict(Counter)
    for repository in repositories:
        openers = dict(
            repository.pulls.filter(state=PullRequest.State.MERGED).values_list("number", "author")
        )
        # The oldest of a number wins: later commits only refer to it.
        signers = dict(repository.commits.order_by("-at").values_list("pull_number", "author"))
        for number, signer in signers.items():
            if number and (opener := openers.get(number)):
                for one, other in {(opener, signer), (signer, opener)}:
                    met[one][other] += 1
    return {
        person: {other for other, count in others.items() if other != person and 2 * count >= others.total()}
        for person, others in met.items()
    }
