"""Keeps a repository's own facts up to date: above all its name, which can change at any moment."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from reviewhub.clients.github.errors import NotFound, Rejected
from reviewhub.clients.github.rest import find_repository
from reviewhub.clients.github.transport import Transport
from reviewhub.pipeline import access
from reviewhub.pulls.models import Issue, Label, PullRequest, Repository


def refresh(repository: Repository, transport: Transport) -> bool:
    """True if it has been renamed. One that was added during a rate limit gets its id here."""
    try:
        remote = find_repository(transport, repository.full_name, repository.github_id)
    except NotFound:
        # It may have been made private, and then what we hold of it is no longer for everyone.
        Repository.objects.filter(pk=repository.pk).update(is_public=False)
        raise
    rivals = Repository.objects.filter(Q(github_id=remote.id) | Q(full_name__iexact=remote.full_name))
    if rival := rivals.exclude(pk=repository.pk).first():
        if rival.github_id == remote.id:
            raise Rejected(f"It is the same repository as {rival}, which is here already. Use that one.")
        raise Rejected(f"It is now called {remote.full_name}, and another repository here has that name.")

    is_renamed = remote.full_name.lower() != repository.full_name.lower()
    facts = {
        "github_id": remote.id,
        "full_name": remote.full_name,
        "former_name": repository.full_name if is_renamed else repository.former_name,
        "location": access.clone_url(remote.full_name),
        "default_branch": remote.default_branch,
        "is_public": remote.is_public,
    }
    for name, value in facts.items():
        setattr(repository, name, value)
    # Not `save`: one that an admin has removed meanwhile must not take its name back.
    Repository.objects.filter(pk=repository.pk).update(**facts)
    return is_renamed


@transaction.atomic
def save_labels(repository: Repository, names: Iterable[str]) -> list[Label]:
    """Returns those that GitHub no longer has, but that an open pull request or issue still bears."""
    names = {name[:200] for name in names}
    Label.objects.bulk_create((Label(repository=repository, name=n) for n in names), ignore_conflicts=True)
    gone = repository.labels.exclude(name__in=names)
    gone.exclude(pulls__state=PullRequest.State.OPEN).exclude(issues__state=Issue.State.OPEN).delete()
    return list(gone)
