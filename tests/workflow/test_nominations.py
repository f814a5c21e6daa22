import pytest

from reviewers import identity
from reviewers.models import Nomination, Person, Role
from reviewers.rule_of_thumb import Rule, Tally
from reviewhub.workflow.actions import counting
from reviewhub.workflow.actions.accounts import account_for
from reviewhub.workflow.actions.nominations import confirm, support, take_back, withdraw
from reviewhub.workflow.candidates import Candidacy, nominations_awaiting
from reviewhub.workflow.refusals import Invalid, Missing, NotAllowed
from tests.support.nominating import CASE, REMARK, change_member, nominate, pull, repository_with_committers
from tests.support.stored import person


@pytest.fixture
def repository(db):
    return repository_with_committers()


def act(action, nomination, by, **details):
    action(nomination.roster.repositories.get(), nomination.pk, actor=person(by), **details)


def history(nomination):
    return [f"{step.actor} {step.kind}" for step in nomination.steps.all()]


def awaited(*handles):
    return [sum(nominations_awaiting(person(handle)).values()) for handle in handles]


def test_two_organisations_make_a_reviewer_however_often_they_click(repository):
    pull(repository, 1, reviews=[("cam", REMARK)])
    logged = repository.events.count()
    nomination = nominate(repository)
    assert nominate(repository, "@CAM") == nomination
    assert awaited("ann", "abe", "sue", "una", "reviewer") == [0, 0, 1, 1, 0]

    act(support, nomination, "ann")
    act(support, nomination, "abe")
    with pytest.raises(Invalid, match="from outside North Labs"):
        act(confirm, nomination, "ann")
    act(support, nomination, "sue")
    act(support, nomination, "sue")
    assert (repository.events.count(), awaited("una")) == (logged, [0])

    act(confirm, nomination, "sue")
    act(confirm, nomination, "ann")

    assert repository.roster.role_of(person("cam")) == Role.REVIEWER
    assert history(nomination) == ["ann nominated", "abe supported", "sue supported", "sue confirmed"]
    assert [(str(e.actor), str(e.person), e.text) for e in repository.events.all()[logged:]] == [
        ("sue", "cam", "Role: none → reviewer")
    ]
    for action in (support, take_back, withdraw):
        with pytest.raises(Invalid, match="has been confirmed"):
            act(action, nomination, "ann")

    pull(repository, 2, reviews=[("cam", REMARK)])
    change_member("sue", organisation="West")
    counting.set_rule(repository, actor=account_for("admin", make_admin=True), rule=Rule(1, 1, 1))
    kept = Candidacy(repository.roster).evidence_for(Nomination.objects.get())
    assert (kept.progress.tally, kept.progress.rule, kept.reviewed) == (
        Tally(0, 1),
        Rule(),
        ["acme/widgets#1"],
    )
    assert kept.support.counted[-1].organisation == "South"


def test_support_is_judged_when_it_is_confirmed(repository):
    nomination = nominate(repository, "retired")
    act(support, nomination, "sue")

    for facts in ({"role": Role.EMERITUS}, {"organisation": "NORTH  LABS"}, {"organisation": ""}):
        change_member("sue", **facts)
        with pytest.raises(Invalid, match="second committer"):
            act(confirm, nomination, "ann")
        change_member("sue", role=Role.COMMITTER, organisation="South")
    act(take_back, nomination, "sue")
    act(take_back, nomination, "sue")
    with pytest.raises(Invalid, match="second committer"):
        act(confirm, nomination, "ann")
    act(support, nomination, "sue")
    act(confirm, nomination, "ann")

    assert history(nomination).count("sue took_back") == 1
    assert repository.events.last().text == "Role: emeritus → reviewer"


def test_someone_who_became_a_committer_meanwhile_is_not_demoted(repository):
    nomination = nominate(repository, "retired")
    act(support, nomination, "sue")
    change_member("retired", role=Role.COMMITTER)

    with pytest.raises(Invalid, match="a committer already"):
        act(confirm, nomination, "ann")

    assert repository.roster.role_of(person("retired")) == Role.COMMITTER


def test_an_unknown_organisation_is_filled_in_first_and_a_known_one_stays(repository):
    nomination = nominate(repository, organisation="Elsewhere")

    for given in ("", " n/a "):
        with pytest.raises(Invalid, match="your organisation first"):
            act(support, nomination, "una", organisation=given)
    with pytest.raises(Invalid, match="your organisation first"):
        nominate(repository, "dee", by="una")
    act(support, nomination, "una", organisation=" East\n Works ")

    assert [step.organisation for step in nomination.steps.all()] == ["North Labs", "East Works"]
    assert person("una").memberships.get().organisation == "East Works"


def test_what_cannot_be_nominated_leaves_nothing_behind(repository, settings):
    settings.MACHINE_USERS = {"ci-account"}
    nominate(repository)
    refusals = [
        ("reviewer", CASE, "a reviewer already"),
        ("ann", CASE, "a committer already"),
        ("Copilot", CASE, "is a bot"),
        ("ci-account", CASE, "is a bot"),
        ("Dee Plain", CASE, "not a GitHub handle"),
        ("cam", CASE, "an open nomination already"),
        ("dee", CASE | {"judgment": " "}, "under “Engineering judgment”"),
        ("dee", CASE | {"judgment": "x" * 2_001}, "the most is 2,000"),
        ("dee", CASE | {"judgment": "a\0"}, "cannot be stored"),
    ]

    for handle, case, reason in refusals:
        with pytest.raises(Invalid, match=reason):
            nominate(repository, handle, by="sue", case=case)

    assert Nomination.objects.count() == 1
    assert not Person.objects.with_handle("dee").exists()


def test_only_this_rosters_committers_act(repository):
    nomination, other = nominate(repository), repository_with_committers("other/thing")
    account_for("admin", make_admin=True)

    for handle in ("admin", "reviewer", "retired", "cam"):
        with pytest.raises(NotAllowed):
            nominate(repository, "dee", by=handle)
        for action in (support, take_back, withdraw, confirm):
            with pytest.raises(NotAllowed):
                act(action, nomination, handle)
    with pytest.raises(Missing):
        withdraw(other, nomination.pk, actor=person("ann"))


def test_a_withdrawn_nomination_stays_so_and_a_new_one_starts_without_its_support(repository):
    first = nominate(repository)
    act(support, first, "sue")
    act(withdraw, first, "abe", note="Not yet.")
    act(withdraw, first, "abe")
    second = nominate(repository)

    with pytest.raises(Invalid, match="has been withdrawn"):
        act(confirm, first, "ann")
    with pytest.raises(Invalid, match="second committer"):
        act(confirm, second, "ann")
    assert history(first)[2:] == ["abe withdrew"]


def test_merging_people_loses_no_case_and_makes_two_supporters_one(repository):
    nomination = nominate(repository, "cam-old")
    act(support, nomination, "sue")
    nominate(repository)

    identity.merge(person("cam-old"), into=person("cam"))
    identity.merge(person("sue"), into=person("ann"))

    assert person("cam").nominations.open().count() == 2
    with pytest.raises(Invalid, match="second committer"):
        act(confirm, nomination, "ann")
