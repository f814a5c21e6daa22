"""Keeps credentials out of what is stored about a pull request.

A value that gave itself away once, as in `API_KEY = "…"`, may recur bare in a title or a later comment.
So each pull request remembers its secrets, as keyed digests from which they cannot be recovered.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from reviewhub.analysis.secrets import MASK, Masker, find, values_in
from reviewhub.pulls.models import (
    ChangedFile,
    ComparedFile,
    Finding,
    FormerFinding,
    InlineComment,
    ModelReview,
    OutsideRun,
    PullRequest,
    Relation,
    ReviewThread,
    StoredLikeness,
    StoredOutline,
)

Mask = Callable[[str], str]

_RUN = re.compile(r"[\w+/=!@#%^&*.~-]{8,}", re.ASCII)
_BOUNDARY = re.compile(r"(?<![A-Za-z0-9])|(?![A-Za-z0-9])")


def masker_for(pull: PullRequest, texts: Iterable[str] = ()) -> Mask:
    """Masks the secrets in `texts`, and all that the pull request has shown. The caller holds its lock.

    A secret that is new is also masked in what is stored already.
    """
    revealing = [text for text in texts if values_in([text])]
    fresh = Masker(revealing)
    digests = {_digest(value): len(value) for value in values_in(revealing)}
    earlier = _Remembered(pull.secret_digests)
    if digests.keys() - pull.secret_digests.keys():
        pull.secret_digests = pull.secret_digests | digests
        _mask_stored(pull, fresh)
    return lambda text: earlier(fresh(text))


def masked(pull: PullRequest, text: str) -> str:
    return masker_for(pull, [text])(text)


def mask_description(pull: PullRequest) -> None:
    """For a title and body fresh from the source. The rules must still learn that they held a secret."""
    texts = [pull.title, pull.body]
    pull.masked_in_description = sorted({secret.kind for text in texts for secret in find(text)})
    mask_fields(pull, ["title", "body"], masker_for(pull, texts))


def mask_fields(row: object, names: Iterable[str], mask: Mask) -> bool:
    """True if anything was masked."""
    before = {name: getattr(row, name) for name in names}
    for name, value in before.items():
        setattr(row, name, _within(value, mask))
    return any(getattr(row, name) != value for name, value in before.items())


def _within(value: object, mask: Mask) -> object:
    if isinstance(value, dict):
        return {key: _within(each, mask) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_within(each, mask) for each in value]
    return mask(value) if isinstance(value, str) else value


def _mask_stored(pull: PullRequest, mask: Mask) -> None:
    mask_fields(pull, ["title", "body"], mask)
    pull.save(update_fields=["title", "body", "secret_digests"])
    places: list[tuple[QuerySet[Any], tuple[str, ...]]] = [
        (pull.events.all(), ("subject", "text")),
        (pull.reviews.all(), ("body",)),
        (pull.dismissals.all(), ("reason",)),
        (pull.outcomes.all(), ("title",)),
        (pull.revisions.all(), ("open_questions", "commands", "error")),
        (ChangedFile.objects.filter(revision__pull=pull), ("patch",)),
        (ComparedFile.objects.filter(comparison__revision__pull=pull), ("patch",)),
        (Finding.objects.filter(revision__pull=pull), Finding.TEXTS),
        (FormerFinding.objects.filter(revision__pull=pull), Finding.TEXTS),
        (OutsideRun.objects.filter(revision__pull=pull), ("note",)),
        (ModelReview.objects.filter(revision__pull=pull), ("note",)),
        (pull.repository.model_replies.all(), ("text",)),  # They are kept by request, whoever made it.
        (StoredOutline.objects.filter(revision__pull=pull), ("content",)),
        (StoredLikeness.objects.filter(pull=pull), ("content",)),
        (Relation.objects.of(pull), ("evidence",)),
        (pull.threads.all(), ReviewThread.TEXTS),
        (pull.inline_comments.all(), InlineComment.TEXTS),
        (pull.uploads.all(), ("run",)),
    ]
    for rows, names in places:
        changed = [row for row in rows.iterator(200) if mask_fields(row, names, mask)]
        # The base manager, because this is the one change that an event allows.
        rows.model._base_manager.bulk_update(changed, names, batch_size=200)


class _Remembered:
    """Finds a value by its digest, wherever it is not part of a longer word."""

    def __init__(self, lengths_by_digest: dict[str, int]) -> None:
        self._digests = set(lengths_by_digest)
        self._lengths = sorted(set(lengths_by_digest.values()), reverse=True)

    def __call__(self, text: str) -> str:
        return _RUN.sub(lambda run: self._mask_run(run[0]), text) if self._digests else text

    def _mask_run(self, run: str) -> str:
        for value in list(self._values_in(run)):
            run = run.replace(value, MASK)
        return run

    def _values_in(self, run: str) -> Iterator[str]:
        bounds = {match.start() for match in _BOUNDARY.finditer(run)}
        for length in self._lengths:
            candidates = {run[start : start + length] for start in bounds if start + length in bounds}
            yield from (each for each in candidates if _digest(each) in self._digests)


def _digest(value: str) -> str:
    return salted_hmac("reviewhub.pulls.masking", value, algorithm="sha256").hexdigest()[:32]
