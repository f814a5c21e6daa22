"""The daily digest. Each count is that of the search it links to."""

from collections.abc import Callable, Iterator
from datetime import tzinfo

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils import timezone

from reviewhub.analysis.wording import count
from reviewhub.clients.slack import Block, Line, Message, Span, Style
from reviewhub.insights import promises
from reviewhub.pipeline.slack.links import Links
from reviewhub.pipeline.slack.notices import bullet, name_of
from reviewhub.pulls import queue
from reviewhub.pulls.issue_search import IssueSearch
from reviewhub.pulls.models import PullRequest, Stage, SyncState
from reviewhub.pulls.models.pull_requests import PullRequestQuerySet
from reviewhub.pulls.promises import TO_RESCUE
from reviewhub.pulls.search import Search

MOST_LISTED = 5

READY = "stage:ready_for_committer is:waiting"
UNREVIEWED = "stage:needs_reviewer is:waiting"
EXPEDITED = "is:expedited"
UNTRIAGED = "is:needs_triage"


def today(links: Links, zone: tzinfo) -> Message:
    repository, day = links.repository, timezone.localdate(timezone=zone)
    stages = queue.count_by(repository.pulls.open(), "stage")
    total = count(sum(stages.values()), "open pull request") if stages else "No open pull requests"
    by_stage = [
        links.to_search(f"{stage.label} {stages[stage]:,}", f"stage:{stage}")
        for stage in Stage
        if stage in stages
    ]
    blocks = [
        Block.of(Style.HEADER, f"Reviews in {repository}, {day:%A} {day.day} {day:%B}"),
        Block(
            Style.SECTION,
            [[links.to_search(total, is_bold=True)], *([_in_a_row(by_stage)] if stages else [])],
        ),
        _listed("Expedited", EXPEDITED, links, lambda pull: pull.get_stage_display().lower()),
        _listed("Waiting for a committer", READY, links, _waited),
        _listed("Waiting longest for a reviewer", UNREVIEWED, links, _waited),
        Block(Style.SECTION, list(_to_rescue(links))),
        Block(Style.SECTION, list(_to_triage(links))),
        Block.of(Style.FOOTNOTE, " ".join(_cautions(links, zone))),
    ]
    return Message(f"Reviews in {repository}: {total.lower()}", blocks)


def _listed(heading: str, query: str, links: Links, remark: Callable[[PullRequest], str]) -> Block:
    """With nothing to list, it is empty and so is not sent."""
    found = _found(query, links)
    first = list(queue.sorted_by(found, queue.Sort.WAIT).select_related("author")[:MOST_LISTED])
    if not first:
        return Block(Style.SECTION, [])
    total = found.count() if len(first) == MOST_LISTED else len(first)
    of_all = f"{len(first)} of {total:,}" if total > len(first) else f"{total}"
    lines = [bullet(pull, f"{name_of(pull.author)} · {remark(pull)}", links) for pull in first]
    return Block(Style.SECTION, [[links.to_search(f"{heading}: {of_all}", query, is_bold=True)], *lines])


def _to_rescue(links: Links) -> Iterator[Line]:
    counts = promises.counts(links.repository)
    if counts.to_rescue:
        yield [links.to_search(f"To rescue: {counts.to_rescue:,}", "is:rescue", is_bold=True)]
        broken = {promise: number for promise in TO_RESCUE if (number := counts.by_promise[promise])}
        yield _in_a_row(
            [links.to_search(f"{each.label} {n:,}", f"promise:{each}") for each, n in broken.items()]
        )


def _to_triage(links: Links) -> Iterator[Line]:
    if number := IssueSearch(UNTRIAGED, AnonymousUser()).apply(links.repository.issues.all()).count():
        url = links.url(reverse("issues", args=[links.repository.full_name]), UNTRIAGED)
        yield [Span(f"Issues to triage: {number:,}", url, is_bold=True)]


def _cautions(links: Links, zone: tzinfo) -> Iterator[str]:
    repository = links.repository
    state = SyncState.objects.filter(repository=repository).first()
    if state is None or state.finished_at is None:
        yield "The first sync has not finished, so these counts are short."
    elif state.error:
        read_at = state.finished_at.astimezone(zone)
        yield f"Syncing fails, so this is as of {read_at.day} {read_at:%B, %H:%M %Z}."
    if repository.is_on_github and not repository.reads_reviews:
        yield "Without a token, reviews given on GitHub are not known."


def _found(query: str, links: Links) -> PullRequestQuerySet:
    return Search(query, AnonymousUser()).apply(links.repository.pulls.all())


def _waited(pull: PullRequest) -> str:
    if pull.waiting_since is None:
        return "wait unknown"
    days = (timezone.now() - pull.waiting_since).days
    return f"{'about ' if pull.wait_is_estimate else ''}{count(days, 'day')}" if days > 0 else "under a day"


def _in_a_row(spans: list[Span]) -> Line:
    return [part for span in spans for part in (Span(" · "), span)][1:]
