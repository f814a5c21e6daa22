from dataclasses import dataclass

from reviewhub.pulls.models import Escalation, Topic
from reviewhub.pulls.seldom import seldom_any
from reviewhub.workflow.policy import Policy


@dataclass(frozen=True)
class QuestionView:
    escalation: Escalation
    why_not_answer: str | None
    why_not_withdraw: str | None


def open_questions(topic: Topic, policy: Policy) -> list[QuestionView]:
    asked = topic.escalations.open().select_related("question__actor", "committer", "sig")
    return [
        QuestionView(
            each, policy.why_not_answer_question(topic, each), policy.why_not_withdraw_question(topic, each)
        )
        for each in (seldom_any(asked.prefetch_related("sig__members")) if topic.is_open else ())
    ]
