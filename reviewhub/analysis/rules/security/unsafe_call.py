import re
from collections.abc import Iterator
from enum import StrEnum

from tree_sitter import Node

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit, Side
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.code import Code, code_of, introduced_code
from reviewhub.analysis.python.habits import Habits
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
_OPT_IN = r"[\w.]*(?i:(?:allow|enable)_\w*(?:pickle|unsafe|insecure|eval|exec|shell)|trust_\w*code)\w*"
_COMMAND = re.compile(r"(?:self\.\w+\()?(cmd|command|script)\)?")
_NOT_FROM_DISK = re.compile(r"BytesIO\((?!\w+\.read\(\))|urlopen|download|requests\.|recv|upload", re.I)
_CLUES = ("eval", "exec", "pickle", "Pickle", "load", "system", "popen", "subprocess")


@rule("security/unsafe-call", Severity.P1)
def unsafe_call(scope: Scope) -> Iterator[Problem]:
    """`eval`, pickle, unsafe YAML or a shell gets input that is not a literal.

    It is P2 outside library code, and for a `torch.load` that leaves `weights_only` to PyTorch's default.

    **Why it matters:** whoever controls that input can run any code.

    **How to fix it:** use a format or a call that cannot run code.

    **Stays quiet on:** literals and constants; `model.eval()`; `weights_only=True`, or its default where the
    project requires PyTorch 2.6; safe YAML loaders; quoted shell arguments; unpickling what the same line
    pickled; calls behind an opt-in such as `allow_pickle`; a script's helper that runs the command it is
    given; one more `torch.load` of a file, where the function or most of the package loads that way; tests.
    """
    for hit in introduced_code(scope, _detect, where=paths.is_not_test, clues=_CLUES):
        depends_on_version = hit.subject == "torch.load" and "weights_only" not in hit.code
        if depends_on_version and scope.shared(Build).needs_torch_2_6:
            continue
        if hit.subject == "torch.load" and _is_customary(hit):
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
            cause=hit.subject if hit.subject == "torch.load" else "",
        )


def _is_customary(load: Hit) -> bool:
    """The base trusts its files in the same way. That says nothing for data that comes from elsewhere."""
    scope, file, explicitly = load.side.scope, load.side.file, "weights_only" in load.code
    if _comes_from_elsewhere(load):
        return False
    earlier = _detect(code_of(Side(scope, file, file.base))) if file.base and load.function else ()
    return any(
        (old.function, old.subject, "weights_only" in old.code) == (load.function, load.subject, explicitly)
        for old in earlier
    ) or scope.shared(Habits).trusts_checkpoints(load.path, explicitly=explicitly)


def _comes_from_elsewhere(load: Hit) -> bool:
    """Judged by what is loaded, and by what the function assigns to the variables in that."""
    for call, name in code_of(load.side).calls:
        if name == load.subject and call.start_point.row + 1 == load.line:
            given, within = nodes.children(nodes.field(call, "arguments"))[0], nodes.function_around(call)
            values = [value for each in nodes.names_in(given) for value in _values_of(each, within)]
            if any(_NOT_FROM_DISK.search(text_of(value)) for value in (given, *values)):
                return True
    return False


def _detect(code: Code) -> Iterator[Hit]:
    for call, name in code.calls:
        if (remedy := _remedy(call, name)) and name not in code.facts.defined:
            given = nodes.first_child(nodes.field(call, "arguments"))
            if given is None or _is_safe_input(given := _script_in(given) or given, code):
                continue
            is_a_runner = remedy is _Remedy.SHELL and not paths.is_product(code.path) and _is_handed_in(given)
            if not is_a_runner and not _is_opted_into(call):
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


def _is_handed_in(command: Node) -> bool:
    """A function is given a whole command to run, and splices nothing into it."""
    function, match = nodes.function_around(command), _COMMAND.fullmatch(text_of(command))
    parameters = {parameter.name for parameter in nodes.parameters_of(function)}
    return match is not None and match[1] in parameters and not _values_of(match[1], function)


def _is_opted_into(call: Node) -> bool:
    """It is under `if allow_pickle`, or after an `if not allow_pickle` that leaves."""
    for block in (each for each in nodes.ancestors(call) if each.type == "block"):
        if re.fullmatch(_OPT_IN, text_of(nodes.field(block.parent, "condition"))):
            return True
        for earlier in (each for each in nodes.children(block) if each.end_byte < call.start_byte):
            refuses = re.fullmatch(f"not {_OPT_IN}", text_of(nodes.field(earlier, "condition")))
            if refuses and any(each.type in nodes.EXITS for each in nodes.body_of(earlier)):
                return True
    return False


def _is_safe_input(given: Node, code: Code) -> bool:
    values = [given]
    if given.type == "identifier" and not nodes.is_parameter(given):
        name, within = text_of(given), nodes.function_around(given) or code.root
        values = _values_of(name, within) if nodes.values_given_to(name, within) else values
    return all(_is_made_here(value, code) for value in values)


def _values_of(name: str, within: Node | None) -> list[Node]:
    """What is assigned to a variable, and what is added to that."""
    added = (
        nodes.field(each, "right")
        for each in nodes.inside(within, "augmented_assignment")
        if text_of(nodes.field(each, "left")) == name
    )
    return [*nodes.values_given_to(name, within), *filter(None, added)]


def _is_a_constant(name: Node | None, code: Code) -> bool:
    if name is None or name.type != "identifier" or not text_of(name).isupper() or nodes.is_parameter(name):
        return False
    is_set_here = bool(nodes.values_given_to(text_of(name), code.root))
    return is_set_here and all(map(nodes.is_literal, _values_of(text_of(name), code.root)))


def _is_made_here(value: Node, code: Code) -> bool:
    if value.type == "call":
        return bool(re.match(r"\w*(?:pickle|dill)\.dumps\(|shlex\.join\(", text_of(value)))
    placeholders = nodes.inside(value, "interpolation") if value.type == "string" else []
    if placeholders:
        return all(
            "quote(" in text_of(each) or _is_a_constant(each.named_child(0), code) for each in placeholders
        )
    return nodes.is_literal(value) or _is_a_constant(value, code)
