"""Who else a pull request's author may be. Erring here costs only a suggestion."""

from collections import defaultdict

from reviewers.models import Person
from reviewhub.pulls.models import PullRequest, Repository


class Aliases:
    def __init__(self, repository: Repository) -> None:
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for person, *names in Person.objects.values_list("pk", "handle", "name"):
            for name in filter(None, names):
                self._by_name[name.lower()].add(person)

        # A squash merge signs a pull request with its author's main address, whatever their commits used.
        self._signers: dict[int, set[int]] = defaultdict(set)
        openers = dict(
            repository.pulls.filter(state=PullRequest.State.MERGED).values_list("number", "author")
        )
        # The oldest of a number wins: later commits only refer to it.
        signers = dict(repository.commits.order_by("-at").values_list("pull_number", "author"))
        for number, signer in signers.items():
            if number and (opener := openers.get(number)):
                self._signers[opener].add(signer)

    def of(self, author: Person | None) -> set[int]:
        if author is None:
            return set()
        namesakes = (self._by_name[name.lower()] for name in (author.handle, author.name))
        return {author.pk}.union(self._signers[author.pk], *namesakes)
