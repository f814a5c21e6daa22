import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.habits import Habits
from reviewhub.analysis.python.syntax import text_of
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
_FROM_THE_ENVIRONMENT = r"""\w*\.?(?:environ(?:\.get\(|\[)|getenv\()\s*(?!\s|["']\w*(?:RANK|WORLD_SIZE))"""
_SETTING = re.compile(rf"\b(\w+)(?:: \w+)? = (?:\w*\(\s*)*{_FROM_THE_ENVIRONMENT}")
_ALIAS = re.compile(r"\b(\w+) = (?:\w+\.)?(\w+)$", re.MULTILINE)
_PICKS_A_MODE = re.compile(r"""[=!]= ["'](?!(?:[01]|true|false|on|off|yes|no)["'])""", re.IGNORECASE)
_SENTENCE = re.compile(r"\b[A-Z][a-z]+ +\S|(?:\b[A-Za-z]+[,:]? +(?:\{\} +)?){2}[A-Za-z]+\b(?!=)")
_TRACE_MARK = re.compile(r"(?i:\b(?:debug|dbg|here)\b)|[=*#>!-]{4}|=\{\}")
_MESSAGE = "message"


@rule("code/debug-leftover", Severity.P2)
def debug_leftover(scope: Scope) -> Iterator[Problem]:
    """A debugger call, or a stray `print` in library code, was left in.

    **Why it matters:** a debugger stops the program, and prints get into every user's output.

    **How to fix it:** delete the line, or use the module's logger.

    **Stays quiet on:** prints in scripts, examples, tests and command-line code; functions meant to show
    something; output to a given `file=`; anything behind a debug or verbose flag; prints that an
    environment variable switches; messages in words, where the file or its folder already prints them and has
    no logger.
    """
    for hit in introduced_code(
        scope, _detect, clues=("print", "breakpoint", "set_trace", "embed(", "debugpy", "icecream")
    ):
        if hit.detail == _MESSAGE and scope.shared(Habits).prints_messages(hit.side.file):
            continue
        if hit.subject in _PRINTS:
            yield hit.problem(
                title="Library code prints to standard output",
                what=f"{hit.place} calls `{hit.subject}`.",
                why="Every program that uses this code gets that text in its output, whatever its log level.",
                how=(
                    "Delete it if it was for debugging. "
                    "Otherwise use `logger.debug(...)` or `logger.info(...)`."
                ),
                cause="print",
            )
        else:
            yield hit.problem(
                title="A debugger call was left in",
                what=f"{hit.place} calls `{hit.subject}()`.",
                why="The program stops there and waits for input, which hangs a server or a CI job.",
                how="Delete the line.",
            )


def _detect(code: Code) -> Iterator[Hit]:
    settings = _settings_in(code.text) if any(name in _PRINTS for _, name in code.calls) else set()
    for call, name in code.calls:
        is_suspect = _DEBUGGER.fullmatch(name) or (name in _PRINTS and _is_in_a_library(call, code))
        if is_suspect and not _is_asked_for(call) and not paths.is_fixture(code.path):
            if name not in _PRINTS:
                yield code.hit(call, name)
            elif not _is_switched(call, settings):
                yield code.hit(call, name, _MESSAGE if _is_a_message(call) else "")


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


def _settings_in(text: str) -> set[str]:
    """The names that hold an environment variable, or a plain copy of one."""
    read = set(_SETTING.findall(text))
    return (read | {alias for alias, name in _ALIAS.findall(text) if name in read}) if read else read


def _is_switched(call: Node, settings: set[str]) -> bool:
    """It is under a condition on an environment variable, or on one of the `settings` read from one."""
    branches = (each for each in nodes.ancestors(call) if each.type in nodes.BRANCHES)
    return any(
        re.search(_FROM_THE_ENVIRONMENT, condition) or not settings.isdisjoint(re.findall(r"\w+", condition))
        for branch in branches
        if not _PICKS_A_MODE.search(condition := text_of(nodes.condition_of(branch)))
    )


def _is_a_message(call: Node) -> bool:
    """Words for a person, rather than a bare or labelled value, a separator or a line marked as a trace."""
    first = next(iter(nodes.arguments_of(call)), None)
    if first is None or not re.match(r"""[(\s]*f?["']""", text_of(first)):
        return False
    parts = nodes.inside(first, "string_content", "interpolation")
    text = "".join(text_of(part) if part.type == "string_content" else "{}" for part in parts)
    return bool(_SENTENCE.search(text)) and not _TRACE_MARK.search(text) and "=}" not in text_of(first)
