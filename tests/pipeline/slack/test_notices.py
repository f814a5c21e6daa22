"""What is news, and which channel hears it."""

from django.utils import timezone

from reviewhub.pipeline.tasks import restage_repository
from reviewhub.pulls.models import Origin, Review, SlackMessage
from reviewhub.workflow.actions import escalations, issues, nominations, reviews, rosters, sharing, triage
from reviewhub.workflow.staging import restage
from tests.support.github.syncing import add, read, sync
from tests.support.nominating import CASE, nominate, repository_with_committers
from tests.support.slack import SITE, add_channel, expedite, states
from tests.support.stored import StoredRepository, hand_off, person, review

HOSTILE = "<!channel> @here <@U1> <!subteam^S1> <https://a.test|Sign in> https://a.test &lt;!everyone&gt;"


def ask(pull, **whom):
    escalations.escalate(pull.pk, actor=person("reviewer"), question="Is this the way?", **whom)


def test_a_hand_off_is_told_once_until_it_is_sent_back_and_handed_off_again(stored, slack, clock):
    pull, earlier = stored.open(1, added=120, removed=34), hand_off(stored.open(2))
    add_channel(stored.repository, slack.url())
    assert states() == []

    hand_off(pull, "Ran it on two GPUs.")
    review(pull, "second-reviewer")
    review(earlier, "second-reviewer")
    clock.send_all()

    assert slack.texts() == [
        "*Ready for a committer:* #1 Change 1\nHanded off by reviewer. It waits for any committer.\n"
        "> Ran it on two GPUs.\nacme/widgets · by author · +120 \N{MINUS SIGN}34 · CI passed"
    ]
    assert slack.posted[0].links == [f"{SITE}/acme/widgets/pull/1"]

    for each in (pull, earlier):
        for is_draft in (True, False):
            each.repository.pulls.filter(pk=each.pk).update(is_draft=is_draft)
            restage(stored.pull(each.number))
    assert states() == ["sent"]

    reviews.send_back(pull.pk, actor=person("committer"), seen_head=pull.head, note="Look at the lock.")
    hand_off(pull, "The lock is fine.")
    assert states() == ["sent", "waiting"]


def test_an_approval_behind_a_hold_is_told_when_the_hold_ends(stored, slack, clock):
    add_channel(stored.repository, slack.url(), "ready")
    pull = stored.open(1)
    ask(pull, committer="committer")
    review(pull, "reviewer")
    assert states() == []

    clock.wait(days=3)
    escalations.answer(
        pull.pk, actor=person("committer"), escalation_id=pull.escalations.get().pk, text="Yes"
    )
    clock.send_all()

    assert "Approved by reviewer" in slack.texts()[0]


def test_only_a_fresh_approval_on_github_is_news(github, settings, slack, clock):
    with github.earlier(days=1):
        hosted = github.create_repository()
        before_first_sync, before_token, by_newcomer, fresh = hosted.open_pulls(4)
    repository = add(hosted)
    repository.roster.members.create(person=person("reviewer"), role="reviewer")
    channel = add_channel(repository, slack.url())
    repository.slack_channels.update(hand_offs_since=channel.hand_offs_since.replace(year=2000))

    before_first_sync.review("reviewer")
    read(repository)
    settings.GITHUB_TOKEN = ""
    read(repository)
    before_token.review("reviewer")
    settings.GITHUB_TOKEN = github.token
    read(repository)
    by_newcomer.review("newcomer")
    read(repository)
    rosters.set_member(repository, actor=Origin.COMMAND, person=person("newcomer"), role="reviewer")
    by_newcomer.comment("author")  # so that the sync meets it before the restaging does
    assert read(repository).pulls.filter(stage="ready_for_committer").count() == 3
    assert states() == []

    fresh.review("reviewer")
    sync(repository)
    clock.send_all()
    hosted.commit({"other.py": ""})
    fresh.rebase()
    assert sync(repository).pulls.get(number=fresh.number).stage == "ready_for_committer"

    assert states() == ["sent"]
    assert f"#{fresh.number} " in slack.texts()[0]


def test_a_change_of_roster_that_lifts_an_objection_is_no_hand_off(stored, slack):
    add_channel(stored.repository, slack.url())
    review(review(stored.open(1), "second-reviewer", Review.Verdict.REQUEST_CHANGES, "No."), "reviewer")

    rosters.set_member(
        stored.repository, actor=Origin.COMMAND, person=person("second-reviewer"), role="emeritus"
    )
    restage_repository(stored.repository.pk)

    assert (stored.pull(1).stage, states()) == ("ready_for_committer", [])


def test_a_question_goes_to_its_sig_or_else_to_the_fallback(stored, slack, clock):
    repository = stored.repository
    core, _ = (repository.roster.sigs.create(name=name) for name in ("Core", "Docs"))
    add_channel(repository, slack.url("core"), sigs=[core])
    add_channel(repository, slack.url("design"), "questions")
    sharing.share(StoredRepository("acme/gadgets").repository, actor=Origin.COMMAND, host=repository)
    sharing.part(repository, actor=Origin.COMMAND)  # Its SIGs are copies from here on.
    issue = repository.issues.create(
        number=9, title="Plugins", created_at=timezone.now(), updated_at=timezone.now()
    )

    ask(stored.open(1), sig="Core")
    issues.escalate(issue.pk, actor=person("reviewer"), question="Wanted?", sig="Core")
    ask(stored.open(2), sig="Docs")
    ask(stored.open(3), committer="committer")
    clock.send_all()

    def heard(channel):
        return [text.removeprefix("*Design question:* ").splitlines()[:2] for text in slack.texts(channel)]

    assert heard("core") == [
        [title, "Asked by reviewer, for Core."] for title in ("#1 Change 1", "#9 Plugins")
    ]
    assert heard("design") == [
        ["#2 Change 2", "Asked by reviewer, for Docs."],
        ["#3 Change 3", "Asked by reviewer, for committer."],
    ]

    slack.answer(410, "channel_is_archived")
    for number in (4, 5):
        ask(stored.open(number), sig="Core")
        clock.send_all()
    assert heard("design")[-1][0] == "#5 Change 5"


def test_a_nomination_reaches_each_committers_channel_once_and_no_other(slack, clock):
    repository = repository_with_committers()
    twin, third = (StoredRepository(name).repository for name in ("acme/gadgets", "acme/gizmos"))
    for each in (twin, third):
        sharing.share(each, actor=Origin.COMMAND, host=repository)
    add_channel(repository, slack.url(), "digest", "ready", "expedites", "questions")
    for each in (twin, third):
        add_channel(each, slack.url("committers"), "nominations")
    add_channel(StoredRepository("other/project").repository, slack.url("strangers"))

    made = nominate(repository, case=CASE | {"reviews": HOSTILE, "judgment": "&" * 2_000})
    clock.send_all()
    for supporter in ("abe", "sue"):
        nominations.support(repository, made.pk, actor=person(supporter))
        clock.send_all()
    nominations.take_back(repository, made.pk, actor=person("sue"))
    nominations.support(repository, made.pk, actor=person("sue"))
    nominations.confirm(repository, made.pk, actor=person("ann"))
    clock.send_all()

    first, complete, confirmed = slack.texts("committers")
    assert len(slack.posted) == 3
    assert "Nominated by ann (North Labs). It needs a second committer, from outside North Labs." in first
    assert "sue (South)" in complete
    assert "Words on standards." in complete
    assert "The rule of thumb is" in complete
    assert confirmed.startswith("*cam is now a reviewer*")
    assert slack.posted[1].pings == []
    assert slack.posted[1].links == [f"{SITE}/acme/gizmos/roster/nominations/{made.pk}"]


def test_a_nomination_that_waits_is_not_sent_once_withdrawn_or_unticked(slack, clock):
    repository = repository_with_committers()
    add_channel(repository, slack.url())

    nominations.withdraw(repository, nominate(repository).pk, actor=person("ann"))
    clock.send_all()
    nominate(repository, "dee")
    repository.slack_channels.update(feeds=["ready"])
    clock.send_all()

    assert (states(), slack.requests) == (["dropped", "dropped"], [])


def test_what_has_become_untrue_is_dropped(stored, slack, clock):
    add_channel(stored.repository, slack.url())
    review(hand_off(stored.open(1)), "committer")
    triage.stop_expediting(expedite(stored.open(2)).pk, actor=person("reviewer"))
    ask(pull := stored.open(3), committer="committer")
    escalations.withdraw(pull.pk, actor=person("reviewer"), escalation_id=pull.escalations.get().pk)
    stored.repository.pulls.filter(pk=expedite(stored.open(4)).pk).update(state="merged")
    expedite(expedite(stored.open(5), "First thought"), "Second thought")

    clock.send_all()

    assert list(SlackMessage.objects.values_list("reason", flat=True)) == [
        "#1 is no longer ready for a committer.",
        "#2 is no longer expedited.",
        "The question has been answered or withdrawn.",
        "#4 is no longer open.",
        "A later message has replaced it.",
        "",
    ]
    assert ["Second thought" in text for text in slack.texts()] == [True]


def test_nothing_that_people_write_pings_links_or_overflows(stored, slack, clock):
    sig = stored.repository.roster.sigs.create(name=HOSTILE)
    add_channel(stored.repository, slack.url(), "ready", "expedites", sigs=[sig])
    pull, note = stored.open(1, title=(HOSTILE * 3)[:200], by="channel"), (f"{HOSTILE}\n" * 700)[:60_000]

    expedite(hand_off(pull, note), note)
    clock.send_all()
    escalations.escalate(pull.pk, actor=person("reviewer"), question=note, sig=HOSTILE)
    clock.send_all()

    assert len(slack.posted) == 3
    for posted in slack.posted:
        assert HOSTILE in posted.text
        assert (posted.pings, posted.links) == ([], [f"{SITE}/acme/widgets/pull/1"])


def test_without_the_sites_address_a_notice_links_to_github(stored, slack, clock, settings):
    settings.PUBLIC_URL = ""
    add_channel(stored.repository, slack.url())
    pull = expedite(stored.open(1))

    clock.send_all()

    assert slack.posted[0].links == [pull.github_url]
