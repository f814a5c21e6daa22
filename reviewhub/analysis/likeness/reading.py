"""Makes the likeness of a change, and the keys under which to look for its like."""

import heapq
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from reviewhub.analysis import paths
from reviewhub.analysis.change import Change
from reviewhub.analysis.fingerprints import diff_fingerprints
from reviewhub.analysis.likeness.lines import Edit, edits_in
from reviewhub.analysis.likeness.scopes import Scope, place_changes
from reviewhub.analysis.likeness.values import FileLikeness, Likeness, Sample
from reviewhub.analysis.secrets import Masker
from reviewhub.analysis.source import Source
from reviewhub.git.diff import FileDiff
from reviewhub.limits import Limits

MOST_FILES = 200
MOST_LINES = 512  # Of code, and as many of the rest.
MOST_NAMES = 40  # In each file.
KEYS_OF_A_KIND = 16


def likeness_of(change: Change, limits: Limits) -> Likeness:
    authored = (diff for diff in change.files if not paths.is_vendored_or_generated(diff.path))
    diffs = sorted(authored, key=lambda diff: (not holds_code(diff.path), diff.path))[:MOST_FILES]
    bases = change.read_blobs(
        {diff.old.object_id for diff in diffs if diff.patch and diff.old and diff.old.is_regular_file},
        limits.file_bytes,
    )
    # A short password could be guessed from the hash of its line.
    mask = Masker(diff.patch for diff in diffs)
    files = []
    for diff in diffs:
        base = Source.decode(diff.path, "", bases.get(diff.old.object_id, b"") if diff.old else b"")
        if not (base if diff.old else _opening_of(diff)).says_generated:
            files.append(_file_likeness(replace(diff, patch=mask(diff.patch)), base.lines))
    code, rest = _sample([file.code for file in files]), _sample([file.rest for file in files])
    return Likeness(
        files=tuple(
            replace(file, code=below(code.below, file.code), rest=below(rest.below, file.rest))
            for file in files
        ),
        code=code,
        rest=rest,
        fingerprint=diff_fingerprints(change).exact if change.files else "",
        commits=tuple(
            sorted(_hash(f"{c.author.email} {c.written_at} {c.subject}") for c in change.commits())
        ),
        base=change.base,
        based_at=next((commit.committed_at for commit in change.earlier_commits(1)), None),
    )


def keys_of(likeness: Likeness) -> set[str]:
    """A few of each kind, chosen by hash, so that two changes that are alike choose alike."""
    # A new file may come under any name.
    placed = [("" if file.is_new else file.path, file) for file in likeness.files]
    code = [file for file in likeness.files if holds_code(file.path)]
    kinds = (
        {f"line {place} {line}" for place, file in placed for line in file.code},
        {f"line {place} {line}" for place, file in placed for line in file.rest},
        {f"name {file.path} {name}" for file in code for name in file.touched | file.defined},
        {f"new {file.path}" for file in code if file.is_new},
    )
    return {key for keys in kinds for key in heapq.nsmallest(KEYS_OF_A_KIND, keys, key=_hash)}


@lru_cache(maxsize=20_000)
def holds_code(path: str) -> bool:
    """Two authors of one fix seldom write the same tests, docs and settings of tools such as CI."""
    return not (
        paths.is_test(path) or path.startswith(".") or paths.language_of(path) is paths.Language.PROSE
    )


def below(limit: int, hashes: Iterable[int]) -> frozenset[int]:
    return frozenset(each for each in hashes if each < limit)


def _file_likeness(diff: FileDiff, base_lines: Sequence[str]) -> FileLikeness:
    placing = place_changes(diff, base_lines)
    edits = set(edits_in(placing.lines, paths.language_of(diff.path)))
    major = {edit for edit in edits if not edit.is_minor}
    code = major if holds_code(diff.path) else set()
    rest = set(map(_hash_of_edit, edits - code))
    if diff.old_path:  # By its new name alone, as another base may give it other content.
        rest.add(_hash(diff.path))
    elif not edits:  # It is binary or too large, say.
        rest.add(_hash(f"{diff.path} {diff.new}"))
    return FileLikeness(
        path=diff.base_path,
        is_new=diff.old is None,
        code=frozenset(map(_hash_of_edit, code)),
        rest=frozenset(rest),
        touched=_names({edit.scope for edit in major}),
        defined=_names(placing.defined),
    )


def _opening_of(diff: FileDiff) -> Source:
    return Source(diff.path, "", diff.patch.partition("\n")[2])


def _names(scopes: set[Scope]) -> frozenset[str]:
    outermost_first = sorted(filter(None, scopes), key=lambda scope: (len(scope), scope))
    return frozenset(".".join(scope) for scope in outermost_first[:MOST_NAMES])


def _sample(by_file: Sequence[frozenset[int]]) -> Sample:
    hashes = sorted(each for file in by_file for each in file)
    return Sample(len(hashes), *hashes[MOST_LINES : MOST_LINES + 1])


def _hash_of_edit(edit: Edit) -> int:
    return _hash(f"{edit.scope} {edit.spelling}") & ~1 | edit.is_added


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))
