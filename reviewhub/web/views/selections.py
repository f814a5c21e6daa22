"""What the ways to assign several pull requests at once share."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from reviewhub.pulls.models import Repository
from reviewhub.web.lookups import get_repository_for
from reviewhub.workflow.actions.distributions import Choice, Outcome
from reviewhub.workflow.policy import Policy


def triaged_repository(request: HttpRequest, full_name: str) -> Repository:
    return get_repository_for(request, full_name, Policy.why_not_triage)


def selection(request: HttpRequest, field: str = "pull") -> dict[int, Choice]:
    """By number. Each value sent is the number, then the head and the person that its row showed."""
    choices = {}
    for value in request.POST.getlist(field):
        number, _, rest = value.partition(":")
        head, _, handle = rest.partition(":")
        if number.isdecimal() and len(number) < 10:
            choices[int(number)] = Choice(int(number), head, handle)
    return choices


def report(request: HttpRequest, outcome: Outcome) -> None:
    assigned, skipped = defaultdict(list), defaultdict(list)
    for pull, person in outcome.assigned:
        assigned[person].append(str(pull))
    for pull, reason in outcome.skipped:
        skipped[reason].append(str(pull))
    if assigned:
        messages.success(
            request, " ".join(f"Assigned {who} to {', '.join(pulls)}." for who, pulls in assigned.items())
        )
    for reason, pulls in skipped.items():
        messages.error(request, f"{', '.join(pulls)} {pluralize(len(pulls), 'was,were')} left out: {reason}")
