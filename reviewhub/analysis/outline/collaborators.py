"""What a function calls that a test may want to mock."""

import re
import sys
from collections import deque

from reviewhub.analysis.outline.body import Body
from reviewhub.analysis.outline.usage import Collaborator
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.bindings import DOTTED, Function, Value
from reviewhub.analysis.python.linker import ClassRef
from reviewhub.analysis.python.syntax import text_of

# Mocking what only computes, logs or carries data would take the meaning out of a test.
_COMPUTES = sys.stdlib_module_names | {"einops", "numpy", "torch", "triton", "typing_extensions"}
_LOGS = re.compile(r"(?i:\b_*log(?:ger)?\.|get_?logger|init_logger)")
_DATA = re.compile(r"[A-Z]\w*(?:Config|Error|Exception|Output|Params|Prompt|Request|Response|Result)$")
_REACHES_OUT = re.compile(
    r"(?:http\.client|importlib|random|secrets|shutil|smtplib|socket|sqlite3|subprocess|time|uuid)\."
    r"|urllib\.request|os\.(?!path\.|fspath|environ|getenv)|datetime\.date(?:time)?\.(?:now|today)"
    r"|asyncio\.(?:sleep|open_|create_subprocess)|multiprocessing\.|torch\.(?:cuda\.|distributed\.|hub\.|load|save)"
)
# Replacing one of their functions would replace it for asyncio and pytest as well, or is not allowed.
_MOCKED_WHOLE = frozenset({"datetime", "importlib", "time"})
_ON_AN_ATTRIBUTE = re.compile(r"self\.\w+\.(\w+)")
_OF_A_CONTAINER = frozenset(name for kind in (deque, dict, list, set, str) for name in dir(kind))
_LONGEST_NAME = 200


def collaborators_of(body: Body) -> list[Collaborator]:
    calls = body.find("call")
    # A mock in the place of a class would break these.
    checked = {
        name for call in calls if nodes.method_of(call) == "isinstance" for name in nodes.names_in(call)
    }
    raised = {child for statement in body.find("raise_statement") for child in statement.named_children}
    lines: dict[str, int] = {}
    for call in calls:
        name = text_of(nodes.field(call, "function"))
        is_plain = len(name) <= _LONGEST_NAME and DOTTED.fullmatch(name)
        if is_plain and call not in raised and name not in checked and (target := _target(name, body)):
            lines.setdefault(target, call.start_point.row + 1)
    return [Collaborator(target, line) for target, line in lines.items()]


def held_collaborators(body: Body) -> list[str]:
    """The calls such as `self.engine.step`, which a test mocks on the instance."""
    names = (text_of(nodes.field(call, "function")) for call in body.find("call"))
    found = (_ON_AN_ATTRIBUTE.fullmatch(name) for name in names if not _LOGS.search(name))
    return [match[0] for match in found if match and match[1] not in _OF_A_CONTAINER]


def _target(name: str, body: Body) -> str | None:
    first, dot, rest = name.partition(".")
    origin = body.origin(first)
    if not origin:
        return f"{body.module_name}.{name}" if origin == "" and name in {"input", "open"} else None
    is_local = first in body.local_imports
    if not (called := origin + dot + rest if is_local else _global_behind(name, body)):
        return None
    library = called.partition(".")[0]
    if (
        _LOGS.search(name)
        or _is_data(name, body)
        or (library in _COMPUTES and not _REACHES_OUT.match(called))
    ):
        return None
    if library in _MOCKED_WHOLE:
        return None if is_local else f"{body.module_name}.{first}"
    return called if is_local else f"{body.module_name}.{name}"


def _global_behind(name: str, body: Body) -> str | None:
    """The full name of what is called, or of what made it. None for a class of the module's own."""
    first = name.partition(".")[0]
    binding = body.module.bindings.get(first)
    if first in body.module.facts.imported:
        return body.linker.full_name(body.path, name)
    if isinstance(binding, Value) and binding.is_called and binding.dotted not in {"dict", "list", "set"}:
        return None if _LOGS.search(binding.dotted) else body.linker.full_name(body.path, binding.dotted)
    is_recursion = name == nodes.dotted_name(body.function)
    return f".{name}" if isinstance(binding, Function) and not is_recursion else None


def _is_data(name: str, body: Body) -> bool:
    if isinstance(target := body.linker.dotted(body.path, name), ClassRef):
        return not any(filter(None, target.definition.members.values()))  # It has no method.
    return bool(_DATA.search(name))
