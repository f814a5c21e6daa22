"""Several repositories can have one roster."""

from django.db import transaction

from reviewers import copying, given_areas, merging
from reviewers.models import Roster
from reviewhub.pulls.models import AreaCorrection, Escalation, IssueArea, PullArea, Repository, SlackChannel
from reviewhub.workflow.actions.rosters import Actor, begin, conclude
from reviewhub.workflow.sharing_preview import Gain, gains, in_words


@transaction.atomic
def share(repository: Repository, *, actor: Actor, host: Repository) -> dict[Repository, list[Gain]]:
    """Make `repository` use the roster of `host`, to which its own is added. Returns who gained what."""
    for each in sorted([repository, host], key=lambda each: each.roster_id):  # One order, so no deadlock.
        each.roster = begin(each, actor)
    if repository.roster == host.roster:
        return {}
    gained = gains(repository, host)
    part(repository, actor=actor)
    merging.merge(repository.roster, into=host.roster)
    repository.roster = host.roster
    lines = [f"{repository} now shares the roster of {host}", *in_words(gained)]
    conclude(repository, actor, "\n".join(lines))
    return gained


@transaction.atomic
def part(repository: Repository, *, actor: Actor) -> None:
    """Give `repository` a copy of the roster that it shares. Everyone keeps their role in both."""
    shared = begin(repository, actor)
    others = list(shared.repositories.exclude(pk=repository.pk))
    if not others:
        return
    names = ", ".join(map(str, others))
    conclude(repository, actor, f"{repository} no longer shares a roster with {names}, and has a copy")
    copy = copying.copy(shared, name=repository.full_name)
    repository.roster = copy.roster
    repository.save(update_fields=["roster"])
    Roster.objects.filter(pk=shared.pk, name=repository.full_name).update(name=others[0].full_name)
    _point_rows_at(copy, repository)
    # Each side keeps only what its own standards declare, since nothing would keep the rest up to date.
    given_areas.adopt(shared, {}, giver=str(repository.pk))
    for other in others:
        given_areas.adopt(copy.roster, {}, giver=str(other.pk))


def _point_rows_at(copy: copying.Copy, repository: Repository) -> None:
    for original, area in copy.areas.items():
        for model in (PullArea, AreaCorrection):
            model.objects.filter(pull__repository=repository, area=original).update(area=area)
        IssueArea.objects.filter(issue__repository=repository, area=original).update(area=area)
    listened_to = SlackChannel.sigs.through.objects.filter(slackchannel__repository=repository)
    for original, sig in copy.sigs.items():
        listened_to.filter(sig=original).update(sig=sig)
        Escalation.objects.filter(question__repository=repository, sig=original).update(sig=sig)
