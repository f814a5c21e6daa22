"""Finds the issues that pull requests name, and reads those that no list gave. A run does one batch."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import F, Max, Min, Q, QuerySet
from django.utils import timezone

from reviewhub.analysis.roadmap.aligning import REFUSED
from reviewhub.analysis.roadmap.references import Reference
from reviewhub.analysis.secrets import mask
from reviewhub.clients.github.errors import Rejected, Unavailable
from reviewhub.clients.github.issues import IssueReader
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import pauses
from reviewhub.pipeline.sync.issue_store import ISSUES_AT_ONCE, IssueStore, lacks_permission
from reviewhub.pulls import issues, work
from reviewhub.pulls.models import IssueLink, PullRequest, Repository, SyncState

PULLS_AT_ONCE = 100
# No list tells that an issue was deleted or transferred.
READ_EVERY = timedelta(days=1)
# Without a token each issue takes one of the hour's sixty requests, and pull requests need them more.
ANONYMOUS_ISSUES_PER_PASS = 3


@work.READ_ISSUES.handles
def read_issues(repository_id: int) -> None:
    state = SyncState.objects.select_related("repository").get(pk=repository_id)
    repository = state.repository
    if unsearched := _seen_since(repository.pulls.all(), "link_search__in_text_at"):
        for pull in unsearched:
            issues.follow_links(pull)
        raise RunAgain
    if not (repository.github_id and access.is_on_our_github(repository)):
        return
    with pauses.respected(state):
        try:
            transport = access.github(repository.full_name)
            reader = IssueReader(transport, repository.github_id, repository.full_name)
            if transport.has_token:
                _read_with_token(repository, reader)
            else:
                IssueStore(repository).read(reader, _due(repository)[:ANONYMOUS_ISSUES_PER_PASS])
        except (Rejected, Unavailable) as error:
            # The sync itself is sound, so this costs only a sentence. The next pass tries again.
            waiting = IssueLink.objects.within(repository).filter(_is_due())
            waiting.update(problem=REFUSED if lacks_permission(error) else mask(str(error)))


def _read_with_token(repository: Repository, reader: IssueReader) -> None:
    with suppress(Rejected, Unavailable):  # those that a description names can be read all the same
        if pulls := _seen_since(repository.pulls.open(), "link_search__on_github_at"):
            _follow_links_on_github(pulls, reader)
            raise RunAgain
    if due := _due(repository):
        IssueStore(repository).read(reader, due)
        raise RunAgain


def _seen_since(pulls: QuerySet[PullRequest], search: str) -> list[PullRequest]:
    """A sync sees those that change, and all open ones once a day."""
    stale = pulls.filter(Q(**{search: None}) | Q(**{f"{search}__lt": F("last_seen_at")}))
    return list(stale.order_by("-updated_at")[:PULLS_AT_ONCE])


def _follow_links_on_github(pulls: list[PullRequest], reader: IssueReader) -> None:
    linked = reader.linked_to([pull.number for pull in pulls])
    for pull in pulls:
        if pull.number in linked:
            issues.follow_links(pull, [Reference(*each) for each in linked[pull.number]])
        else:  # what is known of it stays, until it is next seen
            issues.follow_links(pull, [link.reference for link in pull.issue_links.filter(is_linked=True)])


def _is_due() -> Q:
    is_stale = Q(checked_at=None) | Q(checked_at__lt=timezone.now() - READ_EVERY)
    return Q(pull__state=PullRequest.State.OPEN) & is_stale


def _due(repository: Repository) -> list[int]:
    """Those never read come first, the liveliest pull request's before the others."""
    links = IssueLink.objects.within(repository).filter(_is_due())
    numbers = links.values("number").annotate(checked=Min("checked_at"), lively=Max("pull__updated_at"))
    in_order = numbers.order_by(F("checked").asc(nulls_first=True), "-lively", "number")
    return [row["number"] for row in in_order[:ISSUES_AT_ONCE]]
