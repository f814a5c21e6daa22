"""The wording of notices about pull requests and issues."""

from collections.abc import Iterator, Sequence

from django.urls import reverse

from reviewers.models import Person
from reviewhub.analysis.wording import count, in_words, shorten, some
from reviewhub.clients.slack import Block, Line, Message, Span, Style
from reviewhub.pipeline.slack.links import LONGEST_TITLE, Links
from reviewhub.pulls.models import Event, PullRequest, SlackMessage, Task, Topic, Turn

Kind = SlackMessage.Kind

LONGEST_NOTE = 600
MOST_NOTE_LINES = 8
MOST_LISTED = 10
MOST_NAMED = 3

_SEARCHES = {
    Kind.READY: "stage:ready_for_committer",
    Kind.EXPEDITED: "is:expedited",
    Kind.QUESTION: "is:escalated",
}


def one(kind: Kind, event: Event, links: Links) -> Message:
    topic, note = topic_of(event), event.review.body if event.review else event.text
    heading = [Span(f"{kind.label}:", is_bold=True), Span(" "), links.to_topic(topic)]
    return Message(
        f"{kind.label}: {links.repository}{topic} {shorten(topic.title, LONGEST_TITLE)}",
        [
            Block(Style.SECTION, [heading, [Span(f"{_deed(kind, event)}.{_final_look(kind, event)}")]]),
            Block.of(Style.QUOTE, _opening_of(note)),
            Block.of(Style.FOOTNOTE, " · ".join([str(links.repository), *_facts(topic)])),
        ],
    )


def gathered(notices: Sequence[tuple[Kind, Event]], links: Links) -> Message:
    """A burst, as one message."""
    title = f"{count(len(notices), 'update')} in {links.repository}"
    blocks = [Block(Style.SECTION, [[Span(title, is_bold=True)]])]
    for kind, query in _SEARCHES.items():
        events = [event for each, event in notices if each == kind]
        if pulls := [event for event in events if event.pull]:
            blocks.append(_list(kind, pulls, kind.label, links.repository.get_absolute_url(), query, links))
        if issues := [event for event in events if event.issue]:
            path = reverse("issues", args=[links.repository.full_name])
            blocks.append(_list(kind, issues, f"{kind.label} on an issue", path, query, links))
    return Message(title, blocks)


def test(links: Links) -> Message:
    line = [
        Span("This is a test. ReviewHub can post here for "),
        links.to_search(str(links.repository)),
        Span("."),
    ]
    return Message(f"A test from ReviewHub, for {links.repository}", [Block(Style.SECTION, [line])])


def topic_of(event: Event) -> Topic:
    topic = event.pull or event.issue
    assert topic is not None
    return topic


def bullet(topic: Topic, remark: str, links: Links) -> Line:
    return [Span("• "), links.to_topic(topic), Span(f" · {remark}")]


def name_of(person: Person | None) -> str:
    return str(person) if person else "a deleted account"


def _list(kind: Kind, events: Sequence[Event], label: str, path: str, query: str, links: Links) -> Block:
    heading = Span(f"{label}: {len(events):,}", links.url(path, query), is_bold=True)
    lines = [bullet(topic_of(event), _deed(kind, event), links) for event in events[:MOST_LISTED]]
    more = [[Span(f"and {len(events) - len(lines):,} more")]] if len(events) > len(lines) else []
    return Block(Style.SECTION, [[heading], *lines, *more])


def _deed(kind: Kind, event: Event) -> str:
    actor = name_of(event.actor)
    if kind == Kind.READY:
        return f"Handed off by {actor}" if event.kind == Event.Kind.MARKED_READY else f"Approved by {actor}"
    if kind == Kind.EXPEDITED:
        return f"Flagged by {actor}, until {event.subject}"
    return f"Asked by {actor}, for {event.subject or name_of(event.person)}"


def _final_look(kind: Kind, event: Event) -> str:
    if kind != Kind.READY or event.pull_id is None:
        return ""
    turns = Turn.objects.filter(pull=event.pull_id, task=Task.FINAL_LOOK).exclude(person=None)
    names = [turn.who for turn in turns.select_related("person")]
    return f" It waits for {in_words(some(names, MOST_NAMED), 'or') or 'any committer'}."


def _facts(topic: Topic) -> Iterator[str]:
    """What is unknown is left out."""
    if not isinstance(topic, PullRequest):
        yield f"an issue by {name_of(topic.author)}"
        return
    yield f"by {name_of(topic.author)}"
    if topic.added is not None and topic.removed is not None:
        yield f"+{topic.added:,} \N{MINUS SIGN}{topic.removed:,}"
    if topic.ci:
        yield topic.get_ci_display()
    if topic.has_conflict:
        yield "has a conflict"
    if topic.blocking_findings:
        yield count(topic.blocking_findings, "open P0 or P1 finding")


def _opening_of(note: str) -> str:
    lines = [line for line in note.splitlines() if line.strip()]
    rest = "…" if len(lines) > MOST_NOTE_LINES else ""
    return shorten("\n".join(lines[:MOST_NOTE_LINES]) + rest, LONGEST_NOTE)
