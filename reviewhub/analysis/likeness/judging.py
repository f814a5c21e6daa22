"""Decides whether two pull requests are duplicates, and says why."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis.likeness.kinship import are_kin, are_stacked
from reviewhub.analysis.likeness.overlap import Overlap, Shared
from reviewhub.analysis.likeness.values import NamedIssue, Submission, Verdict
from reviewhub.analysis.likeness.wording import shared_words
from reviewhub.analysis.wording import as_code, count, in_words, some

_MOST_PATHS = 20


def judge(one: Submission, other: Submission) -> Verdict | None:
    """None unless they are duplicates. Their order does not matter."""
    pair = _Pair(*sorted((one, other), key=lambda each: each.number))
    if not pair.are_duplicates():
        return None
    files = dict.fromkeys([*pair.overlap.code_files, *pair.overlap.files])
    return Verdict(tuple(pair.evidence()), tuple(file.path for file, _ in files)[:_MOST_PATHS])


@dataclass(frozen=True)
class _Pair:
    first: Submission
    second: Submission

    def are_duplicates(self) -> bool:
        if not (self.first.likeness.fingerprint and self.second.likeness.fingerprint):
            return False
        if not (self.is_one_diff or self.have_one_text or self.fix_one_issue or self.do_one_job):
            return False
        return not are_kin(self.first, self.second) and (self.is_one_diff or not are_stacked(self.overlap))

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.first.likeness, self.second.likeness)

    @cached_property
    def lines(self) -> Shared:
        """Those of code alone, unless all lines together are more alike."""
        return max(self.overlap.lines, self.overlap.code, key=lambda each: each.of_larger)

    @cached_property
    def issues(self) -> list[NamedIssue]:
        """Those that both name. It counts as closing only if both close it."""
        theirs = {issue.reference: issue for issue in self.second.issues}
        return [
            NamedIssue(issue.reference, issue.closes and twin.closes, issue.is_umbrella)
            for issue in self.first.issues
            if (twin := theirs.get(issue.reference))
        ]

    @cached_property
    def words(self) -> tuple[Shared, list[str]]:
        return shared_words(self.first.title, self.second.title)

    @property
    def is_one_diff(self) -> bool:
        return self.first.likeness.fingerprint == self.second.likeness.fingerprint

    @property
    def have_one_text(self) -> bool:
        """The same lines, but for small edits."""
        return self.lines.of_larger >= 0.6

    @property
    def have_one_subject(self) -> bool:
        words, _ = self.words
        return words.both >= 2 and words.of_smaller >= 0.6 and words.of_larger >= 0.4

    @property
    def fix_one_issue(self) -> bool:
        if not any(issue.closes and not issue.is_umbrella for issue in self.issues):
            return False
        # One author's two are more often the parts of one fix.
        are_rivals = self.first.author != self.second.author
        return are_rivals or bool(self.overlap.names.both) or self.lines.of_smaller >= 0.3

    @property
    def do_one_job(self) -> bool:
        """Other lines in the same places, for what is said to be the same purpose."""
        is_same_place = self.overlap.names.of_larger >= 0.5 or self.lines.of_larger >= 0.3
        names_one_issue = any(not issue.is_umbrella for issue in self.issues)
        return is_same_place and (names_one_issue or self.have_one_subject)

    def evidence(self) -> Iterator[str]:
        both = f"#{self.first.number} and #{self.second.number}"
        closed = [issue.reference for issue in self.issues if issue.closes]
        if self.is_one_diff:
            yield f"{both} make exactly the same change."
        if closed:
            yield f"{both} both close {_few(closed)}."
        if not self.is_one_diff and self.lines.of_smaller >= 0.2:
            yield self._about_lines()
        if self.overlap.touched:
            yield f"Both change {_few_names(self.overlap.touched)}."
        if self.overlap.defined:
            yield f"Both add {_few_names(self.overlap.defined)}."
        if self.overlap.files and not self.overlap.names.both:
            yield f"Both change {_few([as_code(file.path) for file, _ in self.overlap.files])}."
        if self.issues and not closed:
            yield f"Both mention {_few([issue.reference for issue in self.issues])}."
        if self.have_one_subject:
            yield f"Both titles speak of {_few([as_code(word) for word in self.words[1]], most=5)}."

    def _about_lines(self) -> str:
        lines = self.lines
        what = count(round(lines.both), "changed line")
        of_code = " of code" if lines != self.overlap.lines else ""
        return (
            f"They have {'about ' if lines.is_estimate else ''}{what}{of_code} in common, "
            f"of {lines.first:,} in #{self.first.number} and {lines.second:,} in #{self.second.number}."
        )


def _few(items: list[str], most: int = 3) -> str:
    return in_words(some(items, most))


def _few_names(names: list[tuple[str, str]]) -> str:
    files = {path for path, _ in names}
    where = as_code(names[0][0]) if len(files) == 1 else count(len(files), "file")
    outermost_first = sorted({name for _, name in names}, key=lambda name: (name.count("."), name))
    return f"{_few([as_code(name) for name in outermost_first])} in {where}"
