"""Tells when all of a worker's processes on this machine have gone, however they ended."""

import fcntl
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from django.conf import settings


def new(worker: str) -> IO[str]:
    """A locked file. Whoever inherits it keeps it locked, for as long as they live."""
    _folder().mkdir(exist_ok=True)
    file = (_folder() / worker).open("w")
    fcntl.flock(file, fcntl.LOCK_EX)
    return file


def dropped() -> Iterator[str]:
    """The workers that have gone. One is forgotten once the caller has dealt with it."""
    for path in _folder().glob("*"):
        with path.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield path.name
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(settings.DATA_DIR, "workers")
