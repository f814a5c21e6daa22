"""Gets the text of a standards file from where it is kept."""

from pathlib import Path

from reviewhub.analysis.standards.loading import FILE_NAME, PACKS, Standards, load_pack, parse_standards
from reviewhub.analysis.standards.mistakes import BadStandards, closest
from reviewhub.git import tree
from reviewhub.git.repo import Repo
from reviewhub.git.text import decode_saved
from reviewhub.limits import Limits


def standards_from(choice: str, limits: Limits) -> Standards:
    """`choice` is a pack's name or a file's path. A file that is named like a pack needs `./`."""
    return load_pack(choice) if choice in PACKS else parse_standards(read_from_disk(choice, limits), choice)


def read_from_disk(path: str, limits: Limits) -> str:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limits.standards_bytes + 1)
    except (OSError, ValueError) as error:
        close = closest(path, PACKS)
        advice = f"Did you mean `{close}`?" if close else f"The packs are `{'`, `'.join(PACKS)}`."
        raise BadStandards(f"{path!r} is neither a pack nor a file that can be read. {advice}") from error
    return decode_given(content, path, limits)


def read_from_tree(repo: Repo, commit: str, limits: Limits) -> str | None:
    """None if the commit has no standards file."""
    if (entry := tree.entry_at(repo, commit, FILE_NAME)) is None:
        return None
    if not entry.is_regular_file:
        raise BadStandards(f"{FILE_NAME} is a link or a folder. Commit the file itself.")
    if blobs := tree.read_blobs(repo, [entry.object_id], limits.standards_bytes):
        return decode_standards(blobs[entry.object_id], FILE_NAME, limits)
    raise _too_large(FILE_NAME, limits)


def decode_given(content: bytes, origin: str, limits: Limits) -> str:
    """For a file that a person hands over. An empty one is a slip, and would silently mean the default."""
    if not (text := decode_standards(content, origin, limits)).strip():
        raise BadStandards(f"{origin} is empty. Write some standards in it, or choose the pack `default`.")
    return text


def decode_standards(content: bytes, origin: str, limits: Limits) -> str:
    if len(content) > limits.standards_bytes:
        raise _too_large(origin, limits)
    try:
        return decode_saved(content).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    except UnicodeError:
        raise BadStandards(f"{origin} is not UTF-8 text. Save it as UTF-8.") from None


def _too_large(origin: str, limits: Limits) -> BadStandards:
    return BadStandards(f"{origin} has more than {limits.standards_bytes:,} bytes. Is this the right file?")
