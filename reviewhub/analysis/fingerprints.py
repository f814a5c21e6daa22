"""Identities that survive a rebase, because they hold no line number."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from reviewhub.analysis.change import Change
from reviewhub.git.diff import FileDiff
from reviewhub.git.text import REPLACEMENT

_HUNK_HEADER = re.compile(r"^@@.*", re.MULTILINE)
_CHANGED_LINE = re.compile(r"^[+-].*\n(?:\\.*\n)?", re.MULTILINE)  # With its "no newline" note.


@dataclass(frozen=True)
class DiffFingerprints:
    """Both cover paths, modes and changed lines. Only `exact` covers the lines around them."""

    exact: str
    changed_lines: str


def digest(*parts: object) -> str:
    """A stable hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def diff_fingerprints(change: Change) -> DiffFingerprints:
    def fingerprint(essence: Callable[[str], object]) -> str:
        return digest(*(_describe(file, essence) for file in change.files))

    return DiffFingerprints(
        exact=fingerprint(_HUNK_HEADER.split), changed_lines=fingerprint(_CHANGED_LINE.findall)
    )


def file_fingerprint(file: FileDiff) -> str:
    return digest(_describe(file, _CHANGED_LINE.findall))


def _describe(file: FileDiff, essence: Callable[[str], object]) -> object:
    sides = (file.old, file.new)
    # Bytes that were not UTF-8 all read alike in a patch, so it cannot tell them apart.
    is_opaque = file.is_binary or file.is_omitted or REPLACEMENT in file.patch
    content = {"blobs": [side and side.object_id for side in sides]} if is_opaque else essence(file.patch)
    return file.old_path, file.path, [side and side.mode for side in sides], content
