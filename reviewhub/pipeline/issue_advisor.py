"""Gives one issue its areas, suggested labels and people, and the earlier issues that it seems to repeat."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewers import availability
from reviewers.advice import Advisor
from reviewers.areas import AreaMatch, Subject
from reviewers.picks import Standing
from reviewers.routing.changes import Change
from reviewhub.analysis.issues.files import FileFinder
from reviewhub.analysis.issues.labelling import Labeller, Precedent
from reviewhub.pipeline.aliases import Aliases
from reviewhub.pipeline.evidence import Evidence
from reviewhub.pipeline.route import ranker_of
from reviewhub.pulls.issue_index import IssueIndex, Neighbour
from reviewhub.pulls.models import (
    Event,
    FileList,
    Issue,
    IssueArea,
    LabelSuggestion,
    LikelyOriginal,
    PersonSuggestion,
    Repository,
)
from reviewhub.workflow.turns.conventions import Conventions

MOST_PEOPLE = 3
MOST_REASONS = 2
MOST_ORIGINALS = 3


@dataclass(frozen=True)
class Conclusions:
    """Rows that are not saved yet, best first."""

    areas: Sequence[IssueArea]
    labels: Sequence[LabelSuggestion]
    people: Sequence[PersonSuggestion]
    originals: Sequence[LikelyOriginal]
    repeats: Sequence[int]  # The ids of later issues that seem to repeat it.

    def replace_those_of(self, issue: Issue) -> None:
        """The caller holds its lock."""
        for rows in (issue.areas, issue.suggested_labels, issue.suggested_people, issue.likely_originals):
            rows.all().delete()
        IssueArea.objects.bulk_create(self.areas)
        LabelSuggestion.objects.bulk_create(self.labels)
        PersonSuggestion.objects.bulk_create(self.people)
        LikelyOriginal.objects.bulk_create(self.originals)


class IssueAdvisor:
    """Reads the history, the roster and the labels once, for many issues."""

    def __init__(self, repository: Repository) -> None:
        self._repository, roster = repository, repository.roster
        self._ranker = ranker_of(repository)
        self._evidence = Evidence(repository, experienced=self._ranker.history.people)
        self._aliases = Aliases(repository)
        members = availability.of(roster, load={})  # A capacity is for reviews.
        self._advisor = Advisor(members, self._evidence.barred, has_roster=not roster.is_provisional)
        files = FileList.objects.filter(branch__repository=repository, branch__name=repository.default_branch)
        self._files = FileFinder(files.values_list("paths", flat=True).first() or ())
        self._index = IssueIndex(repository)
        self._labels = {label.name: label for label in repository.labels.all()}
        self._labeller = Labeller(self._labels, _steering_labels(repository))
        self._areas_of_labels = {
            label: {match.area for match in self._evidence.matcher.match(Subject("", [], [label]))}
            for label in sorted(self._labeller.labels)
        }

    def advise(self, issue: Issue) -> Conclusions:
        labels = [label.name for label in issue.labels.all()]
        paths = self._files.named_in(issue.title, issue.body)
        areas = self._evidence.matcher.match(Subject(issue.title, paths, labels, verb="names"))
        neighbours = self._index.neighbours(issue)
        return Conclusions(
            areas=[IssueArea(issue=issue, area=match.area, reason=match.evidence) for match in areas],
            labels=list(self._suggested_labels(issue, labels, areas, neighbours)),
            people=self._suggested_people(issue, paths, areas),
            originals=_originals(issue, neighbours)[:MOST_ORIGINALS],
            repeats=[each.id for each in neighbours if each.likeness.reason and each.number > issue.number],
        )

    def _suggested_labels(
        self, issue: Issue, borne: Sequence[str], areas: Sequence[AreaMatch], neighbours: Sequence[Neighbour]
    ) -> Iterator[LabelSuggestion]:
        by_area = {}
        for match in areas:
            standing_for = [label for label, its in self._areas_of_labels.items() if match.area in its]
            if standing_for and not set(standing_for) & set(borne):
                by_area[standing_for[0]] = f"It is in the area {match.area}, since {match.evidence}"
        precedents = [Precedent(each.number, each.likeness.wording, each.labels) for each in neighbours]
        declined = issue.events.filter(kind=Event.Kind.UNLABELED).values_list("subject", flat=True)
        chosen = self._labeller.suggest(
            issue.title, borne=borne, declined=declined, by_area=by_area, precedents=precedents
        )
        for name, reason in chosen.items():
            yield LabelSuggestion(issue=issue, label=self._labels[name], reason=reason)

    def _suggested_people(
        self, issue: Issue, paths: Sequence[str], areas: Sequence[AreaMatch]
    ) -> list[PersonSuggestion]:
        if not (paths or areas):
            return []
        topics = self._evidence.topics(areas, paths)
        claims = self._evidence.claims(topics, paths, self._repository.default_branch)
        # With no author: who reviews the reporter's changes has no bearing on their report.
        change = Change(f"issue {issue.number}", time.time(), None, issue.title, paths)
        ranking = self._ranker.rank(change, now=change.at, load={}, claims=claims)
        assigned = set(issue.assignees.values_list("pk", flat=True))
        picks = self._advisor.advise(
            ranking, topics, authors=self._aliases.of(issue.author), released=assigned
        )
        backed = sorted((pick for pick in picks if pick.standing == Standing.SUGGESTED), key=lambda p: -p.fit)
        return [
            PersonSuggestion(
                issue=issue, person_id=pick.person, reason=". ".join(pick.reasons[:MOST_REASONS])
            )
            for pick in backed[:MOST_PEOPLE]
        ]


def _originals(issue: Issue, neighbours: Sequence[Neighbour]) -> list[LikelyOriginal]:
    return [
        LikelyOriginal(issue=issue, original_id=each.id, reason=each.likeness.reason)
        for each in neighbours
        if each.likeness.reason
        and each.number < issue.number
        and each.closing_reason != Issue.ClosingReason.DUPLICATE
    ]


def _steering_labels(repository: Repository) -> set[str]:
    conventions = Conventions.from_table(repository.workflow)
    ours = (conventions.ci_label, repository.ready_label.lower(), repository.ci_argument.lower())
    return {*conventions.stage_labels, *ours}
