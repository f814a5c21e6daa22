"""The signs that two pull requests do the same thing."""

from dataclasses import dataclass
from functools import cached_property

from reviewhub.analysis.likeness.kinship import are_siblings
from reviewhub.analysis.likeness.overlap import Overlap, Shared
from reviewhub.analysis.likeness.values import NamedIssue, Submission
from reviewhub.analysis.likeness.wording import share_a_subject


@dataclass(frozen=True)
class Pair:
    first: Submission  # The lower number.
    second: Submission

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
    def have_one_subject(self) -> bool:
        return share_a_subject(self.first, self.second)

    @property
    def is_one_diff(self) -> bool:
        return self.first.likeness.fingerprint == self.second.likeness.fingerprint

    @property
    def have_one_text(self) -> bool:
        """The same lines, but for small edits."""
        lines, added = self.lines, self.overlap.additions
        is_one_line_more = lines.of_smaller == 1 and lines.larger - lines.smaller == 1
        # To remove the same lines and put others in their place is only to conflict.
        add_the_same = added.of_smaller >= 0.5 if added.smaller else added.larger <= lines.both / 4
        return (lines.of_larger > 0.5 or is_one_line_more) and add_the_same and not are_siblings(self.overlap)

    @property
    def close_one_issue(self) -> bool:
        return any(issue.closes and not issue.is_umbrella for issue in self.issues)

    @property
    def are_rival_fixes(self) -> bool:
        """Wherever they mend it. One author's two are more often the parts of one fix."""
        return self.close_one_issue and self.first.author != self.second.author

    @property
    def do_one_job(self) -> bool:
        """Other lines in the same places, for what is said to be the same purpose."""
        names, lines = self.overlap.names, self.lines
        if self.close_one_issue and (names.both or lines.of_smaller >= 0.3):
            return True
        is_same_place = (
            names.of_larger >= 0.5
            or lines.of_larger >= 0.3
            or (names.of_smaller >= 0.5 and lines.of_smaller >= 0.3)
        )
        mention_one_issue = any(not issue.is_umbrella for issue in self.issues)
        return is_same_place and (mention_one_issue or self.have_one_subject)
