from collections import Counter

from reviewers.models import Roster
from reviewhub.pulls.models import Assignment, PullRequest, Stage, Turn


def review_load(roster: Roster) -> Counter[int]:
    """By person id, the open pull requests that they are assigned or owe a look. Suggestions are no load."""
    pulls = PullRequest.objects.open().filter(repository__roster=roster)
    assigned = Assignment.objects.filter(pull__in=pulls).exclude(kind=Assignment.Kind.CODE_OWNER)
    owed = Turn.objects.filter(pull__in=pulls.filter(stage=Stage.RE_REVIEW), person__isnull=False)
    held = {
        (person, pull)
        for rows in (assigned, owed)
        for person, pull, author in rows.values_list("person", "pull", "pull__author")
        if person != author
    }
    return Counter(person for person, _ in held)
