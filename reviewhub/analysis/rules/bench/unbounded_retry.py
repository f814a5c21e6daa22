import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope

_BOUND = re.compile(
    r"deadline|time_?out\b(?!=)|elapsed|waited|attempt|retries|tries|remaining|max_(?:wait|retr)|timeout_"
    r"|time\.(?:time|monotonic|perf_counter)|(?-i:\bSECONDS\b)|date \+%s",
    re.IGNORECASE,
)
# Such a loop ends with its input, its child process or its owner.
_FOLLOWS_SOMETHING = re.compile(
    r"\bread\b|getopts|kill -0|\bjobs\b|\.poll\(|is_alive|is_set|stop|running|[<>]|-[lg][te] ", re.I
)
_SHELL_LOOP = re.compile(r"([ \t]*)(?:while|until)\s")
_LONGEST_SHELL_LOOP = 200


@rule("bench/unbounded-retry", Severity.P2, needs=Needs.WHOLE_FILES)
def unbounded_retry(scope: Scope) -> Iterator[Problem]:
    """A benchmark or script waits or retries with no bound.

    **Why it matters:** if the thing never happens, the run hangs and holds its machine, with no error.

    **How to fix it:** add a deadline or a number of attempts, and fail clearly when it is reached.

    **Stays quiet on:** loops with a deadline or a count; monitors that are meant to run until stopped;
    waiting for a child process; library code and tests.
    """
    in_python = introduced_code(scope, _in_python, where=_runs_experiments, clues=("while",))
    for hit in (*in_python, *introduced(scope, _in_shell, Language.SHELL, where=_runs_experiments)):
        yield hit.problem(
            title="A loop waits or retries with no limit",
            what=f"{hit.place} keeps trying until it succeeds, with no deadline and no count of attempts.",
            why="If it never succeeds, the run hangs and holds its machine, and no error says why.",
            how=(
                "Add a deadline or a limit on the attempts, and stop with a clear error when it is reached."
            ),
        )


def _runs_experiments(path: str) -> bool:
    is_script = not paths.is_product(path) or paths.language_of(path) is Language.SHELL
    return paths.is_benchmark(path) or (is_script and not paths.is_test(path))


def _in_python(code: Code) -> Iterator[Hit]:
    for loop in code.find("while_statement"):
        condition = nodes.field(loop, "condition")
        can_end = text_of(condition) not in {"True", "1"} or nodes.inside(
            loop, "break_statement", "return_statement"
        )
        if can_end and _waits_or_retries(loop) and _is_unbounded(text_of(condition), text_of(loop)):
            yield code.hit(loop, "loop", until=condition)


def _waits_or_retries(loop: Node) -> bool:
    methods = {nodes.method_of(call) for call in nodes.inside(loop, "call")}
    attempt = next((each for each in nodes.body_of(loop) if each.type == "try_statement"), None)
    handlers = [each for each in nodes.children(attempt) if each.type == "except_clause"]
    exits = ("raise_statement", "break_statement", "return_statement")
    leaves_on_success = nodes.inside(nodes.field(attempt, "body"), *exits[1:])
    retries = leaves_on_success and any(not nodes.inside(handler, *exits) for handler in handlers)
    return "input" not in methods and bool("sleep" in methods or retries)


def _in_shell(side: Side) -> Iterator[Hit]:
    for number, text in side.lines():
        if start := _SHELL_LOOP.match(text):
            loop = _shell_loop(side.source.lines[number - 1 : number + _LONGEST_SHELL_LOOP], start[1])
            can_end = not re.search(r"while (?:true|:)", text) or re.search(
                r"\b(?:break|return|exit)\b", loop
            )
            if can_end and re.search(r"\bsleep\b", loop) and _is_unbounded(text, loop):
                yield side.hit(number, "loop")


def _shell_loop(lines: list[str], indent: str) -> str:
    if re.search(r"\bdone\b", lines[0]):
        return lines[0]
    end = next((index for index, text in enumerate(lines) if text.startswith(f"{indent}done")), 0)
    return "\n".join(lines[: end + 1])


def _is_unbounded(condition: str, loop: str) -> bool:
    return not _BOUND.search(loop) and not _FOLLOWS_SOMETHING.search(re.sub(r"\d?>+[&/ ]\S+", "", condition))
