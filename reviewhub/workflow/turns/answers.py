"""The ways in which an author gives the turn back."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from reviewhub.pulls.models import Event
from reviewhub.workflow.turns import markers
from reviewhub.workflow.turns.moments import Moment, earliest
from reviewhub.workflow.turns.timeline import Timeline

Kind = Event.Kind
Deeds = list[tuple[int | None, Moment]]

_OTHER_ANSWERS = {
    Kind.ASSIGNED: "The author asked for another review",
    Kind.HANDED_OVER: "The author handed it back",
}


class Answers:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, facts = timeline, timeline.facts
        self._pushers = {facts.author, facts.sponsor, None}
        self._speakers = self._pushers - {None, *facts.bots}

    def first(self, asker: int | None, asked_at: datetime, head: str = "") -> Moment | None:
        timeline = self.timeline
        if timeline.facts.author is None:
            return None

        def since_the_ask(deeds: Deeds) -> Iterator[Moment]:
            return (moment for by, moment in deeds if moment.at > asked_at and (by is None or by != asker))

        reply = earliest(*since_the_ask(self._replies))
        changes = timeline.changing_pushes(head or timeline.head_at(asked_at), after=asked_at)
        push = next((Moment.of(each) for each in changes if each.actor in self._pushers), None)
        if push:
            what = "The author replied and pushed" if reply else "The author pushed, with no reply"
        else:
            what = "The author replied; the code is unchanged"
        answer = earliest(reply, push if timeline.conventions.pushes_answer else None)
        return earliest(answer and replace(answer, what=what), *since_the_ask(self._others))

    @cached_property
    def _replies(self) -> Deeds:
        comments = (e for e in self.timeline.of_kind(Kind.COMMENTED) if e.actor in self._speakers)
        return [
            *(
                (event.actor, Moment.of(event))
                for event in comments
                if not markers.is_only_commands(event.text)
            ),
            *((r.person, Moment.of(r)) for r in self.timeline.reviews if r.person in self._speakers),
        ]

    @cached_property
    def _others(self) -> Deeds:
        timeline = self.timeline
        events = (e for e in timeline.of_kind(*_OTHER_ANSWERS) if not timeline.is_for_author(e))
        ends = (draft.end for draft in timeline.drafts if draft.end)
        return [
            *((e.actor, Moment.of(e, _OTHER_ANSWERS[e.kind])) for e in events if e.actor in self._speakers),
            *((None, replace(end, what="The author marked it ready for review")) for end in ends),
        ]
