import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code

_READS_BACK = frozenset({"item", "tolist", "cpu"})
_REDUCES = frozenset({"all", "any", "max", "min", "sum"})
_ON_THE_HOST = re.compile(r"(?:\b|_)(?:cpu|host|pinned|pin_memory|np|numpy)(?:\b|_)", re.IGNORECASE)
_THE_STEPS_RESULT = re.compile(r"sampl(?:ed|er)|token_ids\W*$")
_RUNS_RARELY = re.compile(
    r"(?:^|[._])(?:init\w*|load\w*|setup|warm_?up|capture|profile|dummy|debug|dump|save|repr|exit|close|shutdown|sync\w*)"
    r"(?:_|$)|weights"
)


@rule("perf/hot-path-sync", Severity.P1, needs=Needs.WHOLE_FILES)
def hot_path_sync(scope: Scope) -> Iterator[Problem]:
    """Code on a hot path waits for the device, or copies from it to the host.

    The rule's `paths` say which files are hot.

    **Why it matters:** the host stops until the device has caught up, on every step.

    **How to fix it:** keep the value on the device, or keep a copy on the host from the start.

    **Stays quiet on:** host tensors; the sampled tokens, which every step must fetch; code behind a debug
    flag; building an error message; set-up, loading and warm-up.
    """
    clues = (*_READS_BACK, *_REDUCES, "synchronize")
    for hit in introduced_code(scope, _detect, where=paths.is_product, clues=clues):
        yield hit.problem(
            title="A hot path waits for the device",
            what=f"{hit.place} runs {hit.detail}, which blocks until the device has finished its queue.",
            why="On a path that runs every step, the device then sits idle, and the step cannot be captured.",
            how="Keep the value on the device, use a copy that the host already has, or add a debug flag.",
        )


def _detect(code: Code) -> Iterator[Hit]:
    for call, _ in code.calls:
        if _waits(call) and _runs_every_step(call):
            yield code.hit(call, "sync", as_code(text_of(call)))


def _waits(call: Node) -> bool:
    method, arguments = nodes.method_of(call), nodes.arguments_of(call)
    if method == "synchronize":
        return True
    if (
        method in _REDUCES
        and "." in text_of(nodes.field(call, "function"))
        and call.parent
        and _needs_a_python_value(call.parent)
    ):
        return not _is_on_the_host(call)
    goes_to_host = method == "to" and "cpu" in map(
        nodes.string_value, (*arguments, nodes.keyword_of(call, "device"))
    )
    if nodes.keyword_of(call, "non_blocking") or not (
        goes_to_host or (method in _READS_BACK and not arguments)
    ):
        return False
    tensor = nodes.field(nodes.field(call, "function"), "object")
    return (
        tensor is not None and not _is_on_the_host(tensor) and not _THE_STEPS_RESULT.search(text_of(tensor))
    )


def _needs_a_python_value(parent: Node) -> bool:
    """As in `if x.any():` and `int(x.max())`."""
    converter = nodes.method_of(parent.parent) if parent.type == "argument_list" and parent.parent else ""
    return converter in {"bool", "float", "int"} or parent.type in nodes.BRANCHES - {"conditional_expression"}


def _is_on_the_host(tensor: Node) -> bool:
    function = nodes.function_around(tensor)
    earlier = (value for name in nodes.names_in(tensor) for value in nodes.values_given_to(name, function))
    values = [tensor, *(value for value in earlier if value.end_byte < tensor.start_byte)]
    return any(_ON_THE_HOST.search(text_of(value)) for value in values)


def _runs_every_step(call: Node) -> bool:
    function = nodes.function_around(call)
    return (
        function is not None
        and not _RUNS_RARELY.search(nodes.name_of(function))
        and not nodes.is_behind_a_debug_flag(call)
        and not _leads_to_an_error(call)
    )


def _leads_to_an_error(call: Node) -> bool:
    block = next(each for each in nodes.ancestors(call) if each.type in {"block", "module"})
    return any(statement.type == "raise_statement" for statement in nodes.children(block))
