import re
from collections.abc import Iterator
from enum import StrEnum

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope


class _Remedy(StrEnum):
    EVAL = "Use `ast.literal_eval` or `json.loads` for data, and a table of functions for behaviour."
    PICKLE = "Use JSON, msgpack or safetensors. If only this program can write the data, dismiss and say so."
    TORCH = "Pass `weights_only=True`, or keep the tensors in safetensors."
    YAML = "Use `yaml.safe_load`."
    SHELL = "Give `subprocess.run` a list of arguments and no `shell=True`, or quote with `shlex.quote`."


_UNPICKLES = re.compile(r"(?:_?pickle|cPickle|cloudpickle|dill|marshal|joblib)\.loads?|pandas\.read_pickle")
_ALWAYS_A_SHELL = re.compile(
    r"os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.create_subprocess_shell"
)
_CLUES = ("eval", "exec", "pickle", "Pickle", "load", "system", "popen", "subprocess")


@rule("security/unsafe-call", Severity.P1)
def unsafe_call(scope: Scope) -> Iterator[Problem]:
    """`eval`, pickle, unsafe YAML or a shell gets input that is not a literal.

    It is P2 outside library code, and for a `torch.load` that leaves `weights_only` to PyTorch's default.

    **Why it matters:** whoever controls that input can run any code.

    **How to fix it:** use a format or a call that cannot run code.

    **Stays quiet on:** literal input; `model.eval()`; `weights_only=True`, or its default where the project
    requires PyTorch 2.6; safe YAML loaders; quoted shell arguments; unpickling what the same line pickled;
    tests.
    """
    for hit in introduced_code(scope, _detect, where=paths.is_not_test, clues=_CLUES):
        depends_on_version = hit.subject == "torch.load" and "weights_only" not in hit.code
        if depends_on_version and scope.shared(Build).needs_torch_2_6:
            continue
        yield hit.problem(
            title=f"`{hit.subject}` can run code from its input",
            what=f"{hit.place} calls `{hit.subject}` on a value that is not a literal.",
            why=(
                "Before PyTorch 2.6 this unpickles the file, so whoever made it can run any code here."
                if depends_on_version
                else "Whoever can shape that value can run any code with this program's rights."
            ),
            how=hit.detail,
            is_minor=depends_on_version or not paths.is_product(hit.path),
        )


def _detect(code: Code) -> Iterator[Hit]:
    for call, name in code.calls:
        if (remedy := _remedy(call, name)) and name not in code.facts.defined:
            given = next(iter(nodes.children(nodes.field(call, "arguments"))), None)
            if given and not _is_safe_input(_script_in(given) or given, code):
                yield code.hit(call, name, remedy)


def _remedy(call: Node, name: str) -> _Remedy | None:
    def option(keyword: str) -> str:
        return text_of(nodes.keyword_of(call, keyword))

    if name in {"eval", "exec"}:
        return _Remedy.EVAL
    if _UNPICKLES.fullmatch(name) or (name == "numpy.load" and option("allow_pickle") == "True"):
        return _Remedy.PICKLE
    if name == "torch.load" and option("weights_only") in {"", "False"} and "**" not in text_of(call):
        return _Remedy.TORCH
    if re.fullmatch(r"yaml\.(?:unsafe_)?load(?:_all)?", name):
        loader = option("Loader") or "".join(map(text_of, nodes.arguments_of(call)[1:]))
        return _Remedy.YAML if re.fullmatch(r"|(?:yaml\.)?C?(?:Unsafe)?Loader", loader) else None
    asks_for_a_shell = option("shell") == "True" or any(map(_script_in, nodes.arguments_of(call)[:1]))
    if _ALWAYS_A_SHELL.fullmatch(name) or (name.startswith("subprocess.") and asks_for_a_shell):
        return _Remedy.SHELL
    return None


def _script_in(command: Node) -> Node | None:
    """The last of `["bash", "-c", script]`."""
    words = nodes.children(command) if command.type in {"list", "tuple"} else []
    start = " ".join(nodes.string_value(word) or "" for word in words[:2])
    return words[2] if len(words) > 2 and re.fullmatch(r"(?:/bin/)?(?:ba)?sh -l?c", start) else None


def _is_safe_input(given: Node, code: Code) -> bool:
    values = [given]
    if given.type == "identifier" and not nodes.is_parameter(given):
        values = nodes.values_given_to(text_of(given), nodes.function_around(given) or code.root) or values
    return all(map(_is_made_here, values))


def _is_made_here(value: Node) -> bool:
    if value.type == "call":
        return bool(re.match(r"\w*(?:pickle|dill)\.dumps\(|shlex\.join\(", text_of(value)))
    placeholders = nodes.inside(value, "interpolation") if value.type == "string" else []
    return nodes.is_literal(value) or bool(
        placeholders and all("quote(" in text_of(each) for each in placeholders)
    )
