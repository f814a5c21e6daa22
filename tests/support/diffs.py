import difflib

from reviewhub.analysis.change import Change
from reviewhub.git.diff import FileDiff, FileStatus
from reviewhub.git.tree import Entry


def change_of(files):
    """From `{path: (before, after)}`, or the text of a new file. Quicker than git."""
    diffs, blobs = [], {}
    for path, sides in files.items():
        before, after = ("", sides) if isinstance(sides, str) else sides
        rows = list(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))[2:]
        added, removed = (sum(row[0] == sign for row in rows) for sign in "+-")
        old, new = (
            Entry("100644", f"{side} {path}") if text else None for side, text in enumerate((before, after))
        )
        blobs |= {f"0 {path}": before.encode(), f"1 {path}": after.encode()}
        diffs.append(
            FileDiff(path, None, FileStatus.MODIFIED, added, removed, False, "".join(rows), old=old, new=new)
        )
    return Change(None, "", "", tuple(diffs), blobs=blobs)
