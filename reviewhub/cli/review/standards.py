"""Which standards a review goes by, and the words that tell a reader so."""

from reviewhub.analysis.change import Change
from reviewhub.analysis.standards import (
    DEFAULT_PACK,
    FILE_NAME,
    PACKS,
    Standards,
    decode_standards,
    load_pack,
    parse_standards,
    read_from_tree,
    standards_from,
)
from reviewhub.cli.review.subject import Subject
from reviewhub.limits import Limits


def chosen(choice: str, limits: Limits) -> tuple[Standards, str]:
    return standards_from(choice, limits), f"the {'pack' if choice in PACKS else 'file'} `{choice}`"


def of_base(subject: Subject, limits: Limits) -> tuple[Standards, str]:
    """Never the head's, or a change could switch off the rules that it breaks."""
    base, change = subject.base, subject.change
    text, place = None, ""
    if base and base.may_hold_change and any(FILE_NAME in (f.path, f.base_path) for f in change.files):
        text, place = _before(change, limits), "from before the change"
    elif base:
        text, place = read_from_tree(base.repo, base.commit, limits), f"at `{base.name}`"
    if text is None:
        return load_pack(DEFAULT_PACK), f"the pack `{DEFAULT_PACK}`"
    return parse_standards(text, f"{FILE_NAME} {place}"), f"`{FILE_NAME}` {place}"


def _before(change: Change, limits: Limits) -> str | None:
    """None if there was no file, or if a patch shows only parts of it."""
    for file in change.files:
        if file.base_path == FILE_NAME and file.old and file.path not in change.fragments:
            content = change.read_blobs([file.old.object_id], limits.standards_bytes).get(file.old.object_id)
            return None if content is None else decode_standards(content, FILE_NAME, limits)
    return None
