"""Who else a pull request's author may be."""

from collections import defaultdict

from reviewers.models import Person
from reviewhub.pulls import git_names
from reviewhub.pulls.models import Repository


class Aliases:
    def __init__(self, repository: Repository) -> None:
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for person, *names in Person.objects.values_list("pk", "handle", "name"):
            for name in filter(None, names):
                self._by_name[name.lower()].add(person)
        self._partners = git_names.usual_partners([repository])

    def of(self, author: Person | None) -> set[int]:
        if author is None:
            return set()
        names = {author.handle, author.name, *(() if author.handle else git_names.names_in_addresses(author))}
        return {author.pk}.union(
            self._partners.get(author.pk, ()), *(self._by_name[name.lower()] for name in names)
        )
