"""Reads what routing learns from: past commits, closed pull requests and CODEOWNERS."""

from contextlib import suppress
from functools import cache

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewers import codeowners, identity
from reviewers.models import Person
from reviewhub.clients.github.errors import RateLimited, Rejected, Unavailable
from reviewhub.clients.github.rest import RestReader
from reviewhub.git import history
from reviewhub.git.command import GitError
from reviewhub.git.diff import changed_paths
from reviewhub.git.history import Signature
from reviewhub.git.mirror import Mirror
from reviewhub.git.text import decode_text
from reviewhub.git.tree import entry_at, list_tree, read_file
from reviewhub.jobs.kinds import RunAgain
from reviewhub.pipeline import access, analyze, standards
from reviewhub.pulls import work
from reviewhub.pulls.models import Commit, FileList, PullRequest, Repository, SyncState

CLOSED_BATCH = 100
TITLE_CHARACTERS = 256


@work.READ_HISTORY.handles
def read_history(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    known_tips = dict(repository.base_branches.values_list("name", "tip"))
    names = {repository.default_branch, *repository.pulls.open().values_list("base_branch", flat=True)}
    with access.working_on(repository) as mirror:
        mirror.fetch()
        analyze.retry_failures(repository)
        tips = {name: mirror.tip_of(name) for name in names}
        for name, tip in tips.items():
            standards.read_branch(repository, mirror.repo, name, tip)
        work.request_adoption_of_standards(repository)
        work.request_roster_files(repository)
        moved = {name: tip for name, tip in tips.items() if tip and tip != known_tips.get(name)}
        if tip := moved.get(repository.default_branch):
            _read_commits(repository, mirror, tip, since=known_tips.get(repository.default_branch))
        owners = {name: _code_owners(mirror, tip) for name, tip in moved.items()}
        files = {name: list(list_tree(mirror.repo, tip)) for name, tip in moved.items()}
    with transaction.atomic():
        for name, tip in moved.items():
            branch, _ = repository.base_branches.update_or_create(
                name=name, defaults={"tip": tip, "code_owners": owners[name]}
            )
            FileList.objects.update_or_create(branch=branch, defaults={"paths": files[name]})
        work.request_conflicts(repository)
        work.request_following_of_bases(repository)
        if moved:
            work.request_routing_of_all(repository)


def _read_commits(repository: Repository, mirror: Mirror, tip: str, *, since: str | None) -> None:
    is_continuation = since is not None and history.is_ancestor(mirror.repo, since, tip)
    logged = history.log(
        mirror.repo, f"{since}..{tip}" if is_continuation else tip, limit=settings.HISTORY_COMMITS
    )
    paths = history.paths_of(mirror.repo, [commit.id for commit in logged])

    @cache
    def person(signature: Signature) -> Person:
        return identity.for_commit_author(signature.name, signature.email)

    rows = [
        Commit(
            repository=repository,
            sha=commit.id,
            author=person(commit.author),
            pull_number=commit.pull_number,
            title=commit.subject[:TITLE_CHARACTERS],
            paths=paths[commit.id][: settings.LIMITS.change_files],
            at=commit.committed_at,
        )
        for commit in logged
    ]
    reviewers = [{person(signature) for signature in commit.reviewers} for commit in logged]
    with transaction.atomic():
        replaced = repository.commits.filter(sha__in=paths) if is_continuation else repository.commits.all()
        replaced.delete()
        for row, people in zip(Commit.objects.bulk_create(rows, batch_size=500), reviewers, strict=True):
            if people:
                row.reviewers.set(people)


def _code_owners(mirror: Mirror, tip: str) -> str:
    """The first that exists. If it is too large, GitHub uses none."""
    for path in codeowners.LOCATIONS:
        if (entry := entry_at(mirror.repo, tip, path)) and entry.is_regular_file:
            return decode_text(read_file(mirror.repo, tip, path, codeowners.MAX_BYTES) or b"")
    return ""


@work.READ_CLOSED.handles
def read_closed_paths(repository_id: int) -> None:
    repository = Repository.objects.get(pk=repository_id)
    unread = repository.pulls.exclude(state=PullRequest.State.OPEN).filter(paths__isnull=True)
    pulls = list(unread.order_by("-updated_at")[:CLOSED_BATCH])
    if not pulls:
        return
    with access.working_on(repository) as mirror:
        mirror.fetch(pull.number for pull in pulls if repository.is_on_github or not pull.head_branch)
    stored = 0
    with suppress(RateLimited):  # the end of the next sync asks for this job again
        for pull in pulls:
            if (paths := _paths_from_git(pull, mirror) or _paths_from_github(pull)) is not None:
                stored += unread.filter(pk=pull.pk).update(paths=paths[: settings.LIMITS.change_files])
    if stored == CLOSED_BATCH and unread.exists():
        raise RunAgain
    if stored:
        work.request_routing_of_all(repository)


def _paths_from_git(pull: PullRequest, mirror: Mirror) -> list[str]:
    """Empty if git cannot tell."""
    if pull.merge_commit == pull.head and pull.repository.is_on_github:
        return []  # a fast-forward leaves no trace of where it began
    if pull.merge_commit:
        # The base as it was just before the merge is right for a merge, a squash and a rebase alike.
        tip = mirror.repo.resolve(f"{pull.merge_commit}^1")
    else:
        tip = mirror.tip_of(pull.base_branch)
    try:
        base = mirror.repo.merge_base(tip, pull.head) if tip else None
        return changed_paths(mirror.repo, base, pull.head) if base else []
    except GitError:
        return []  # its head is gone


def _paths_from_github(pull: PullRequest) -> list[str] | None:
    """None if it is worth asking again later."""
    repository = pull.repository
    # Without a token there is no quota to spare.
    if not (repository.github_id and access.has_credential() and access.is_on_our_github(repository)):
        return []
    if SyncState.objects.filter(paused_until__gt=timezone.now()).exists():
        return None  # calling on during a rate limit risks a ban
    try:
        return RestReader(access.github(repository.full_name), repository.github_id).paths(pull.number)
    except Rejected:
        return []
    except Unavailable:
        return None
