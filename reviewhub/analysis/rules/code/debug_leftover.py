import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_DEBUGGER = re.compile(
    r"breakpoint|(?:i?pdb|pudb|pytest|__import__\(.i?pdb.\))\.set_trace|IPython\.embed|debugpy\.wait_for_client"
)
_PRINTS = frozenset({"print", "pprint.pprint", "icecream.ic"})
_TALKS_TO_PEOPLE = re.compile(
    r"(?:^|[/_.])(?:cli|cmd|cmdline|commands?|console|shell|main|repl|tools?|debug\w*|profil\w+|log\w*"
    r"|p?print\w*|show|display|report\w*|dump|usage|help|summar\w+|progress|prompt_user)(?:[/_.]|$)",
    re.IGNORECASE,
)
_READS_ARGUMENTS = re.compile(r"^(?:import|from) (?:argparse|click|typer|fire)\b", re.M)


@rule("code/debug-leftover", Severity.P2)
def debug_leftover(scope: Scope) -> Iterator[Problem]:
    """A debugger call, or a stray `print` in library code, was left in.

    **Why it matters:** a debugger stops the program, and prints get into every user's output.

    **How to fix it:** delete the line, or use the module's logger.

    **Stays quiet on:** prints in scripts, examples, tests and command-line code; functions meant to show
    something; output to a given `file=`; anything behind a debug or verbose flag.
    """
    for hit in introduced_code(
        scope, _detect, clues=("print", "breakpoint", "set_trace", "embed(", "debugpy", "icecream")
    ):
        if hit.subject in _PRINTS:
            yield hit.problem(
                title="Library code prints to standard output",
                what=f"{hit.place} calls `{hit.subject}`.",
                why="Every program that uses this code gets that text in its output, and cannot turn it off.",
                how=(
                    "Delete it if it was for debugging. "
                    "Otherwise use `logger.debug(...)` or `logger.info(...)`."
                ),
            )
        else:
            yield hit.problem(
                title="A debugger call was left in",
                what=f"{hit.place} calls `{hit.subject}()`.",
                why="The program stops there and waits for input, which hangs a server or a CI job.",
                how="Delete the line.",
            )


def _detect(code: Code) -> Iterator[Hit]:
    for call, name in code.calls:
        is_suspect = _DEBUGGER.fullmatch(name) or (name in _PRINTS and _is_in_a_library(call, code))
        if is_suspect and not _is_asked_for(call) and not paths.is_fixture(code.path):
            yield code.hit(call, name)


def _is_in_a_library(call: Node, code: Code) -> bool:
    is_in_a_library = (
        paths.is_product(code.path)
        and paths.is_importable(code.path)
        and not paths.is_benchmark(code.path)
        and not code.side.source.is_a_program
        and not nodes.keyword_of(call, "file")
        and not _TALKS_TO_PEOPLE.search(f"{code.path}/{nodes.dotted_name(call)}")
        and not _READS_ARGUMENTS.search(code.text)
    )
    if is_in_a_library and code.side.file.is_fragment:
        code.side.scope.leave_out(code.path, "The patch holds too little to judge a `print` in")
        return False
    return is_in_a_library


def _is_asked_for(call: Node) -> bool:
    return nodes.is_behind_a_debug_flag(call) or bool(re.search(r"debug|pdb", nodes.dotted_name(call), re.I))
