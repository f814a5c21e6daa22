"""What counts as a test, and what only stands in for one."""

import re

from tree_sitter import Node

from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import text_of

_STAND_IN = re.compile(r"pass|\.\.\.|(?:pytest\.skip|self\.skipTest)\(.*", re.DOTALL)
_SKIP = re.compile(r"(?:(?:pytest\.)?mark\.|unittest\.)?skip")
_HIDDEN_TEST = re.compile(r"(?:_+|x_?|disabled_|skip_)test_")


def is_a_test(function: Node) -> bool:
    owners = nodes.definitions_around(function)[:-1]
    return (
        nodes.name_of(function).startswith("test")
        and all(owner.type == "class_definition" and "Test" in nodes.name_of(owner) for owner in owners)
        and not any(re.search(r"fixture|abstract", name) for name in nodes.decorators_of(function))
    )


def opts_out_of_a_shared_suite(definition: Node) -> bool:
    """A class that inherits its tests says with a stub which of them do not apply to it."""
    bases = (base for each in nodes.definitions_around(definition) for base in nodes.bases_of(each))
    if all(base.endswith("TestCase") or base == "object" for base in bases):
        return False
    tests = [each for each in nodes.inside(definition, "function_definition") if is_a_test(each)]
    return all(_STAND_IN.fullmatch(text_of(statement)) for test in tests for statement in nodes.body_of(test))


def is_switched_off(node: Node, module_text: str) -> bool:
    """It is in a test that is always skipped, or is renamed out of the runner's sight and never called."""
    return any(
        any(map(_SKIP.fullmatch, nodes.decorators_of(each)))
        or (_HIDDEN_TEST.match(name := nodes.name_of(each)) and module_text.count(name) == 1)
        for each in nodes.definitions_around(node)
    )
