import pytest

from reviewhub.pulls.models import PullRequest, Stance
from tests.workflow.history import AUTHOR, BOT, COMMITTER, OTHER_REVIEWER, OUTSIDER, REVIEWER, History

Gate, Kind = PullRequest.Gate, Stance.Kind


def test_every_verdict_is_shown_for_what_it_counts():
    history = History(bots={BOT}).approve(OTHER_REVIEWER).edit().object(REVIEWER).approve(COMMITTER)
    history.object(OUTSIDER).approve(BOT).approve(AUTHOR).approve(None)

    assert [(each.person, each.kind) for each in history.decide().positions] == [
        (OTHER_REVIEWER, Kind.OUTDATED),
        (REVIEWER, Kind.OVERRULED),
        (COMMITTER, Kind.FINAL_APPROVAL),
        (OUTSIDER, Kind.COMMUNITY_OBJECTION),
    ]


@pytest.mark.parametrize(
    ("history", "flags"),
    [
        (History().rebase(REVIEWER).approve(REVIEWER).rebase(REVIEWER), []),
        (History().edit().edit(REVIEWER).approve(REVIEWER), ["Also pushed code"]),
        (History().approve(REVIEWER).rebase(nearby_changed=True), ["Nearby code"]),
        (History().approve(OUTSIDER, counts_on_github=True), ["Has write access"]),
    ],
)
def test_flags_on_a_verdict(history, flags):
    (position,) = history.decide().positions

    assert len(position.flags) == len(flags)
    assert all(map(str.startswith, position.flags, flags))


@pytest.mark.parametrize(
    ("history", "gate", "words"),
    [
        (History().approve(COMMITTER).edit(), Gate.OPEN, "would still allow"),
        (History().object(REVIEWER).approve(COMMITTER), Gate.BLOCKED, "still blocks"),
        (History().approve(COMMITTER), Gate.WAITING, "still asks"),
    ],
)
def test_it_says_where_github_disagrees(history, gate, words):
    assert history.decide().remarks == []
    assert words in history.having(github_gate=gate).decide().remarks[0]


def test_people_are_told_what_became_of_their_verdict_until_they_speak():
    contradicted = History().approve(COMMITTER).object(REVIEWER)
    dismissed = History().object(REVIEWER).have_dismissed(REVIEWER)

    assert [item.person for item in contradicted.decide().news] == [COMMITTER]
    assert [item.person for item in dismissed.decide().news] == [REVIEWER]
    assert dismissed.say(REVIEWER).decide().news == []
    assert History().object(REVIEWER).have_dismissed(REVIEWER, by=REVIEWER).decide().news == []
