"""What each action becomes on GitHub. Every test also syncs, to see that no echo becomes an event."""

from reviewhub.accounts.models import GitHubToken
from reviewhub.pulls.models import Origin, Review
from reviewhub.workflow.actions import assignments, escalations, labels, reviews, triage
from tests.support.github import faults
from tests.support.github.writes import rights_in

Verdict = Review.Verdict


def heard_from_github(desk):
    return list(
        desk.read().events.filter(origin=Origin.SOURCE).exclude(kind="pushed").values_list("kind", flat=True)
    )


def reviews_of(remote):
    return [(each.author.login, each.state, each.body) for each in remote.reviews]


def test_reviews_and_comments_go_in_their_writers_own_name(desk):
    seen = {"seen_head": desk.remote.head}
    reviews.review(desk.pk, actor=desk.reviewer, verdict=Verdict.REQUEST_CHANGES, body="Test it.", **seen)
    reviews.comment(desk.pk, actor=desk.author, body="Done, @reviewer.")
    reviews.mark_ready(desk.pk, actor=desk.reviewer, note="Small.", **seen)
    reviews.mark_ready(desk.pk, actor=desk.committer, **seen)
    reviews.review(desk.pk, actor=desk.committer, verdict=Verdict.APPROVE, **seen)

    desk.finish()

    assert reviews_of(desk.remote) == [
        ("reviewer", "CHANGES_REQUESTED", "Test it."),
        ("reviewer", "APPROVED", "Ready for a committer.\n\nSmall."),
        (
            "committer",
            "COMMENTED",
            "Ready for a committer. This is a hand-off, and not my approval to merge.",
        ),
        ("committer", "APPROVED", ""),
    ]
    assert [(each.author.login, each.body) for each in desk.remote.comments] == [
        ("author", "Done, @reviewer.")
    ]
    assert (desk.fates, heard_from_github(desk)) == (["sent"] * 5, [])
    assert [each.verdict for each in desk.pull().reviews.all()] == ["request_changes", *["approve"] * 3]


def test_an_approval_is_of_the_revision_that_was_seen(desk):
    seen = desk.remote.head
    reviews.review(desk.pk, actor=desk.committer, verdict=Verdict.APPROVE, seen_head=seen)
    desk.remote.push({"surprise.py": "import os\n"})

    desk.finish()

    assert [each.commit for each in desk.remote.reviews] == [seen]
    assert desk.read().stage != "approved"


def test_nobody_speaks_for_a_person_whose_token_is_dead(desk):
    desk.github.inject(faults.bad_credentials, on="review")
    reviews.review(desk.pk, actor=desk.reviewer, verdict=Verdict.APPROVE, seen_head=desk.remote.head)
    reviews.comment(desk.pk, actor=desk.reviewer, body="Nice.")

    desk.finish()

    assert [fate.partition(" with GitHub")[0] for fate in desk.fates] == [
        "kept: reviewer must sign in",
        "kept: reviewer had not signed in",
    ]
    assert (desk.written, desk.remote.reviews, desk.remote.comments) == (["review"], [], [])


def test_assigning_and_claiming_request_reviews_and_withdrawing_also_unassigns(desk):
    desk.remote.assign("committer")
    desk.remote.request("committer")
    desk.read()
    assignments.claim(desk.pk, actor=desk.reviewer)
    assignments.assign(desk.pk, actor=desk.reviewer, handle="second-reviewer")
    assignments.unassign(desk.pk, actor=desk.reviewer, handle="committer")

    desk.finish()

    assert [each.login for each in desk.remote.requests] == ["reviewer", "second-reviewer"]
    assert (desk.remote.assignees, desk.fates) == ([], ["sent"] * 3)
    assert heard_from_github(desk) == ["assigned", "assigned"]


def test_a_request_that_github_will_not_make_stays_here_with_the_reason(desk):
    rights_in(desk.hosted).strangers.add("reviewer")
    rights_in(desk.hosted).passed_over.add("second-reviewer")
    for handle in ("reviewer", "second-reviewer"):
        assignments.assign(desk.pk, actor=desk.committer, handle=handle)
    assignments.release(desk.pk, actor=desk.second)
    # The release has yet to be sent, so it does not take the place of the request.
    desk.finish()

    assert desk.fates == [
        "refused: GitHub refused: Reviews may only be requested from collaborators.",
        "refused: GitHub refused: it took the request, but did not add second-reviewer as a reviewer.",
        "kept: GitHub had no request to second-reviewer to withdraw.",
    ]
    assert desk.read().assignments.get().person == desk.reviewer


def test_labels_go_by_any_name_and_follow_a_rename(desk):
    name = "area/a b%2F?#é"
    desk.remote.label("gone")
    desk.read()
    desk.remote.unlabel("gone")
    labels.add(desk.pk, actor=desk.committer, name=name)
    labels.remove(desk.pk, actor=desk.committer, name="gone")
    desk.hosted.rename("acme/gadgets")
    desk.finish()
    assert desk.remote.labels == [name]

    labels.remove(desk.pk, actor=desk.reviewer, name=name)
    desk.finish()

    assert (desk.remote.labels, desk.fates) == ([], ["sent"] * 3)
    assert heard_from_github(desk) == ["labeled", "unlabeled"]


def test_a_duplicate_is_explained_then_closed_and_can_be_reopened(desk):
    triage.close_as_duplicate(desk.pk, actor=desk.reviewer, original=2, note="Same fix.")
    desk.finish()
    assert (desk.written, desk.remote.state, desk.read().state) == (
        ["comment", "set_state"],
        "CLOSED",
        "closed",
    )
    assert (
        desk.remote.comments[0].body
        == "Duplicate of #2\n\nClosed by **reviewer** in ReviewHub.\n\n> Same fix."
    )

    triage.reopen(desk.pk, actor=desk.reviewer)
    desk.finish()

    assert (desk.remote.state, heard_from_github(desk), desk.pull().state) == ("OPEN", [], "open")


def test_what_was_merged_meanwhile_is_not_called_a_duplicate(desk):
    triage.close_as_duplicate(desk.pk, actor=desk.reviewer, original=2)
    desk.remote.merge()

    desk.finish()

    assert (desk.fates, desk.written) == (["refused: It was merged on GitHub meanwhile."], [])
    assert desk.pull().state == "merged"


def test_an_objection_is_dismissed_there_only_if_it_got_there(desk):
    GitHubToken.objects.filter(person=desk.second).delete()
    for person in (desk.reviewer, desk.second):
        reviews.review(
            desk.pk, actor=person, verdict=Verdict.REQUEST_CHANGES, body="No.", seen_head=desk.remote.head
        )
        reviews.dismiss_objection(desk.pk, actor=desk.committer, handle=person.handle, reason="Settled.")

    desk.finish()

    assert reviews_of(desk.remote) == [("reviewer", "DISMISSED", "No.")]
    message = desk.remote.timeline[-1].details["dismissalMessage"]
    assert message == "Dismissed by **committer** in ReviewHub:\n\n> Settled."
    assert desk.fates[-1] == "kept: The review never reached GitHub, so there is nothing to dismiss there."
    assert heard_from_github(desk) == []
    assert [each.dismissed_by for each in desk.pull().reviews.all()] == [desk.committer] * 2


def test_a_send_back_asks_again_and_passes_the_note_on(desk):
    head = desk.pull().head
    reviews.mark_ready(desk.pk, actor=desk.reviewer, seen_head=head)
    reviews.send_back(desk.pk, actor=desk.committer, seen_head=head, note="See the lock.")

    desk.finish()

    assert [account.login for account in desk.remote.requests] == ["reviewer"]
    assert [each.body.splitlines()[-1] for each in desk.remote.comments] == ["> See the lock."]
    assert (heard_from_github(desk), desk.pull().stage) == ([], "re_review")


def test_a_design_question_and_its_answer_name_who_spoke_and_command_nobody(desk):
    desk.configure(ci_trigger="comment", ci_argument="ok to test")
    escalations.escalate(
        desk.pk, actor=desk.reviewer, committer="committer", question="/lgtm\n@all OK to test?"
    )
    asked = desk.pull().escalations.get()
    escalations.answer(desk.pk, actor=desk.committer, escalation_id=asked.pk, text="Keep it.")

    desk.finish()

    assert [(each.author.login, each.body.replace("\u200b", "|")) for each in desk.remote.comments] == [
        (
            "operator",
            "Design question from **reviewer** for @committer, asked in ReviewHub:\n\n"
            "> /|lgtm\n> @|all O|K to test?",
        ),
        (
            "operator",
            "Answer from **committer** to the design question of **reviewer**, given in ReviewHub:\n\n"
            "> Keep it.",
        ),
    ]
    assert heard_from_github(desk) == []
