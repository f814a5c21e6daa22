"""REVIEW.md: the evidence, aspect by aspect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewhub.analysis.report import Finding, FindingStatus, Report
from reviewhub.analysis.wording import count, in_words, some
from reviewhub.reports import prose
from reviewhub.reports.escaping import as_plain, as_span
from reviewhub.reports.package import figures, markup, roadmap, since
from reviewhub.reports.package.architecture import architecture, no_edits
from reviewhub.reports.package.aspects import Aspect, aspect_of_rule
from reviewhub.reports.package.decision import ONLY_PEOPLE_APPROVE, decision, unparsed_code
from reviewhub.reports.package.entries import Entry, headline, tally, where
from reviewhub.reports.package.markup import bullets, view_link, words
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import REVIEW, STARTER
from reviewhub.reports.package.recommendations import recommendations
from reviewhub.reports.package.score import score_of
from reviewhub.reports.package.strengths import NONE_FOUND, strengths_of
from reviewhub.reports.starter.module import untested

_MOST_PLACES = 10
_MOST_RULES = 4
_LONGEST_EXPLANATION = 2_000


def review(materials: Materials, entries: Sequence[Entry]) -> str:
    report = materials.report
    by_aspect = {aspect: [entry for entry in entries if entry.aspect is aspect] for aspect in Aspect}
    worst_first = dict.fromkeys(entry.aspect for entry in entries)
    return markup.document(
        [
            f"# Review of {figures.subject(materials)}",
            decision(report),
            bullets(f"{view_link(REVIEW, aspect)}: {tally(by_aspect[aspect])}" for aspect in worst_first),
            *since.in_full(report, entries),
            *(block for aspect in Aspect for block in _aspect(materials, aspect, by_aspect[aspect])),
            *_weightless(materials),
            "## Roadmap",
            *roadmap.in_full(materials),
            "## Recommendations",
            bullets(recommendations(materials, entries)) or "The evidence suggests none.",
            "## Strengths",
            bullets(strength.with_evidence for strength in strengths_of(materials)) or NONE_FOUND,
            "## Verdict",
            f"Ready to merge? **{report.assessment.ready.label}.** {score_of(report)}. {ONLY_PEOPLE_APPROVE}",
            bullets(_validation_notes(report)),
        ]
    )


def _aspect(materials: Materials, aspect: Aspect, entries: Sequence[Entry]) -> Iterator[str]:
    yield f"## {aspect}"
    if aspect is Aspect.ARCHITECTURE:
        yield from architecture(materials)
    lead = [
        no_edits(materials) if aspect is Aspect.ARCHITECTURE else "",
        "" if entries else _nothing_open(materials.report, aspect),
        _reach_of_tests(materials) if aspect is Aspect.TESTS else "",
    ]
    yield " ".join(filter(None, lead))
    for entry in entries:
        if entry.is_in_full:
            yield from _finding(materials, entry)
    if rest := [entry for entry in entries if not entry.is_in_full]:
        yield f"### {count(len(rest), 'more finding')}"
        yield bullets(f"{e.label}. {headline(e.finding)}, in {where(materials, e.finding)}" for e in rest)


def _nothing_open(report: Report, aspect: Aspect) -> str:
    rules = [rule for rule in report.validation.ran if (aspect_of_rule(rule) or Aspect.QUALITY) is aspect]
    if not report.files:
        return "Nothing to check."
    if not rules:
        what = "The design was not checked" if aspect is Aspect.ARCHITECTURE else "Not checked"
        return f"{what}: no rule on {aspect.lower()} ran."
    extent = " in the part that was checked" * report.validation.is_partial
    names = in_words(some([as_span(rule) for rule in rules], _MOST_RULES))
    outcome = f"No open finding{extent} from {names}, and no other rule looked at this."
    return outcome if aspect is Aspect.DOCS else f"{outcome} {unparsed_code(report)}".strip()


def _reach_of_tests(materials: Materials) -> str:
    if missed := [as_span(symbol.name) for symbol in untested(materials.outline)]:
        share = f"{len(missed):,} of {len(materials.outline.present):,}"
        return (
            f"New or changed public names that no test touches ({share}): "
            f"{in_words(some(missed, _MOST_PLACES))}. See {view_link(STARTER)}."
        )
    return ""


def _finding(materials: Materials, entry: Entry) -> Iterator[str]:
    finding = entry.finding
    places = [markup.code_link(materials, each.path, each.line, each.end_line) for each in finding.places]
    outdated = " Its lines have changed since it was made." * finding.is_outdated
    yield f"### {as_plain(entry.heading)}"
    yield (
        f"**{finding.severity}** {as_span(finding.rule)}, "
        f"in {in_words(some(places, _MOST_PLACES)) or 'the whole change'}.{outdated}"
    )
    if finding.places and finding.places[0].excerpt and entry.is_before_merge:
        yield markup.excerpt(finding.places[0])
    parts = prose.explanation(finding).items()
    yield bullets(f"**{label}:** {words(text, _LONGEST_EXPLANATION)}" for label, text in parts)


def _weightless(materials: Materials) -> Iterator[str]:
    findings = [finding for finding in materials.report.findings if not finding.counts]
    if not findings:
        return
    yield "## Findings with no weight"
    yield "These change no score, estimate or decision."
    if advisory := [finding for finding in findings if finding.status is not FindingStatus.DISMISSED]:
        yield "### Advisory, until a reviewer confirms them"
        yield bullets(
            f"{_brief(materials, finding)} {words(finding.what, 600)}".strip() for finding in advisory
        )
    if dismissed := [finding for finding in findings if finding.status is FindingStatus.DISMISSED]:
        yield "### Dismissed"
        yield bullets(_brief(materials, finding) for finding in dismissed)


def _brief(materials: Materials, finding: Finding) -> str:
    return f"{headline(finding)}, in {where(materials, finding)}."


def _validation_notes(report: Report) -> Iterator[str]:
    """Without the commands, which are action items."""
    notes = prose.validation_notes(replace(report, validation=replace(report.validation, commands=())))
    return (words(note, 1_000) for note in notes)
