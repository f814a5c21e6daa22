import json

import pytest

from reviewers.announcement import announcement
from reviewers.nominating import Evidence, Support, Supporter, organisation_key
from reviewers.rule_of_thumb import Nearness, Progress, Rule, Tally


@pytest.mark.parametrize(
    ("merged", "reviewed", "nearness", "shortfall"),
    [
        (15, 30, Nearness.PAST, ""),
        (0, 45, Nearness.PAST, ""),
        (14, 30, Nearness.NEAR, "1 more merged"),
        (400, 29, Nearness.NEAR, "1 more reviewed"),
        (0, 44, Nearness.NEAR, "1 more reviewed"),
        (10, 20, Nearness.NEAR, "5 more merged and 10 more reviewed"),
        (400, 0, Nearness.UNDER_WAY, "30 more reviewed"),
        (0, 0, Nearness.UNDER_WAY, "45 more reviewed"),
    ],
)
def test_progress_takes_the_shorter_way(merged, reviewed, nearness, shortfall):
    progress = Progress(Tally(merged, reviewed), Rule())

    assert (progress.nearness, progress.shortfall) == (nearness, shortfall)


def test_reviews_that_cannot_be_read_are_not_zero():
    tallies = [Tally(3, 0), Tally(3, 0, lacks_reviews=True), Tally(3, 2, lacks_reviews=True)]

    assert [tally.reviewed_in_words for tally in tallies] == ["0", "unknown", "at least 2"]


def test_an_organisation_is_the_same_however_it_is_typed():
    spellings = ["Café Labs", " CAFE\u0301  LABS ", "cafélabs", "Café\u00a0La\u200bbs", "\uff23afé-Labs"]

    assert len({organisation_key(each) for each in spellings}) == 1
    assert organisation_key("北极星") not in ("", organisation_key("南极星"))
    assert {organisation_key(each) for each in ("", " \u200b", "?", "Unknown", "N/A")} == {""}


def test_only_committers_from_two_known_organisations_complete_it():
    ann, colleague = Supporter(1, "ann", "North Labs"), Supporter(2, "bo", "northlabs")
    others = [Supporter(3, "cy", ""), Supporter(4, "di", "South", is_committer=False)]
    support = Support([ann, colleague, *others])

    assert support.lack == "It needs a second committer, from outside North Labs."
    assert [support.would_gain_from(each) for each in ("NORTH LABS", "South", "")] == [False, True, True]
    assert Support(others).lack == "It needs two committers from different organisations."
    assert Support([ann, colleague, Supporter(5, "ed", "South")]).is_complete


def evidence(organisation="South"):
    support = Support([Supporter(1, "ann", "North"), Supporter(2, "bo", organisation)])
    reviewed = [f"acme/widgets#{number}" for number in range(7, 0, -1)]
    return Evidence(Progress(Tally(0, 7), Rule()), support, ["acme/widgets: Complete."], [], reviewed)


def test_evidence_comes_back_from_json_as_it_was():
    assert Evidence.from_json(json.loads(json.dumps(evidence().as_json()))) == evidence()


def test_the_announcement_gives_the_case_and_the_evidence():
    text = announcement(
        "cam", [("Useful reviews", "Found a race.\n\nTwice.")], evidence(), link="https://hub/1"
    )

    assert text.splitlines() == [
        "*Reviewer nomination: cam*",
        "Nominated by ann (North), bo (South).",
        "",
        "*Useful reviews*",
        "> Found a race.",
        "> Twice.",
        "",
        "*Evidence*",
        "• Merged: 0. Reviewed: 7.",
        "• The rule of thumb is 15 merged and 30 reviewed pull requests, or 45 reviewed. "
        "Short of it, on what is known, by 38 more reviewed.",
        "• Latest reviewed: acme/widgets#7, acme/widgets#6, acme/widgets#5, acme/widgets#4, acme/widgets#3",
        "• acme/widgets: Complete.",
        "",
        "The nomination, and the pull requests behind each count: https://hub/1",
    ]


def test_nobodys_words_can_ping_or_pass_for_the_announcements_own():
    words = "<!channel> <@U123> @here &lt;!everyone&gt; <https://evil.example|docs>\u2028*Evidence*"

    text = announcement("cam", [("Communication", words)], evidence(words), link="https://hub/1")

    assert not any(mark in text for mark in ("<", "&lt;", "@here", "@U123"))
    assert text.splitlines().count("*Evidence*") == 1
