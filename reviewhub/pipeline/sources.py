"""Turns what a person typed into a repository that ReviewHub follows."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from reviewers.models import Person, Roster
from reviewhub.analysis.standards import Choice
from reviewhub.clients.github.errors import GitHubError, RateLimited
from reviewhub.clients.github.rest import find_repository
from reviewhub.git.remote import Remote, RemoteError, is_unsafe_http, origin_of
from reviewhub.pipeline import access
from reviewhub.pulls import readership, work
from reviewhub.pulls.models import Event, Repository, SyncState
from reviewhub.workflow import policy
from reviewhub.workflow.actions import standards
from reviewhub.workflow.actions.rosters import Actor, record
from reviewhub.workflow.refusals import Invalid, forbid

_PART = r"(?!\.\.?(?:/|$))[A-Za-z0-9_.][A-Za-z0-9_.-]{0,99}"
_FULL_NAME = re.compile(rf"{_PART}/{_PART}")
_SCP_STYLE = re.compile(r"(?:\w[\w.-]*@)?\w[\w.-]+:(?!//)(?P<path>\S+)")
_EXAMPLES = "Give owner/name, a git URL, or the folder of a git repository."


@dataclass(frozen=True)
class Source:
    kind: Repository.Source
    location: str
    full_name: str


def add_repository(text: str, *, actor: Actor, name: str = "", choice: Choice | None = None) -> Repository:
    """Follow a source, after checking that it can be read. Adding it again finds what is there."""
    if isinstance(actor, Person):
        forbid(policy.why_not_add_repository(actor))
    source = _named(parse(text), name.strip())
    check = _check_github if source.kind == Repository.Source.GITHUB else _check_git
    repository = _known(source, is_name_given=bool(name)) or check(source)
    with transaction.atomic():  # so that the first analysis already has the chosen standards
        if repository.pk is None:
            repository = _store(repository, actor)
        if choice:
            standards.choose(repository, actor=actor, choice=choice)
    return repository


def _store(repository: Repository, actor: Actor) -> Repository:
    same_id = Repository.objects.exclude(github_id=None).filter(github_id=repository.github_id)
    if renamed := same_id.first():
        return renamed
    if taken := Repository.objects.filter(full_name__iexact=repository.full_name).first():
        raise Invalid(f"The name {taken} is in use, for {taken.location}. Give this one another name.")
    repository.roster = Roster.objects.filter(repositories=None).first() or Roster()
    repository.roster.name = repository.full_name
    repository.roster.save()
    repository.save()
    SyncState.objects.create(repository=repository)
    record(repository, Event.Kind.REPOSITORY_ADDED, actor, repository.location)
    work.request_sync(repository)
    readership.request_due_checks()
    return repository


def parse(text: str) -> Source:
    text = text.strip()
    if not text.removeprefix("file://") or not text.isprintable() or len(text) > 1000:
        raise Invalid(_EXAMPLES)
    if (folder := _existing_path(text.removeprefix("file://"))) is not None:
        return _folder(folder)
    if "://" in text:
        return _url(text)
    if text.startswith(f"{urlsplit(settings.GITHUB_URL).netloc}/"):
        return _url(f"{urlsplit(settings.GITHUB_URL).scheme}://{text}")
    if match := _SCP_STYLE.fullmatch(text):
        return Source(Repository.Source.GIT, text, _name_from(match["path"]))
    if _FULL_NAME.fullmatch(full_name := text.removesuffix("/").removesuffix(".git")):
        return Source(Repository.Source.GITHUB, access.clone_url(full_name), full_name)
    if text.startswith((".", "/", "~")):
        raise Invalid(f"There is no folder {text}. {_EXAMPLES}")
    raise Invalid(f"{text} is not a repository's name. {_EXAMPLES}")


def _existing_path(text: str) -> Path | None:
    try:
        return Path(text).expanduser().resolve(strict=True)
    except (OSError, RuntimeError):
        return None


def _folder(folder: Path) -> Source:
    if not folder.is_dir():
        raise Invalid(f"{folder} is a file. {_EXAMPLES}")
    folder = folder.parent if folder.name == ".git" else folder
    origin = re.fullmatch(r"(?:(?:https?|ssh|git)://[^/]+/|[^/]+:(?!//))(.+)", origin_of(folder))
    return Source(Repository.Source.GIT, str(folder), _name_from(origin[1] if origin else folder.name))


def _url(url: str) -> Source:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise Invalid(f"That is not a valid URL. {_EXAMPLES}") from None
    if parts.password or (parts.username and parts.scheme != "ssh"):
        raise Invalid(
            "Take the credentials out of the URL. Use GITHUB_TOKEN, ssh or git's credential helper."
        )
    if parts.scheme == "file":
        raise Invalid(f"There is no folder {parts.path}. {_EXAMPLES}")
    if parts.scheme not in ("http", "https", "ssh") or not parts.hostname or is_unsafe_http(url):
        raise Invalid(f"{url} cannot be used. Give an https:// or ssh:// address.")
    site = parts.netloc.lower().removeprefix("www.")
    if parts.scheme == "ssh" or site != urlsplit(settings.GITHUB_URL).netloc.lower():
        return Source(Repository.Source.GIT, url, _name_from(parts.path))
    # Any page of the repository will do.
    full_name = "/".join(parts.path.strip("/").split("/")[:2]).removesuffix(".git")
    if not _FULL_NAME.fullmatch(full_name):
        raise Invalid(f"{url} names no repository. {_EXAMPLES}")
    return Source(Repository.Source.GITHUB, access.clone_url(full_name), full_name)


def _name_from(path: str) -> str:
    parts = (
        re.sub(r"[^A-Za-z0-9_.]+", "-", part).strip("-.")[:100]
        for part in path.strip("/").removesuffix(".git").split("/")
    )
    usable = [part for part in parts if part] or ["repository"]
    return "/".join(["local", *usable][-2:])


def _named(source: Source, name: str) -> Source:
    if not name:
        return source
    if not _FULL_NAME.fullmatch(name):
        raise Invalid(f"{name!r} cannot be a name. It must look like owner/name.")
    if source.kind == Repository.Source.GITHUB and name.lower() != source.full_name.lower():
        raise Invalid(f"A repository on GitHub keeps its own name, {source.full_name}. Leave the name out.")
    return replace(source, full_name=name)


def _known(source: Source, *, is_name_given: bool) -> Repository | None:
    if source.kind == Repository.Source.GITHUB:
        return Repository.objects.filter(source=source.kind, full_name__iexact=source.full_name).first()
    same_place = Repository.objects.filter(source=source.kind, location=source.location)
    return (same_place.filter(full_name__iexact=source.full_name) if is_name_given else same_place).first()


def _check_github(source: Source) -> Repository:
    repository = Repository(source=source.kind, location=source.location, full_name=source.full_name)
    try:
        remote = find_repository(access.github(source.full_name), source.full_name)
    except RateLimited:
        return repository  # the sync waits for the limit to end, and checks then
    except GitHubError as error:
        raise Invalid(str(error)) from error
    repository.github_id, repository.is_public = remote.id, remote.is_public
    repository.full_name, repository.location = remote.full_name, access.clone_url(remote.full_name)
    repository.reads_reviews = access.has_credential()
    return repository


def _check_git(source: Source) -> Repository:
    try:
        refs = Remote(source.location).list_refs()
    except RemoteError as error:
        raise Invalid(str(error)) from error
    if refs.default_branch is None:
        raise Invalid(f"{source.location} has no branch yet. Make a first commit there.")
    return Repository(
        source=source.kind,
        location=source.location,
        full_name=source.full_name,
        default_branch=refs.default_branch,
    )
