"""The questions on issues that wait for a person. On a pull request, the turn rules decide that."""

from collections import defaultdict

from reviewers.models import Member, Person, Role
from reviewhub.pulls.models import Escalation, Issue, Repository
from reviewhub.pulls.seldom import seldom_any


def questions_for(person: Person) -> list[Escalation]:
    """Across repositories, the oldest first."""
    repositories = Repository.objects.visible_to(person).filter(roster__members__person=person)
    questions = seldom_any(
        Escalation.objects.open()
        .filter(issue__state=Issue.State.OPEN, issue__repository__in=repositories)
        .exclude(question__actor=person)
        .select_related("issue__repository", "issue__author", "sig")
        .select_related("question__actor", "question__person", "question__repository")
        .defer("issue__body")
        .prefetch_related("sig__members")
    )
    members = Member.objects.active().filter(roster__in={q.question.repository.roster_id for q in questions})
    roles: dict[int, dict[int, str]] = defaultdict(dict)
    for roster_id, person_id, role in members.values_list("roster", "person", "role"):
        roles[roster_id][person_id] = role
    return [
        each for each in questions if person.pk in _asked(each, roles[each.question.repository.roster_id])
    ]


def _asked(question: Escalation, roles: dict[int, str]) -> set[int]:
    """If none of those it was put to is left, it falls to the committers."""
    named = (question.deciders & roles.keys()) - {question.question.actor_id or 0}
    return named or {person_id for person_id, role in roles.items() if role == Role.COMMITTER}
