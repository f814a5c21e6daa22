"""Finds the edits in a patch, among the mail and commit messages around them."""

import re
from dataclasses import dataclass
from itertools import count

from reviewhub.git.patches import hunks
from reviewhub.git.patches.edits import Edit, read_git_edit, read_plain_edit
from reviewhub.git.patches.lines import BadPatch, Lines
from reviewhub.git.text import decode_text

_MAIL = re.compile(rb"From [0-9a-f]{40,64} ")
_LOGGED = re.compile(rb"commit [0-9a-f]{7,64}\b|[0-9a-f]{7,64} ")
_STATISTICS = re.compile(rb" \d+ files? changed")
# A changed file that is named with no diff, by `diff -r` or `git diff --submodule`.
_MENTION = re.compile(
    rb"Only in .+: |Binary files .+ differ|Submodule .+ (?:[0-9a-f]+\.\.\.?[0-9a-f]+|contains )"
)
_UNSUPPORTED = (
    (
        re.compile(rb"diff --(?:cc|combined) |@@@+ -\d"),
        "a combined merge diff (diff --cc) is not supported",
        "Make it with `git diff MERGE^ MERGE`.",
    ),
    (
        re.compile(rb"\*\*\* \d+(?:,\d+)? \*\*\*\*$"),
        "this is a context diff, not a unified diff",
        "Make it with `diff -u` or `git diff`.",
    ),
    (
        re.compile(rb"Content-Transfer-Encoding: *(?:quoted-printable|base64)", re.IGNORECASE),
        "this mail is encoded",
        "Decode it with `git mailinfo`, or apply it with `git am` and review the commits.",
    ),
)


@dataclass(frozen=True)
class Patch:
    commits: list[list[Edit]]  # Oldest first. A plain diff is one.
    mentions: list[str]  # Lines that name a changed file without showing it.


def read_patch(saved: bytes) -> Patch:
    """Raises `BadPatch` for anything but a whole unified diff."""
    lines = Lines(saved)
    lines.skip_blanks()
    if not lines:
        raise BadPatch("The patch is empty. Check the command that made it: `git diff` leaves out new files.")
    commits: list[list[Edit]] = [[]]
    mentions, is_mail = [], False
    while lines:
        line, in_message = lines.peek(), len(commits) > 1 and not commits[-1]
        if line.startswith(b"diff --git "):
            commits[-1].append(read_git_edit(lines))
        elif hunks.at_file_names(lines) and (not in_message or lines.raw(2).startswith(b"@@")):
            commits[-1].append(read_plain_edit(lines))
        elif _MAIL.match(line):
            commits.append([])
            is_mail = True
            _skip_mail_text(lines)
        elif _LOGGED.match(line):
            commits.append([])
            lines.take()
        else:
            _check_other_text(lines, in_message=in_message)
            if _MENTION.match(lines.take()[:1_000]):
                mentions.append(decode_text(line))
    if not any(commits):
        raise _nothing_found(mentions)
    commits = [edits for edits in commits if edits]
    return Patch(commits[::-1] if not is_mail and _runs_backwards(commits) else commits, mentions)


def _skip_mail_text(lines: Lines) -> None:
    """A message may quote a diff. The real one comes after the statistics, where there are any."""
    lines.take()
    while lines.peek() and not lines.raw().startswith(b"diff "):
        _check_other_text(lines, in_message=True)
        lines.take()
    has_rule = False
    for ahead in count():
        line = lines.raw(ahead)
        if not line or _MAIL.match(line) or (has_rule and line.startswith(b"diff --git ")):
            return
        has_rule = has_rule or line.rstrip() == b"---"
        if has_rule and _STATISTICS.match(line):
            lines.position += ahead
            return


def _check_other_text(lines: Lines, *, in_message: bool) -> None:
    line = lines.peek()
    for pattern, trouble, advice in _UNSUPPORTED:
        if pattern.match(line):
            raise lines.refusal(trouble, advice)
    if hunks.HEADER.match(line) and not in_message:
        raise lines.refusal("this hunk has no file header above it")
    if lines.is_cut and line and any(start.startswith(line) for start in (b"diff --git ", b"@@")):
        raise lines.cut_short()


def _nothing_found(mentions: list[str]) -> BadPatch:
    if any(mention.startswith("Submodule") for mention in mentions):
        return BadPatch(
            "The patch has only a submodule summary, and no file diff. Make it with --submodule=short."
        )
    return BadPatch("No diff was found in the patch. Give the output of `git diff` or `diff -u`.")


def _runs_backwards(commits: list[list[Edit]]) -> bool:
    """`git log -p` does, unless it was told not to. A file that is edited twice shows which."""
    latest: dict[str, Edit] = {}
    for edits in commits:
        for edit in edits:
            above = latest.get(edit.source) or latest.get(edit.path)
            if above and _leads_to(above, edit) != _leads_to(edit, above):
                return _leads_to(edit, above)
        latest |= {path: edit for edit in edits for path in (edit.source, edit.path)}
    return True


def _leads_to(one: Edit, other: Edit) -> bool:
    frees = one.deletes or one.source != one.path
    fills = other.creates or other.source != other.path
    if frees and fills and one.source == other.path:
        return True
    same_content = one.new_id.startswith(other.old_id) or other.old_id.startswith(one.new_id)
    return one.path == other.source and not (one.deletes or other.creates) and same_content
