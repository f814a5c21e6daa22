"""Outlines of changes that exist only in memory."""

from hashlib import sha1
from textwrap import dedent

from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.git.diff import FileDiff, FileStatus
from reviewhub.git.tree import Entry
from reviewhub.limits import Limits


def patch_of(before, after):
    """A change with no repository. Each side is `{path: text}`, and holds all its files."""
    blobs = {}

    def entry(text):
        if text is None:
            return None
        content = dedent(text).encode()
        blobs[blob := sha1(content).hexdigest()] = content
        return Entry("100644", blob)

    sides = {path: (entry(before.get(path)), entry(after.get(path))) for path in before | after}
    files = (
        FileDiff(path, None, FileStatus.MODIFIED, 1, 1, is_binary=False, old=old, new=new)
        for path, (old, new) in sides.items()
    )
    return Change(None, "", "", tuple(files), blobs=blobs)


def outline(before, after):
    return outline_of(patch_of(before, after), Limits())


def edits(found):
    return {symbol.full_name: symbol.edit.value for symbol in found.symbols}
