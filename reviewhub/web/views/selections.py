"""What the ways to assign several pull requests at once share."""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from reviewhub.pulls.models import Repository, Topic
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
    assigned = defaultdict(list)
    for pull, person in outcome.assigned:
        assigned[person].append(str(pull))
    if assigned:
        messages.success(
            request, " ".join(f"Assigned {who} to {', '.join(pulls)}." for who, pulls in assigned.items())
        )
    report_left_out(request, outcome.skipped)


def report_left_out(request: HttpRequest, left_out: Iterable[tuple[Topic, str]]) -> None:
    by_reason = defaultdict(list)
    for topic, reason in left_out:
        by_reason[reason].append(str(topic))
    for reason, names in by_reason.items():
        messages.error(request, f"{', '.join(names)} {pluralize(len(names), 'was,were')} left out: {reason}")
