"""Runs the rules over a change and accounts for whatever they could not check."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reviewhub.analysis.change import Change
from reviewhub.analysis.checklists import still_to_do
from reviewhub.analysis.findings import to_findings
from reviewhub.analysis.report import FileStat, Finding, Report, Validation
from reviewhub.analysis.rule import Needs, Problem, Rule
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.analysis.secrets import mask
from reviewhub.analysis.standards import FILE_NAME, BadStandards, Standards, parse_standards
from reviewhub.analysis.wording import listing
from reviewhub.git.command import GitTimeout
from reviewhub.limits import Limits

logger = logging.getLogger(__name__)

_NAMES_IN_A_REMARK = 20


def analyze(change: Change, limits: Limits, standards: Standards) -> Report:
    """A rule that crashes or runs out of time makes the report partial, and what it had found is kept."""
    scope = Scope(change, limits)
    found: list[tuple[Rule, list[Problem]]] = []
    failures: dict[str, str] = {}
    for rule in standards.rules:
        if _can_run(rule, change):
            problems: list[Problem] = []
            found.append((rule, problems))
            if failure := _run(rule, scope, problems):
                failures[rule.id] = failure

    gaps = [*change.gaps, *failures.values(), *_gaps(scope, standards.rules)]
    questions, commands = still_to_do(scope, standards.checklists)
    return Report(
        base=change.base,
        head=change.head,
        files=tuple(FileStat(file.path, file.added, file.removed) for file in change.files),
        findings=tuple(sorted(_findings(found, scope, standards), key=lambda finding: finding.severity)),
        validation=Validation(
            ran=tuple(rule.id for rule, _ in found if rule.id not in failures),
            not_checked=(*change.remarks, *gaps, *_remarks(scope, standards.rules)),
            is_partial=bool(gaps),
            failed=tuple(failures),
            commands=commands,
            unread=_unread(scope),
            left_out=tuple(sorted({path for paths in scope.left_out.values() for path in paths})),
        ),
        open_questions=(*_about_new_standards(scope), *questions),
    )


def _about_new_standards(scope: Scope) -> Iterator[str]:
    """They have no say in this review, but a mistake in them is best caught before the merge."""
    for file in scope.files:
        if file.path == FILE_NAME and file.head and not file.is_fragment:
            try:
                parse_standards(file.head.text)
            except BadStandards as mistake:
                yield f"Should this be merged with a mistake in its standards? {mask(str(mistake))}"


def _can_run(rule: Rule, change: Change) -> bool:
    return {
        Needs.REPOSITORY: change.repo is not None,
        Needs.COMMITS: change.has_commits,
        Needs.DESCRIPTION: change.description is not None,
    }.get(rule.needs, True)


def _run(rule: Rule, scope: Scope, problems: list[Problem]) -> str | None:
    """Adds to `problems`, and says why if the rule did not get to its end."""
    try:
        scope.seconds_left()
        problems.extend(rule.check(scope.narrowed(rule.paths, whole_files=rule.needs is Needs.WHOLE_FILES)))
    except (OutOfTime, GitTimeout):
        return f"`{rule.id}` did not finish within the limit of {scope.limits.analysis_seconds} seconds."
    except Exception as error:
        logger.exception("The rule %s failed on %s..%s", rule.id, scope.change.base, scope.change.head)
        return f"`{rule.id}` failed with an internal error ({type(error).__name__})."
    return None


def _findings(
    found: list[tuple[Rule, list[Problem]]], scope: Scope, standards: Standards
) -> Iterator[Finding]:
    taken = {
        (outranked, spot.source.path, spot.line)
        for rule, problems in found
        for outranked in rule.outranks
        for problem in problems
        for spot in problem.spots
    }
    for rule, problems in found:
        kept = []
        is_concerned = not scope.change.files or any(diff.path in rule.paths for diff in scope.change.files)
        for problem in problems:
            spots = [
                spot
                for spot in problem.spots
                if spot.source.path in rule.paths and (rule.id, spot.source.path, spot.line) not in taken
            ]
            if spots or (is_concerned and not problem.spots):
                kept.append(replace(problem, spots=spots))
        search = standards.searches.get(rule.id, "")
        yield from (replace(finding, search=search) for finding in to_findings(rule, kept, scope))


def _gaps(scope: Scope, rules: Iterable[Rule]) -> Iterator[str]:
    """What makes a report partial."""
    for reason, paths in scope.left_out.items():
        yield f"{reason}: {listing(sorted(paths), most=None)}."
    if scope.change.repo is None and (ids := _needing(Needs.REPOSITORY, rules)):
        yield f"Not run, because they need the repository: {ids}."
    fragments = sorted(file.path for file in scope.files if file.is_fragment and file.language.is_parsed)
    if fragments and (ids := _needing(Needs.WHOLE_FILES, rules)):
        yield f"The patch holds only parts of {listing(fragments, most=None)}, so these skipped them: {ids}."


def _remarks(scope: Scope, rules: Iterable[Rule]) -> Iterator[str]:
    """What gets less than a full check by design, which does not make a report partial."""
    if scope.change.description is None and (ids := _needing(Needs.DESCRIPTION, rules)):
        yield f"Not run, because there is no pull request's title and description to read: {ids}."
    if not scope.change.has_commits and (ids := _needing(Needs.COMMITS, rules)):
        yield f"Not run, because there are no commits to read: {ids}."
    written = [file for file in scope.files if file.head]
    groups = {
        "Checked as text only, so not for syntax, imports, calls or error handling": [
            file.path for file in written if file.is_authored and not file.language.is_parsed
        ],
        "Generated or vendored, so checked for secrets and private paths only": [
            file.path for file in written if not file.is_authored
        ],
        "Binary files, links and submodules are not read": [
            diff.path
            for diff in scope.change.files
            if diff.new and (diff.is_binary or not diff.new.is_regular_file)
        ],
    }
    for remark, group in groups.items():
        if group:
            yield f"{remark}: {listing(group, most=_NAMES_IN_A_REMARK)}."


def _unread(scope: Scope) -> tuple[str, ...]:
    read = {file.path for file in scope.files if file.head and file.is_authored}
    return tuple(diff.path for diff in scope.change.files if diff.new and diff.path not in read)


def _needing(need: Needs, rules: Iterable[Rule]) -> str:
    ids = [rule.id for rule in rules if rule.needs is need]
    return listing(ids, most=None) if ids else ""
