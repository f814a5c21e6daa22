"""Turns a tool's run into findings, and a note on all that is not shown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.report import Finding, FindingSource, Place
from reviewhub.analysis.uploads.selection import Changed, Selection, Whereabouts
from reviewhub.analysis.uploads.texts import first_sentence, one_line
from reviewhub.analysis.uploads.values import Result, RuleHelp, ToolRun
from reviewhub.analysis.wording import as_code, count, listing, shorten

MOST_FINDINGS = 100
MOST_PLACES = 100

_LONGEST_RULE = 100
_NUMBER = re.compile(r"\b\d+\b")
_REASON = re.compile(r"^#+ Why is this bad\?\s+(.*)", re.MULTILINE | re.DOTALL)  # Of ruff and clippy.

_Repeats = Sequence[tuple[Result, list[Place]]]


@dataclass(frozen=True)
class Outcome:
    name: str
    note: str
    is_complete: bool
    findings: tuple[Finding, ...]
    in_diff: int
    left_out: int


def outcome_of(run: ToolRun, files: Iterable[Changed], base_paths: Set[str]) -> Outcome:
    """`run` must be masked already: its texts are cut short here."""
    selection = Selection(run, files, base_paths)
    repeats = defaultdict(list)
    for result, places in sorted(selection.shown, key=lambda each: _order(each[0], each[1][0])):
        # Messages hold line numbers, as in "redefinition of `x` from line 12".
        problem = _NUMBER.sub("0", one_line(result.message))
        repeats[digest(FindingSource.TOOL, run.name, result.rule, problem)].append((result, places))
    kept = dict(list(repeats.items())[:MOST_FINDINGS])
    findings = tuple(_finding(run, fingerprint, group) for fingerprint, group in kept.items())
    over_cap = sum(len(group[MOST_PLACES if key in kept else 0 :]) for key, group in repeats.items())

    gaps = list(_gaps(run, selection, over_cap))
    return Outcome(
        name=run.name,
        note=" ".join([_tally(run, selection), *gaps, *_remarks(run, selection)]),
        is_complete=not gaps,
        findings=findings,
        in_diff=len(selection.shown),
        left_out=len(run.results) - len(selection.shown) + over_cap + run.set_aside,
    )


def _order(result: Result, place: Place) -> tuple[object, ...]:
    """Worst first. Tools that work in parallel write their results in any order."""
    return result.severity, place.path, place.line, result.rule, result.message


def _finding(run: ToolRun, fingerprint: str, repeats: _Repeats) -> Finding:
    first = repeats[0][0]
    places = {place.key: place for _, places in repeats[:MOST_PLACES] for place in places}
    # None of our rules has a colon in its id. The end of a long id is the part that tells it apart.
    rule = f"{run.tool}:{one_line(first.rule)[len(run.tool) + 1 - _LONGEST_RULE :]}"
    message = one_line(first.message) or rule
    title = shorten(first_sentence(message))
    varies = any(result.message != first.message for result, _ in repeats)
    caveat = "The numbers are those of the first place." if varies else ""
    help_ = run.helps[first.rule]
    address = one_line(help_.address)
    fix = one_line(first.fix).removesuffix(".")
    return Finding(
        fingerprint=fingerprint,
        rule=rule,
        severity=first.severity,
        title=title,
        places=tuple(places.values()),
        what=" ".join(filter(None, ["" if title == message.removesuffix(".") else message, caveat])),
        why=_reason(help_, message),
        how=" ".join(filter(None, [fix and f"{fix}.", address and f"See {address}"])),
        source=FindingSource.TOOL,
        source_name=run.name,
    )


def _reason(help_: RuleHelp, message: str) -> str:
    """One paragraph of what may be a whole manual page, or only the message again."""
    section = _REASON.search(help_.description)
    text = one_line((section[1] if section else help_.description).strip().partition("\n\n")[0])
    is_repeat = SequenceMatcher(None, text.split(), message.split()).ratio() > 0.5
    return "" if is_repeat or text.startswith("#") else text


def _tally(run: ToolRun, selection: Selection) -> str:
    counts = selection.counts
    others = {
        "elsewhere": counts[Whereabouts.ELSEWHERE],
        "outside the repository": counts[Whereabouts.OUTSIDE_REPOSITORY],
        "with no location": counts[Whereabouts.NOWHERE],
        "passed, suppressed or gone": run.set_aside,
    }
    parts = [
        f"{count(counts[Whereabouts.IN_DIFF], 'result')} in the diff",
        *(f"{number:,} {where}" for where, number in others.items() if number),
    ]
    return f"{f'{run.name} {run.version}'.strip()}: {'; '.join(parts)}."


def _gaps(run: ToolRun, selection: Selection, over_cap: int) -> Iterator[str]:
    """Why its silence about a problem proves nothing."""
    if run.has_failed:
        yield "The tool did not finish, so there may be more."
    if selection.stray_path:
        yield (
            f"No path matched a file of the repository, so nothing could be shown. One is "
            f"{_quoted(selection.stray_path)}. Check `root` and `folder` in the upload's address."
        )
    if omitted := selection.counts[Whereabouts.IN_OMITTED_FILE]:
        names = listing(one_line(path, 200) for path in sorted(selection.omitted_paths))
        yield f"{count(omitted, 'result')} could not be placed, as a limit kept out the diff of {names}."
    if over_cap:
        yield (
            f"{count(over_cap, 'result')} in the diff did not fit: a tool shows its worst "
            f"{MOST_FINDINGS} findings, with {MOST_PLACES} results in each."
        )


def _remarks(run: ToolRun, selection: Selection) -> Iterator[str]:
    if selection.is_root_in_doubt:
        yield f"The checkout was taken to be {_quoted(selection.root)}. If it was not, upload with `root`."
    if run.complaints:
        yield f"It reported {count(len(run.complaints), 'problem')} of its own: {_quoted(run.complaints[0])}."


def _quoted(text: str) -> str:
    return as_code(one_line(text), 200)
