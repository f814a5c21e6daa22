"""What a member's profile shows to one viewer."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from reviewers import availability, proposals, words
from reviewers.availability import Availability
from reviewers.models import Absence, Area, Member, Person
from reviewhub.pulls import coverage, past_changes
from reviewhub.pulls.models import PullRequest, Repository
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow.policy import Policy


@dataclass
class ProfilePage:
    repository: Repository
    member: Member
    viewer: Viewer

    @property
    def person(self) -> Person:
        return self.member.person

    @property
    def url(self) -> str:
        return reverse("profile", args=[self.repository.full_name, self.person.pk])

    @cached_property
    def policy(self) -> Policy:
        return Policy.of(self.viewer, self.repository)

    @property
    def is_own(self) -> bool:
        return self.viewer == self.person

    @property
    def may_edit(self) -> bool:
        return not self.policy.why_not_edit_profile(self.person)

    @property
    def may_manage(self) -> bool:
        return not self.policy.why_not_manage_roster()

    @cached_property
    def areas(self) -> list[Area]:
        return list(self.member.areas.order_by(Lower("name")))

    @cached_property
    def owned_areas(self) -> list[Area]:
        return list(self.member.owned_areas.order_by(Lower("name")))

    @cached_property
    def availability(self) -> Availability | None:
        """None for emeritus people."""
        roster = self.repository.roster
        return availability.of(roster, coverage.review_load(roster)).get(self.person.pk)

    @cached_property
    def reviews(self) -> list[PullRequest]:
        """Those that make up their load, as far as the viewer may see them."""
        held = [
            pull for person, pull in coverage.held_reviews(self.member.roster) if person == self.person.pk
        ]
        pulls = PullRequest.objects.filter(pk__in=held, repository__in=self._repositories)
        return list(pulls.select_related("repository").order_by("waiting_since"))

    @property
    def hidden_reviews(self) -> int:
        return self.availability.load - len(self.reviews) if self.availability else 0

    @cached_property
    def absences(self) -> list[Absence] | None:
        """None for anyone off the roster: when a person will be away from home is not for the public."""
        if self.policy.why_not_triage():
            return None
        return list(self.member.absences.not_over(timezone.localdate()))

    @cached_property
    def proposals(self) -> list[proposals.Proposal]:
        member, roster = self.member, self.repository.roster
        removed = Area.with_removed.filter(roster=roster, is_removed=True)
        phrases = [*member.stated_areas, *member.declined_areas, *member.dropped_areas]
        return proposals.propose(
            past_changes.of(self.person, self._repositories, seen_from=self.repository),
            roster.areas.all(),
            unwanted=[
                *(area.name for area in (*self.areas, *self.owned_areas, *removed)),
                *(name for phrase in phrases for name in (phrase, *words.topics(phrase))),
            ],
            project_names=" ".join(self._repositories.values_list("full_name", flat=True)),
        )

    @property
    def _repositories(self) -> QuerySet[Repository]:
        return Repository.objects.visible_to(self.viewer).filter(roster=self.repository.roster_id)
