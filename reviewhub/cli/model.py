"""`reviewhub model`: tries out the model at REVIEWHUB_MODEL_URL, with no database."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.benchmark import cases, scoring
from reviewhub.analysis.model.benchmark.scoring import Figures, Grade, Result
from reviewhub.analysis.model.benchmark.trials import Trial, trials_of
from reviewhub.analysis.model.ledger import Unlimited
from reviewhub.analysis.model.review import Advice, ask_model
from reviewhub.analysis.standards import standards_from
from reviewhub.analysis.standards.mistakes import suggestion
from reviewhub.analysis.wording import count
from reviewhub.cli.arguments import Parser, one_line
from reviewhub.cli.model_settings import endpoint_from_environment
from reviewhub.cli.review import commits
from reviewhub.cli.streams import tell, write
from reviewhub.clients.model import Endpoint, ModelError, check_endpoint
from reviewhub.errors import BadInput
from reviewhub.git.command import GitError
from reviewhub.limits import Limits
from reviewhub.reports.prose import printable


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    endpoint = endpoint_from_environment()
    return _check(endpoint) if options.action == "check" else _benchmark(endpoint, options)


def _check(endpoint: Endpoint) -> int:
    try:
        check_endpoint(endpoint)
    except ModelError as error:
        tell(str(error))
        return 1
    write(f"{endpoint.model} answers at {endpoint.url}, and follows a JSON schema.\n")
    return 0


def _benchmark(endpoint: Endpoint, options: argparse.Namespace) -> int:
    limits = Limits.from_environment()
    standards = standards_from(options.standards, limits)
    trials = _trials(options, limits)

    def ask(trial: Trial) -> Advice:
        tell(f"Asking the model, change {trials.index(trial) + 1} of {len(trials)}: {trial.name}")
        return ask_model(trial.change, standards, limits, endpoint, Unlimited())

    results = list(scoring.run(trials, ask))
    figures = Figures.of(results)
    if options.format == "json":
        content = {"model": endpoint.model, **asdict(figures), "changes": list(map(_as_json, results))}
        write(json.dumps(content, indent=2) + "\n")
    else:
        write("".join(f"{printable(line)}\n" for line in _as_text(results, figures)))
    return int(figures.failed > 0)


def _trials(options: argparse.Namespace, limits: Limits) -> list[Trial]:
    def read_commits(target: str) -> Change:
        try:
            return commits.subject(target, options.folder, limits).change
        except GitError as error:
            raise BadInput(f"git could not read it. It said: {one_line(str(error))}") from None

    known = {
        case.name: case for case in (cases.read(options.cases, limits) if options.cases else cases.built_in())
    }
    for name in set(options.only) - known.keys():
        raise BadInput(f"There is no case called {name!r}. {suggestion(name, known)}")
    chosen = (case for name, case in known.items() if name in options.only or not options.only)
    return [trial for case in chosen for trial in trials_of(case, limits, read_commits)]


def _as_json(result: Result) -> dict[str, object]:
    advice = result.advice
    return {
        "name": result.trial.name,
        "grade": result.grade,
        "note": advice.note if advice else "",
        "findings": [
            {"path": place.path, "line": place.line, "title": finding.title, "what": finding.what}
            for finding in (advice.findings if advice else ())
            for place in finding.places
        ],
    }


def _as_text(results: Sequence[Result], figures: Figures) -> Iterator[str]:
    for result in results:
        if result.advice:
            yield f"{result.grade:<13}{result.trial.name}"
            if result.grade is Grade.FAILED:
                yield f"{'':<13}{result.advice.note}"
    fates = ", ".join(
        f"{number} {fate} ({figures.proposed_at_defects[fate]})" for fate, number in figures.proposed.items()
    )
    unfinished = f", and {figures.not_run} more not run" if figures.not_run else ""
    rows = {
        "Score": "none: it needs answers for both a defect and a clean change"
        if figures.score is None
        else f"{figures.score:.2f}, where 1 is perfect and 0 is no better than silence",
        "Defects found": f"{figures.found} of {figures.defects}",
        "Findings beside them": f"{figures.other_findings}",
        "False alarms": f"in {figures.false_alarms} of {count(figures.clean, 'clean change')}",
        "Failed": f"{count(figures.failed, 'change')}{unfinished}. These are in none of the figures above.",
        "Proposed (at a defect)": fates,
        "Cost": f"{count(figures.tokens, 'token')}, {figures.seconds:,.0f} s",
    }
    yield ""
    yield from (f"{label:<24}{value}" for label, value in rows.items())


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="reviewhub model",
        description="Try out the model that REVIEWHUB_MODEL_URL and REVIEWHUB_MODEL_NAME name.",
    )
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("check", help="make one tiny request")
    benchmark = actions.add_parser("benchmark", help="measure it against changes with known defects")
    benchmark.add_argument(
        "cases", nargs="?", type=Path, metavar="CASES", help="a TOML file (default: the built-in cases)"
    )
    benchmark.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="just this case; may be repeated"
    )
    benchmark.add_argument(
        "-C",
        dest="folder",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the repository, for cases that name commits",
    )
    benchmark.add_argument(
        "--standards", default="ml-research", metavar="PACK|FILE", help="default: ml-research"
    )
    benchmark.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    return parser
