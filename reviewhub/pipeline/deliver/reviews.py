"""A review goes in one request, with the findings that were chosen for it as its comments."""

from collections.abc import Mapping

from reviewers.models import Role
from reviewhub.clients.github.errors import Unprocessable
from reviewhub.clients.github.writer import LineComment, Receipt
from reviewhub.pipeline.deliver import finding_wording, wording
from reviewhub.pipeline.deliver.steps import Line, PlanAgain, Step
from reviewhub.pipeline.sync import echoes
from reviewhub.pulls.models import Event, Review, Write


def steps_for(line: Line, event: Event, tried: Mapping[str, Write]) -> list[Step]:
    review, speaker, repository = event.review, event.actor, line.repository
    assert review
    assert speaker
    verdict, note = review.former_verdict or review.verdict, review.body
    if review.is_hand_off:
        # On GitHub a committer's approval would let it merge, which is just what they left to another.
        is_approval = repository.roster.role_of(speaker) == Role.REVIEWER
        verdict = Review.Verdict.APPROVE if is_approval else Review.Verdict.COMMENT
        note = wording.hand_off(note, is_approval=is_approval)
    chosen = list(review.inline_comments.all())
    body = finding_wording.body(note, chosen, repository)
    comments = [
        LineComment(each.path, each.line, each.end_line, finding_wording.comment(each, repository))
        for each in chosen
        if each.is_inline and each.line and each.end_line
    ]
    writer = line.writer_for(speaker)

    def send() -> Receipt:
        try:
            return writer.review(line.number, verdict=verdict, body=body, head=event.head, comments=comments)
        except Unprocessable as refusal:
            # One bad position fails the whole review, and GitHub does not say which, so all go in the body.
            # If that is refused too, the positions were not the trouble, and a retry has them again.
            review.inline_comments.update(is_refused=bool(comments))
            if comments:
                raise PlanAgain(str(refusal), said=refusal.said) from refusal
            raise

    # Each form is a write of its own, so that one which is in doubt is still looked for.
    name = "review without positions" if any(each.is_refused for each in chosen) else "review"
    return [Step(name, send, echoes.review_key(verdict, body), speaker)]
