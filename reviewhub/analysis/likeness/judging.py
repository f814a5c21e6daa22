"""Decides whether two pull requests are duplicates, and says why."""

from collections.abc import Iterator

from reviewhub.analysis.likeness.kinship import are_kin, one_holds_the_other, share_history
from reviewhub.analysis.likeness.pair import Pair
from reviewhub.analysis.likeness.values import Submission, Verdict
from reviewhub.analysis.wording import as_code, count, in_words, some

_MOST_PATHS = 20


def judge(one: Submission, other: Submission) -> Verdict | None:
    """None unless they are duplicates. Their order does not matter."""
    pair = Pair(*sorted((one, other), key=lambda each: each.number))
    if not _are_alike(pair) or are_kin(pair.first, pair.second):
        return None
    files = dict.fromkeys([*pair.overlap.code_files, *pair.overlap.files])
    return Verdict(tuple(_evidence(pair)), tuple(file.path for file, _ in files)[:_MOST_PATHS])


def _are_alike(pair: Pair) -> bool:
    first, second = pair.first.likeness, pair.second.likeness
    if not (first.fingerprint and second.fingerprint):
        return False
    if pair.is_one_diff:
        return True
    if share_history(first, second):
        return False
    if pair.are_rival_fixes:
        return True
    return (pair.have_one_text or pair.do_one_job) and not one_holds_the_other(pair.overlap)


def _evidence(pair: Pair) -> Iterator[str]:
    both = f"#{pair.first.number} and #{pair.second.number}"
    closed = [issue.reference for issue in pair.issues if issue.closes]
    if pair.is_one_diff:
        yield f"{both} make exactly the same change."
    if closed:
        yield f"{both} both close {_few(closed)}."
    if not pair.is_one_diff and pair.lines.of_smaller >= 0.2:
        yield _about_lines(pair)
    if pair.overlap.touched:
        yield f"Both change {_few_names(pair.overlap.touched)}."
    if pair.overlap.defined:
        yield f"Both add {_few_names(pair.overlap.defined)}."
    if pair.overlap.files and not pair.overlap.names.both:
        yield f"Both change {_few([as_code(file.path) for file, _ in pair.overlap.files])}."
    if pair.issues and not closed:
        yield f"Both mention {_few([issue.reference for issue in pair.issues])}."
    if pair.have_one_subject:
        # No word is quoted: it could be a piece of a secret, which masking would no longer know.
        yield "They are described in much the same words."


def _about_lines(pair: Pair) -> str:
    lines = pair.lines
    what = count(round(lines.both), "changed line")
    of_code = " of code" if lines != pair.overlap.lines else ""
    return (
        f"They have {'about ' if lines.is_estimate else ''}{what}{of_code} in common, "
        f"of {lines.first:,} in #{pair.first.number} and {lines.second:,} in #{pair.second.number}."
    )


def _few(items: list[str]) -> str:
    return in_words(some(items, 3))


def _few_names(names: list[tuple[str, str]]) -> str:
    files = {path for path, _ in names}
    where = as_code(names[0][0]) if len(files) == 1 else count(len(files), "file")
    outermost_first = sorted({name for _, name in names}, key=lambda name: (name.count("."), name))
    return f"{_few([as_code(name) for name in outermost_first])} in {where}"
