"""Writes to whatever the streams turn out to be: a terminal, a file, a pipe that has closed."""

import io
import os
import sys
from contextlib import suppress

from reviewhub.errors import BadInput
from reviewhub.reports.prose import printable


def tell(notice: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            sys.stderr.write(f"{printable(notice)}\n")


def write(text: str, encoding: str | None = None) -> None:
    if sys.stdout is None:
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal can show every path.
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Otherwise Python flushes again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            raise BadInput(f"The report could not be written: {error.strerror}.") from None
