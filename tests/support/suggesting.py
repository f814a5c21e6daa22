"""Stored pull requests with what routing would have said of them."""

from reviewers.models import Member
from reviewers.picks import IS_AUTHOR, Standing
from reviewhub.pulls import unclaimed
from reviewhub.pulls.models import Assignment
from tests.support.stored import person

REASON = "Reviewed 4 earlier changes to pkg/__init__.py"


def routed(site, number, fits=None, **details):
    pull = site.open(number, **{"routed_epoch": 1} | details)
    for handle, fit in (fits or {}).items():
        pull.suggestions.create(person=person(handle), standing=Standing.SUGGESTED, fit=fit, reasons=[REASON])
    return pull


def written_by_alias(pull, handle):
    pull.suggestions.create(
        person=person(handle),
        standing=Standing.PASSED_OVER,
        fit=1,
        obstacle=f"{IS_AUTHOR}, and docs has no other owner",
    )


def badly_rebased(pull):
    pull.revision.findings.create(fingerprint=unclaimed.BAD_REBASE, severity="P3", is_new=True)


def set_profile(handle, **columns):
    Member.objects.filter(person=person(handle)).update(**columns)


def assignees():
    return dict(Assignment.objects.values_list("pull__number", "person__handle"))
