"""The sample project's roster, from sample/reviewers.md and sample/team.yaml."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewers import identity
from reviewers.rule_of_thumb import Rule
from reviewhub.demo.cast import Part
from reviewhub.demo.scripts import SAMPLE, read_script
from reviewhub.pulls.models import Origin, Repository, Review
from reviewhub.workflow.actions import accounts, counting, nominations, profiles, roster_imports, sigs

# Scheduling questions go to these two, so that both parts see one.
SIG, SIG_MEMBERS = "Scheduling", (Part.COMMITTER, Part.REVIEWER)


def assemble(repository: Repository) -> None:
    page = roster_imports.read_page((SAMPLE / "reviewers.md").read_bytes(), role=None)
    roster_imports.import_page(repository, actor=Origin.COMMAND, page=page)
    admin = accounts.account_for(Part.COMMITTER, make_admin=True)
    script, members, today = read_script("team.yaml"), repository.roster.members, timezone.localdate()
    for handle, profile in script["profiles"].items():
        members.filter(person__handle=handle).update(**profile)
    for handle, days in script["days_away"].items():
        person = identity.for_handle(handle)
        profiles.add_absence(
            repository, actor=person, person=person, first_day=today, last_day=today + timedelta(days)
        )
    counting.set_rule(repository, actor=admin, rule=Rule(**script["rule_of_thumb"]))
    sigs.save(
        repository,
        actor=Origin.COMMAND,
        name=SIG,
        members=list(members.filter(person__handle__in=SIG_MEMBERS)),
    )


@transaction.atomic
def nominate(repository: Repository) -> None:
    """Call it once the merged pull requests have been read."""
    script = read_script("team.yaml")
    for number, bodies in script["reviews"].items():
        pull = repository.pulls.get(number=number)
        for handle, body in bodies.items():
            reviewer, verdict = identity.for_handle(handle), Review.Verdict.COMMENT
            pull.reviews.create(
                reviewer=reviewer, verdict=verdict, body=body, head=pull.head, at=pull.created_at
            )
    nomination = script["nomination"]
    committer = identity.for_handle(nomination["by"])
    nominations.nominate(repository, actor=committer, handle=nomination["handle"], case=nomination["case"])
