"""Gathers what a repository and its roster say about people into the plain values that the ranker takes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reviewers import identity, stated_areas
from reviewers.areas import AreaMatch, AreaMatcher
from reviewers.codeowners import CodeOwners
from reviewers.models import Address, Role
from reviewers.routing import claims
from reviewers.routing.claims import Claim, Topic
from reviewhub.pipeline.pasts import machines
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.workflow.turns.facts import OwnerRule

# CODEOWNERS goes stale. An owner who is off the roster and absent from the history may have left.
UNPROVEN_OWNER_FACTOR = 0.1


class Evidence:
    def __init__(self, repository: Repository, *, experienced: Iterable[int]) -> None:
        roster = repository.roster
        self.matcher = AreaMatcher(roster.areas.all())
        members = roster.members.active()
        self._listers: dict[int, dict[int, str]] = defaultdict(dict)
        self._area_owners: dict[int, list[int]] = defaultdict(list)
        for member in members.order_by("person").prefetch_related("areas", "owned_areas"):
            for area in member.areas.all():
                self._listers[area.pk][member.person_id] = stated_areas.words_for(area, member)
            for area in member.owned_areas.all():
                self._area_owners[area.pk].append(member.person_id)
        self._proven = {*experienced, *members.values_list("person", flat=True)}
        self._code_owners = {
            branch.name: CodeOwners(branch.code_owners) for branch in repository.base_branches.all()
        }
        bots = machines()
        self.barred = bots | set(roster.members.filter(role=Role.EMERITUS).values_list("person", flat=True))
        names = {owner.lower() for rules in self._code_owners.values() for owner in rules.owners()}
        self.owners_by_name = {name: person for name, person in _people_called(names) if person not in bots}

    def code_owners(self, branch: str) -> CodeOwners:
        return self._code_owners.get(branch) or CodeOwners()

    def owner_rules(self, pull: PullRequest) -> Iterator[OwnerRule]:
        owners, known = self.code_owners(pull.base_branch), self.owners_by_name
        rules = {rule.pattern: rule.owners for path in pull.paths or () if (rule := owners.rule_for(path))}
        for pattern, names in rules.items():
            if names:
                people = {known[name.lower()] for name in names if name.lower() in known}
                yield OwnerRule(pattern, list(names), sorted(people))

    def topics(self, matches: Sequence[AreaMatch], paths: Sequence[str]) -> list[Topic]:
        return [
            Topic(
                match.area.pk,
                match.area.name,
                match.evidence,
                match.strength,
                paths={path for path in paths if match.area.slug in self.matcher.areas_of(path)},
                listers=self._listers[match.area.pk],
                owners=self._area_owners[match.area.pk],
            )
            for match in matches
        ]

    def claims(self, topics: Sequence[Topic], paths: Sequence[str], branch: str) -> list[Claim]:
        owned = (
            claim
            if claim.person in self._proven
            else replace(claim, weight=claim.weight * UNPROVEN_OWNER_FACTOR)
            for claim in claims.of_code_owners(paths, self.code_owners(branch), self.owners_by_name)
        )
        return [*claims.of_areas(topics), *owned]


def _people_called(owner_names: set[str]) -> Iterator[tuple[str, int]]:
    """A team is nobody."""
    yield from Address.objects.filter(email__in=owner_names).values_list("email", "person")
    for name in sorted(owner_names):
        if name.startswith("@") and identity.is_handle(name[1:]):
            yield name, identity.for_handle(name[1:]).pk
