"""People's word on which areas a pull request is in."""

from django.db import transaction

from reviewers.areas import AreaMatcher
from reviewers.models import Area, Person
from reviewhub.pulls import work
from reviewhub.pulls.areas import place
from reviewhub.pulls.models import Event, PullRequest
from reviewhub.workflow.actions.steps import begin, clean_name, record
from reviewhub.workflow.policy import Policy
from reviewhub.workflow.refusals import Invalid
from reviewhub.workflow.staging import restage


@transaction.atomic
def correct(pull_id: int, *, actor: Person, name: str, applies: bool, seen_head: str | None = None) -> Area:
    """Put it in an area or keep it out, whatever the evidence says now or later."""
    pull = begin(pull_id, actor, Policy.why_not_correct_areas, seen_head)
    area = _find(pull, name)
    if not pull.area_corrections.filter(area=area, applies=applies).exists():
        event = record(pull, _kind(applies=applies), actor, subject=area.name)
        pull.area_corrections.update_or_create(area=area, defaults={"applies": applies, "event": event})
        # A mere phrase could give way to a declared area, and take the correction with it.
        Area.objects.filter(pk=area.pk, is_confirmed=False).update(is_confirmed=True)
        _conclude(pull)
    return area


@transaction.atomic
def take_back(pull_id: int, *, actor: Person, name: str, seen_head: str | None = None) -> Area:
    pull = begin(pull_id, actor, Policy.why_not_correct_areas, seen_head)
    area = _find(pull, name)
    if correction := pull.area_corrections.filter(area=area).first():
        correction.delete()
        _conclude(pull)
        kind = _kind(applies=pull.areas.filter(area=area).exists())
        record(
            pull, kind, actor, subject=area.name, text="Took back a correction. The evidence decides again."
        )
    return area


def _find(pull: PullRequest, text: str) -> Area:
    name = clean_name(text, if_empty="Choose an area.")
    areas = pull.repository.roster.areas.all()
    if area := areas.filter(slug=name).first() or Area.bearing(name, list(areas)):
        return area
    raise Invalid(f"The roster has no area called {name}. An admin can add one on the coverage page.")


def _kind(*, applies: bool) -> Event.Kind:
    return Event.Kind.AREA_ADDED if applies else Event.Kind.AREA_REMOVED


def _conclude(pull: PullRequest) -> None:
    place(pull, AreaMatcher(pull.repository.roster.areas.all()))
    restage(pull)
    work.request_routing(pull)
