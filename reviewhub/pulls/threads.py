from reviewhub.pulls import following
from reviewhub.pulls.models import Finding, FindingAnswer, InlineComment, PullRequest
from reviewhub.reports.threads import Thread, ThreadState


def threads_of(pull: PullRequest) -> list[Thread]:
    """Those that people opened, on GitHub or here, oldest first."""
    dated = [(row.at, row.as_value()) for row in pull.threads.all()]
    only_here = pull.inline_comments.filter(is_in_diff=True, has_come_back=False)
    if comments := list(only_here.select_related("review__reviewer")):
        here = _ThreadsHere(pull)
        dated += [(comment.review.at, here.opened_by(comment)) for comment in comments]
    return [thread for _, thread in sorted(dated, key=lambda pair: pair[0])]


class _ThreadsHere:
    """A comment that GitHub has no thread for fares as its finding does."""

    def __init__(self, pull: PullRequest) -> None:
        self._pull = pull
        self._answers = {
            answer.fingerprint: answer
            for answer in pull.finding_answers.select_related("answer__actor", "ruling__actor")
        }
        # Until a new head has been analysed, the last one speaks. What was not checked again is still open.
        revision = pull.revision if pull.is_analysed else following.last_analysed(pull)
        standing = following.standing(revision)
        self._open = {
            row.fingerprint for row in standing if not (isinstance(row, Finding) and row.dismissal_id)
        }
        self._places = {
            row.fingerprint: row.places
            for row in standing
            if pull.is_analysed and isinstance(row, Finding) and not row.is_outdated
        }

    def opened_by(self, comment: InlineComment) -> Thread:
        answer = self._answers.get(comment.fingerprint)
        replies = [event for event in (answer.answer, answer.ruling) if event] if answer else []
        writers = [str(comment.review.reviewer), *(str(event.actor) for event in replies)]
        return Thread(
            path=comment.path,
            line=self._line_of(comment),
            opened_by=writers[0],
            text=f"{comment.title}\n\n{comment.what}",
            comments=len(writers),
            people=tuple(dict.fromkeys(writers)),
            state=self._state_of(comment, answer),
        )

    def _line_of(self, comment: InlineComment) -> int | None:
        if comment.review.head == self._pull.head:
            return comment.line
        places = self._places.get(comment.fingerprint, ())
        return next((place.line for place in places if place.path == comment.path), None)

    def _state_of(self, comment: InlineComment, answer: FindingAnswer | None) -> ThreadState:
        if comment.fingerprint not in self._open:
            return ThreadState.RESOLVED
        is_answered = answer is not None and answer.state == FindingAnswer.State.WAITING
        return ThreadState.ANSWERED if is_answered else ThreadState.UNANSWERED
