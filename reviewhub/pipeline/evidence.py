"""Gathers what is stored about a repository into the plain values that the ranker takes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from reviewers import identity
from reviewers.codeowners import CodeOwners
from reviewers.experience import Experience, Work
from reviewers.models import Person, Role
from reviewers.ranking import Candidate, Ranker
from reviewhub.pulls.coverage import review_load
from reviewhub.pulls.models import Commit, PullRequest, Repository, Review
from reviewhub.workflow.gathering import is_machine
from reviewhub.workflow.turns.facts import OwnerRule


class Evidence:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._code_owners = {
            branch.name: CodeOwners(branch.code_owners) for branch in repository.base_branches.all()
        }
        self._commits = list(repository.commits.order_by("-at")[: settings.HISTORY_COMMITS])
        closed = repository.pulls.exclude(state=PullRequest.State.OPEN).filter(paths__isnull=False)
        columns = ("repository", "number", "author", "state", "paths", "updated_at", "closed_at")
        self._closed = {
            pull.number: pull
            for pull in closed.order_by("-updated_at").only(*columns)[: settings.HISTORY_COMMITS]
        }
        written, reviewed = list(self._written()), list(self._reviewed())
        self._people = self._load_people({work.person for work in (*written, *reviewed)})
        self.ranker = Ranker(
            self._candidates(),
            written=Experience(written),
            reviewed=Experience(reviewed),
            has_roster=not repository.roster.is_provisional,
        )

    def code_owners(self, pull: PullRequest) -> CodeOwners:
        return self._code_owners.get(pull.base_branch) or CodeOwners()

    def owner_rules(self, pull: PullRequest) -> Iterator[OwnerRule]:
        owners = self.code_owners(pull)
        rules = {rule.pattern: rule.owners for path in pull.paths or () if (rule := owners.rule_for(path))}
        for pattern, names in rules.items():
            people = {
                self._by_owner_name[key] for name in names if (key := name.lower()) in self._by_owner_name
            }
            if names:
                yield OwnerRule(pattern, list(names), sorted(people))

    def identities_of(self, author: Person | None) -> set[int]:
        """Everyone who may be this author under another name. Erring here costs only a suggestion."""
        if author is None:
            return set()
        namesakes = (person for name in _names(author) for person in self._by_name.get(name, ()))
        return {author.pk, *namesakes, *self._squash_identities.get(author.pk, ())}

    def _written(self) -> Iterator[Work]:
        # GitHub knows a merged pull request's author by account, which beats a commit's address.
        merged = {
            number: pull
            for number, pull in self._closed.items()
            if self.repository.is_on_github and pull.state == PullRequest.State.MERGED and pull.paths
        }
        for pull in merged.values():
            if pull.author_id:
                yield Work(pull.author_id, pull.closed_at or pull.updated_at, pull.paths or ())
        for commit in self._commits:
            if commit.pull_number not in merged:
                yield Work(commit.author_id, commit.at, commit.paths)

    def _reviewed(self) -> Iterator[Work]:
        reviews = Review.objects.filter(pull__repository=self.repository, reviewer__isnull=False)
        reviews = reviews.exclude(pull__state=PullRequest.State.OPEN).order_by()
        counted = set(reviews.values_list("pull__number", "reviewer"))
        for number, reviewer in sorted(counted):
            if (pull := self._closed.get(number)) and reviewer != pull.author_id:
                yield Work(reviewer, pull.closed_at or pull.updated_at, pull.paths or ())
        commits = {commit.pk: commit for commit in self._commits}
        trailers = Commit.reviewers.through.objects.filter(commit__repository=self.repository)
        for commit_id, reviewer in trailers.values_list("commit", "person"):
            if (commit := commits.get(commit_id)) and (commit.pull_number, reviewer) not in counted:
                yield Work(reviewer, commit.at, commit.paths)

    def _load_people(self, experienced: set[int]) -> list[Person]:
        owners = {owner.lower() for rules in self._code_owners.values() for owner in rules.owners()}
        handles = [owner[1:] for owner in owners if owner.startswith("@") and identity.is_handle(owner[1:])]
        people = Person.objects.filter(
            Q(pk__in={*experienced, *(identity.for_handle(handle).pk for handle in handles)})
            | Q(memberships__roster=self.repository.roster_id)
            | Q(addresses__email__in=owners),
            is_bot=False,
        )
        humans = people.distinct().prefetch_related("addresses")
        return [person for person in humans if not is_machine(person)]

    def _candidates(self) -> Iterator[Candidate]:
        roster, today = self.repository.roster, timezone.localdate()
        load = review_load(roster)
        members = {
            member.person_id: member for member in roster.members.prefetch_related("areas", "owned_areas")
        }
        away = roster.away_until(today)
        for person in self._people:
            owner_names = _owner_names(person)
            member = members.get(person.pk)
            if member is None:
                yield Candidate(person.pk, str(person), owner_names=owner_names)
            elif member.role != Role.EMERITUS:
                yield Candidate(
                    person.pk,
                    str(person),
                    role=Role(member.role),
                    owner_names=owner_names,
                    areas={area.pk for area in (*member.areas.all(), *member.owned_areas.all())},
                    load=load[person.pk],
                    capacity=member.capacity,
                    away_until=away.get(person.pk),
                    accepts_suggestions=member.accepts_suggestions,
                )

    @cached_property
    def _by_owner_name(self) -> dict[str, int]:
        return {name.lower(): person.pk for person in self._people for name in _owner_names(person)}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        people = defaultdict(list)
        for person in self._people:
            for name in _names(person):
                people[name].append(person.pk)
        return people

    @cached_property
    def _squash_identities(self) -> dict[int, set[int]]:
        """A squash merge signs a pull request with its author's main address, whatever their commits used."""
        identities: dict[int, set[int]] = defaultdict(set)
        for commit in self._commits:
            pull = self._closed.get(commit.pull_number or 0)
            if pull and pull.author_id:
                identities[pull.author_id].add(commit.author_id)
        return identities


def _names(person: Person) -> Iterable[str]:
    return {name.lower() for name in (person.handle, person.name) if name}


def _owner_names(person: Person) -> list[str]:
    return [f"@{person.handle}", *(address.email for address in person.addresses.all())]
