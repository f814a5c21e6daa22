"""Plays a seeded mix of the actions that are sent, through a GitHub that may fail any request."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import partial

from reviewhub.pulls.models import Delivery, Review
from reviewhub.workflow.actions import assignments, escalations, labels, reviews, triage
from tests.support.github import faults
from tests.support.github.automation import automation_of
from tests.support.github.writing import Desk, is_write, too_late
from tests.support.jobs import end_pauses

ACTIONS_PER_PULL, BURST = 16, 20
TROUBLES = {
    "502": faults.bad_gateway,
    "time-out": faults.gateway_timeout,
    "no reply": faults.hang_up,
    "rate limit": faults.secondary_limit(403, retry_after=60),
}


class Script:
    """Picks what to do next from its own memory, so that the timing of writes cannot change its choices."""

    def __init__(self, desk, pull):
        self.desk, self.pull = desk, pull
        self.labels, self.asked, self.objectors = set(), set(), set()
        self.is_closed = self.has_question = self.has_run_ci = False

    def act(self, dice, text):
        desk = self.desk
        person, label = dice.choice([desk.reviewer, desk.second]), dice.choice(["bug", "area/docs"])
        choices = [
            partial(reviews.comment, self.pull.pk, actor=desk.author, body=text),
            partial(self._review, person, dice.choice(["approve", "request_changes", "comment"]), text),
            partial(self._hand_off, dice.choice([person, desk.committer]), text),
            partial(self._ask_or_withdraw, person),
            partial(self._label_or_unlabel, label),
            partial(self._question_or_answer, text),
            partial(self._close, text),
            *([] if self.has_run_ci else [self._start_ci]),
            *([partial(self._dismiss, text)] * 2 if self.objectors else []),
        ]
        (self._reopen if self.is_closed else dice.choice(choices))()

    def _review(self, person, verdict, text):
        reviews.review(
            self.pull.pk, actor=person, verdict=Review.Verdict(verdict), body=text, seen_head=self.pull.head
        )
        self.asked.discard(person.handle)
        if verdict != "comment":
            (self.objectors.add if verdict == "request_changes" else self.objectors.discard)(person.handle)

    def _hand_off(self, person, text):
        reviews.mark_ready(self.pull.pk, actor=person, note=text, seen_head=self.pull.head)
        self.asked.discard(person.handle)
        self.objectors.discard(person.handle)

    def _dismiss(self, text):
        self.objectors.remove(handle := min(self.objectors))
        reviews.dismiss_objection(self.pull.pk, actor=self.desk.committer, handle=handle, reason=text)

    def _ask_or_withdraw(self, person):
        action = assignments.unassign if person.handle in self.asked else assignments.assign
        action(self.pull.pk, actor=self.desk.committer, handle=person.handle)
        self.asked ^= {person.handle}

    def _label_or_unlabel(self, name):
        (labels.remove if name in self.labels else labels.add)(
            self.pull.pk, actor=self.desk.committer, name=name
        )
        self.labels ^= {name}

    def _question_or_answer(self, text):
        if self.has_question:
            asked = self.pull.escalations.get(outcome=None)
            escalations.answer(self.pull.pk, actor=self.desk.committer, escalation_id=asked.pk, text=text)
        else:
            escalations.escalate(self.pull.pk, actor=self.desk.reviewer, committer="committer", question=text)
        self.has_question = not self.has_question

    def _start_ci(self):
        triage.start_ci(self.pull.pk, actor=self.desk.reviewer, seen_head=self.pull.head)
        self.has_run_ci = True

    def _close(self, text):
        for handle in sorted(self.asked)[:1]:  # a reopening ends requests here, so they go first
            assignments.unassign(self.pull.pk, actor=self.desk.committer, handle=handle)
            self.asked.remove(handle)
            return
        triage.close_as_duplicate(
            self.pull.pk, actor=self.desk.reviewer, original=self.desk.others[-1].number, note=text
        )
        self.is_closed = True

    def _reopen(self):
        triage.reopen(self.pull.pk, actor=self.desk.reviewer)
        self.is_closed = False


@dataclass
class Outcome:
    end: dict  # The state on both sides, and the writes that GitHub made.
    fates: Counter
    kinds: set
    struck: Counter  # Each trouble, and whether it came after a write was made.
    requests: int


def play(github, name, *, actions, chance, seed):
    pulls = actions // ACTIONS_PER_PULL
    desk = Desk(github, name, pulls=pulls + 1)
    desk.configure(ci_trigger="dispatch", ci_argument="ci.yml", ci_input="number")
    scripts = [Script(desk, desk.pull(number + 1)) for number in range(pulls)]
    dice, weather, made, struck = random.Random(seed), random.Random(seed + 1), Counter(), Counter()

    def count(request, usual):
        made[request.name] += is_write(request)
        return usual()

    def trouble(request, usual):
        if weather.random() >= chance:
            return usual()
        kind, is_late = weather.choice(sorted(TROUBLES)), weather.random() < 0.5
        struck[kind, is_late and is_write(request)] += 1
        return (too_late(TROUBLES[kind]) if is_late else TROUBLES[kind])(request, usual)

    github.inject(count)
    github.inject(trouble)
    for number in range(1, actions + 1):
        dice.choice(scripts).act(dice, f"Remark {number}.")
        if number % BURST == 0:
            desk.finish()
        elif number % 3 == 0:
            desk.wait(seconds=10)  # so that people act while earlier writes are in doubt
    desk.finish()
    requests, sent = len(github.requests), Delivery.objects.filter(pull__repository=desk.repository)
    github.recover()
    end_pauses()
    desk.read()
    end = {"there": _there(desk), "here": _here(desk), "writes": +made}
    return Outcome(
        end, Counter(desk.fates), set(sent.values_list("event__kind", flat=True)), struck, requests
    )


def _there(desk):
    state = {}
    for number, pull in desk.hosted.pulls.items():
        state[number] = {
            "facts": (pull.state, pull.labels, [each.login for each in pull.requests]),
            "reviews": [
                (each.author.login, each.state, each.body, each.commit == pull.head) for each in pull.reviews
            ],
            "comments": [(each.author.login, each.body) for each in pull.comments],
            "timeline": [item.kind for item in pull.timeline],
            "runs": sum(run.inputs == {"number": str(number)} for run in automation_of(desk.hosted).runs),
        }
    return state


def _here(desk):
    return {
        pull.number: {
            "facts": (pull.state, pull.stage, list(pull.labels.values_list("name"))),
            "turns": list(pull.turns.values_list("person", "pool", "task")),
            "assignments": sorted(pull.assignments.values_list("person", "kind", "origin")),
            "reviews": list(pull.reviews.values_list("reviewer", "verdict", "body")),
            "events": list(pull.events.values_list("kind", "origin", "actor", "subject", "text")),
        }
        for pull in desk.repository.pulls.all()
    }
