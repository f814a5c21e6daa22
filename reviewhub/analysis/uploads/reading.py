"""Turns a SARIF file into one run for each tool."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reviewhub.analysis.uploads import paths, sarif, severities
from reviewhub.analysis.uploads.lookup import Lookup
from reviewhub.analysis.uploads.texts import as_name, kept
from reviewhub.analysis.uploads.values import Options, Result, RuleHelp, Span, ToolRun
from reviewhub.errors import BadInput

MOST_RUNS = 2_000  # A compiler writes one for each source file.
MOST_RESULTS = 100_000

_MOST_LOCATIONS = 10
_MOST_COMPLAINTS = 1_000
_OUR_NAME = "reviewhub"
_NO_PROBLEM = ("pass", "notApplicable", "informational")


def read_sarif(raw: bytes, options: Options) -> list[ToolRun]:
    """Runs that ReviewHub made are left out: its findings are there already."""
    log = sarif.parse(raw)
    if len(log.runs) > MOST_RUNS or sum(len(run.results or ()) for run in log.runs) > MOST_RESULTS:
        raise BadInput(
            f"A file may hold {MOST_RUNS:,} runs and {MOST_RESULTS:,} results at most. "
            "Run the tool on the changed files only."
        )
    by_name = defaultdict(list)
    for run in log.runs:
        if not (tool := as_name(run.tool.driver.name)):
            raise BadInput("A run does not say which tool made it, in `tool.driver.name`.")
        if tool.lower() != _OUR_NAME:
            category = options.category or kept(run.automation_details.id).rpartition("/")[0]
            by_name[tool, as_name(category)].append(run)
    return [_merge(tool, category, runs, options) for (tool, category), runs in by_name.items()]


def _merge(tool: str, category: str, runs: Sequence[sarif.Run], options: Options) -> ToolRun:
    results, helps = [], {}
    for run in runs:
        lookup = Lookup(run)
        for result in filter(_is_problem, run.results or ()):
            rule = lookup.rule_of(result)
            results.append(read := _read(result, rule, lookup, options))
            if read.rule not in helps:
                helps[read.rule] = RuleHelp(kept(rule.full_description.text), kept(rule.help_uri))
    invocations = [invocation for run in runs for invocation in run.invocations]
    complaints = sorted(
        (
            notification
            for each in invocations
            for notification in (*each.tool_execution_notifications, *each.tool_configuration_notifications)
            if notification.level in ("error", "warning")
        ),
        key=lambda notification: notification.level != "error",
    )
    driver = runs[0].tool.driver
    return ToolRun(
        tool=tool,
        category=category,
        version=as_name(driver.semantic_version or driver.version),
        root=paths.tidy(options.root),
        results=tuple(results),
        helps=helps,
        set_aside=sum(len(run.results or ()) for run in runs) - len(results),
        complaints=tuple(kept(each.message.text) for each in complaints[:_MOST_COMPLAINTS]),
        has_failed=any(run.results is None for run in runs)
        or not all(invocation.execution_successful for invocation in invocations)
        or any(each.level == "error" for each in complaints),
    )


def _is_problem(result: sarif.Result) -> bool:
    is_suppressed = {suppression.status for suppression in result.suppressions} == {"accepted"}
    return not (result.kind in _NO_PROBLEM or is_suppressed or result.baseline_state == "absent")


def _read(result: sarif.Result, rule: sarif.Rule, lookup: Lookup, options: Options) -> Result:
    rule_id = kept(result.rule_id or result.rule.id or rule.id)
    score = result.properties.security_severity or rule.properties.security_severity
    return Result(
        rule=rule_id,
        severity=severities.weigh(lookup.level_of(result), score, options.severity),
        message=lookup.text_of(result.message, result).strip() or kept(rule.short_description.text),
        fix=lookup.text_of(result.fixes[0].description, result) if result.fixes else "",
        spans=tuple(_spans(result, lookup, options.folder)),
    )


def _spans(result: sarif.Result, lookup: Lookup, folder: str) -> Iterator[Span]:
    for location in result.locations[:_MOST_LOCATIONS]:
        if path := lookup.path_of(location.physical_location.artifact_location):
            region = location.physical_location.region
            # In a notebook, tools count the lines of its cells, not those of the file.
            line = 0 if path.endswith(".ipynb") else max(region.start_line, 0)
            # The end is exclusive, so a region that ends in the first column holds nothing of that line.
            end_line = max(line, region.end_line - (region.end_column == 1))
            yield Span(paths.tidy(posixpath.join(folder, path)) if folder else path, line, end_line)
