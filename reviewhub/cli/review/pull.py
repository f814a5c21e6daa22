"""A change that is a pull request on GitHub."""

from dataclasses import replace
from pathlib import Path

from reviewhub import data_folder, environment
from reviewhub.analysis.change import Change, Description
from reviewhub.analysis.fingerprints import digest
from reviewhub.cli.review.pull_address import PullAddress
from reviewhub.cli.review.subject import Base, OnGitHub, Subject
from reviewhub.cli.streams import tell
from reviewhub.clients.github.errors import GitHubError, NotFound, Rejected
from reviewhub.clients.github.rest import RestReader, find_repository
from reviewhub.clients.github.transport import Transport
from reviewhub.errors import BadInput
from reviewhub.git import checkout, history
from reviewhub.git.mirror import Mirror
from reviewhub.git.ranges import resolve_range
from reviewhub.git.remote import Remote, RemoteError
from reviewhub.limits import Limits


def subject(url: str, folder: Path, limits: Limits) -> Subject:
    address = PullAddress.parse(url)
    try:
        return _from_github(address, folder, limits)
    except Rejected as error:
        raise BadInput(str(error)) from None
    except (GitHubError, RemoteError) as error:
        if local := _from_clone(address, folder, limits):
            return local
        raise BadInput(f"{error} Or give -C a clone that has {address.ref}.") from None


def _from_github(address: PullAddress, folder: Path, limits: Limits) -> Subject:
    token = environment.secret("GITHUB_TOKEN")
    transport = Transport(address.site, token)
    repository = find_repository(transport, address.full_name)
    try:
        pull = RestReader(transport, repository.id).pull(address.number)
    except NotFound:
        raise NotFound(
            f"{address.full_name} has no pull request {address.number}. Check the number."
        ) from None

    path = (
        data_folder.prepare(is_demo=False) / "review-mirrors" / f"{digest(address.site, repository.id)}.git"
    )
    if not path.exists():
        tell(f"Fetching {repository.full_name}. Only the first review of it takes this long.")
    mirror = Mirror(path, Remote(f"{address.site}/{repository.full_name}.git", token))
    mirror.fetch([address.number])
    if not mirror.fetch_commit(pull.head):
        raise BadInput(f"GitHub does not give the commit {pull.head[:8]}. It may just have been replaced.")

    branch, remarks = pull.base_branch, []
    if not mirror.tip_of(branch):
        branch = repository.default_branch
        remarks.append(
            f"The base branch `{pull.base_branch}` is gone, so the change is set against `{branch}`."
        )
    if not (tip := mirror.tip_of(branch)):
        raise BadInput(f"The base branch {pull.base_branch} is gone, so there is nothing to compare with.")
    base = Base(mirror.repo, tip, branch, may_hold_change=pull.state == "merged")
    change = _change(base, pull.head, limits).remarking(*remarks)
    change = replace(change, description=Description(pull.title, pull.body))
    author = pull.author.login if pull.author else ""
    on_github = OnGitHub(address.site, repository.full_name, repository.id, address.number, author)
    return Subject(change, base, _work_tree_at(pull.head, folder), on_github)


def _from_clone(address: PullAddress, folder: Path, limits: Limits) -> Subject | None:
    try:
        repo, work_tree = checkout.locate(folder)
    except checkout.NoRepository:
        return None
    head = repo.resolve(address.ref)
    # Every project has a pull request of this number.
    if not head or not checkout.may_be_clone_of(repo, address.name):
        return None
    default = checkout.default_branch(repo, may_ask=False)
    if not default or not (tip := repo.resolve(branch := default.revision(repo))):
        return None
    notice = (
        f"GitHub could not be read, so this clone's `{address.ref}` was set against `{branch}`. "
        "It may be out of date, or meant for another branch."
    )
    tell(notice)
    base = Base(repo, tip, branch, may_hold_change=True)
    return Subject(_change(base, head, limits).remarking(notice), base, work_tree)


def _change(base: Base, head: str, limits: Limits) -> Change:
    """Once the base branch has the head, the change is what it added at the time of the merge."""
    repo, before, gaps = base.repo, base.commit, []
    if history.is_ancestor(repo, head, base.commit):
        landing = history.landing_of(repo, head, base.commit)
        before = f"{landing}^"
        if landing == head:
            gaps.append(f"It reached `{base.name}` with no merge commit, so only its last commit is known.")
    span = resolve_range(repo, f"{before}..{head}")
    return replace(Change.between(repo, span.base, span.head, limits), gaps=tuple(gaps))


def _work_tree_at(head: str, folder: Path) -> Path | None:
    """Absolute paths help only where they lead to the code that was reviewed."""
    try:
        repo, work_tree = checkout.locate(folder)
    except BadInput:
        return None
    return work_tree if repo.resolve("HEAD") == head else None
