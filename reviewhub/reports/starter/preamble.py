"""The top of the starter file: what it is, and the few helpers that its tests use."""

from collections.abc import Collection

_OPENING = '''\
"""Starters for the public code that this change adds or edits and that no test touches.

Each fails until you have replaced or deleted every `todo(...)` in it, and runs none of
your code until the first one is gone. Optional arguments are comments, with their defaults.
A `patch(...)` line mocks something that the code calls: set its `return_value`, or delete
the line to use the real thing.
"""'''
_IMPORTS = {
    "asyncio": "import asyncio",
    "patch": "from contextlib import ExitStack",
    "mock": "from unittest import mock",
}
_HELPERS = {
    "todo": """\
def todo(what):
    __tracebackhide__ = True
    pytest.fail(f"Unfinished starter: {what}")""",
    "patch": '''\
@pytest.fixture
def patch():
    """`mock.patch`, undone when the test ends."""
    with ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(mock.patch(*args, **kwargs))''',
    "collect": """\
async def collect(items):
    return [item async for item in items]""",
    "enter": """\
def enter(context):
    with context as value:
        return value""",
    "enter_async": """\
async def enter_async(context):
    async with context as value:
        return value""",
}
# What an import from the project must not hide.
RESERVED = frozenset(
    {*_HELPERS, "asyncio", "mock", "pytest", "list", "Concrete", "instance", "make", "result"}
)


def preamble(needs: Collection[str]) -> list[str]:
    """Its blocks. `needs` holds the names of the helpers and modules that the tests use."""
    imports = "\n".join(line for name, line in _IMPORTS.items() if name in needs)
    head = "\n\n".join(filter(None, [_OPENING, imports, "import pytest"]))
    return [head, *(code for name, code in _HELPERS.items() if name in needs)]
