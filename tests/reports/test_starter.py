"""The starter file, run by pytest on a sample project."""

import ast
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reviewhub.analysis.outline.values import Outline
from reviewhub.reports.starter.module import as_test_starter
from tests.support.outlining import outline

PROJECT = {
    "shop/__init__.py": "from pathlib import Path\n\nPath('imported').touch()\n",
    "shop/bank.py": "def _transfer(amount):\n    raise OSError('the real bank')\n",
    "shop/errors.py": "class Declined(Exception):\n    pass\n",
    "shop/broken.py": "import not_installed\n\ndef todo(): ...\n",
    "shop/pay.py": """\
import abc, contextlib, enum, json, logging, subprocess, time
from dataclasses import dataclass, field
from . import errors
from .bank import _transfer as send

logger = logging.getLogger(__name__)

def charge(amount, /, note="", *items, currency: str, retries=int("3"), **extra):
    if amount < 0:
        raise ValueError(f"{amount} (negative) cannot be charged.")
    elif currency != "EUR":
        raise errors.Declined
    try:
        raise KeyError
    except KeyError:
        logger.info(json.dumps(note), time.time())
    return send(amount)

def audit():
    from .bank import _transfer
    return _transfer(subprocess.run(["not-installed"]))

def parse(text):
    if not text:
        raise json.JSONDecodeError("empty", text, 0)
    return text

async def refund(amount):
    if amount < 0:
        raise Exception(amount)
    return amount

def receipts(amount):
    if amount < 0:
        raise LookupError
    yield amount

async def stream(amount):
    yield amount

@contextlib.contextmanager
def session(amount):
    yield amount

@contextlib.asynccontextmanager
async def connection(amount):
    yield amount

class Kind(enum.Enum):
    CARD = 5

@dataclass
class Entry:
    amount: int

@dataclass(kw_only=True)
class Invoice(Entry):
    currency: str
    tags: list = field(default_factory=list)
    def __post_init__(self):
        if self.amount < 0:
            raise ValueError

class Account(abc.ABC):
    def __init__(self, amount):
        self.amount = amount
    @abc.abstractmethod
    def close(self): ...
    def __call__(self, amount):
        return amount
    @property
    def limit(self):
        return self.amount
    @limit.setter
    def limit(self, amount):
        if amount < 0:
            raise ValueError
    @staticmethod
    def fee(amount):
        return amount
    @classmethod
    def rate(cls, __amount):
        return __amount
    async def balance(self):
        return self.amount

class Savings(Account):
    def close(self):
        return self.amount
""",
}


@pytest.fixture(scope="module")
def starter():
    return as_test_starter(outline({}, PROJECT))


def run(folder, files):
    """How each test ends, by its file and name."""
    for path, text in (PROJECT | files).items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
    command = [sys.executable, "-m", "pytest", "--tb=no", "--junit-xml=report.xml"]
    subprocess.run(command, cwd=folder, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, capture_output=True)
    return {
        (case.get("classname"), case.get("name")): next(
            (f"{end.tag}: {end.get('message')}" for end in case), "passed"
        )
        for case in ElementTree.parse(folder / "report.xml").iter("testcase")
    }


def without_first_todos(text):
    return re.sub(r"(?m)^ +todo\(\"(?:test|make|build) .*\n", "", text)


def finished(block):
    """What an author would make of one function."""
    is_error = "pytest.raises" in block
    values = {
        r'currency=todo\("str"\)': 'currency="USD"' if "declined" in block else 'currency="EUR"',
        r'text=todo\("text"\)': "text=''" if is_error else "text=5",
        r'(?<=currency == )todo\(.*?"\)': '"EUR"',
        r'(?<=tags == )todo\(.*?"\)': "[]",
        r'todo\("the name of a member"\)': '"CARD"',
        r'todo\("its message"\)': '"-1"',
        r'todo\("the expected result"\)': "[5]" if re.search(r"list\(|collect", block) else "5",
        r"assert instance == .*": "assert instance",
        r'patch\(".*"\)': r"\g<0>.return_value = 5",
        r'todo\(".*?"\)': "-1" if is_error and "declined" not in block else "5",
    }
    for pattern, value in values.items():
        block = re.sub(pattern, value, block)
    return block


def test_every_starter_fails_before_it_imports_anything(starter, tmp_path):
    ends = run(tmp_path, {"test_starter.py": starter})

    assert len(ends) == starter.count("\ndef test_") == 29
    assert all(end.startswith("failure: Failed: Unfinished starter") for end in ends.values())
    assert not (tmp_path / "imported").exists()


def test_half_finished_starters_fail_and_finished_ones_pass(starter, tmp_path):
    begun = without_first_todos(starter)
    done = "\n\n\n".join(map(finished, begun.split("\n\n\n")))

    ends = run(tmp_path, {"test_begun.py": begun, "test_done.py": done})

    assert len(ends) == 58
    assert all(end.startswith("failure") for (file, _), end in ends.items() if file == "test_begun")
    assert {name: end for (file, name), end in ends.items() if file == "test_done" and end != "passed"} == {
        "test_todo": "failure: ModuleNotFoundError: No module named 'not_installed'"
    }


def test_a_starter_shows_the_signature_the_conditions_and_the_mock_points(starter):
    assert (
        """
    patch("shop.pay.time")
    patch("shop.pay.send")
    result = charge(
        todo("amount"),
        # note="",
        # And *items
        currency=todo("str"),
        # retries=int("3"),
        # And **extra
    )
"""
        in starter
    )
    assert '# Raised at shop/pay.py:12\n    # when `currency != "EUR"`\n' in starter
    assert 'pytest.raises(ValueError, match="cannot be charged")' in starter
    assert "KeyError" not in starter
    assert "test_account_close" not in starter


def test_it_is_clean_under_ruff(starter):
    ruff = [Path(sys.executable).with_name("ruff"), "check", "--isolated", "--no-cache", "-"]

    result = subprocess.run(ruff, input=starter, capture_output=True, text=True)

    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("found", "why"),
    [
        (Outline(), "no public function, method or constructor is new or changed."),
        (outline({}, {"a.py": "class Port(Protocol): ..."}), "that no test touches is abstract"),
        (Outline(gaps=("Not read: `a\nb`.",)), "Not read: `a b`."),
        (outline({}, {"a.py": "def f(): ...", "test_a.py": "import a\na.f()"}), "tests touch all"),
    ],
)
def test_with_nothing_to_start_it_is_one_line_that_says_why(found, why):
    (line,) = as_test_starter(found).splitlines()

    assert line.startswith("# Nothing to start")
    assert why in line


NAMES = [
    *("run", "Run", "RUN", "run_2", "todo", "patch", "pytest", "mock", "list", "instance", "Concrete"),
    *("make_run", "ValueError", "größe", "名前", "\ufb01le", "file", "match", "__debug__", "__x"),
]
EXPRESSIONS = [
    *(
        "marker()",
        "lambda: marker()",
        '\'"""\'',
        '"""a\nmarker()\n"""',
        r"'\\'",
        r"'\N{DASH} {0} %s'",
        "'\u2028\f\x85é'",
    ),
    *(
        "f'{marker()} is no good at all'",
        "(1,  # it's\n        )",
        "'\") or marker(\"'",
        "'a\rmarker()'",
        "'x' * 9",
        "[*a]",
    ),
]
FOLDERS = ["p", "src/p", "class", "my-p/q", "a b", "p\nmarker()/q", 'q"/p', "__future__", "pytest", "ü"]
DECORATORS = [
    "",
    "",
    "@property",
    "@staticmethod",
    "@classmethod",
    "@x.setter",
    "@abstractmethod",
    "@contextmanager",
]


def awkward_module(pick):
    def function(indent):
        parameters = [
            pick(NAMES),
            pick(["/", "*", "*rest", pick(NAMES)]),
            f"{pick(NAMES)}: {pick(EXPRESSIONS)}",
        ]
        parameters += [f"{pick(NAMES)}={pick(EXPRESSIONS)}"]
        raised = pick([pick(NAMES), f"{pick(NAMES)}.{pick(NAMES)}", f"({pick(EXPRESSIONS)})"])
        lines = [
            pick(DECORATORS),
            f"{pick(['', 'async '])}def {pick([*NAMES, '__init__', '__call__'])}({', '.join(parameters)}):",
            f"    from {pick(['', '.', '....'])}{pick(NAMES)} import {pick(NAMES)}",
            f"    if ({pick(EXPRESSIONS)}):",
            f"        raise {raised}({pick(EXPRESSIONS)})",
            f"    {pick(['return', 'yield', 'assert'])} ({pick(NAMES)}({pick(EXPRESSIONS)}))",
        ]
        return "".join(f"{indent}{line}\n" for line in lines)

    record = f"@dataclass\nclass {pick(NAMES)}:\n    {pick(NAMES)}: {pick(EXPRESSIONS)}\n"
    return f"import {pick(NAMES)}\n{function('')}{record}{function('    ')}{function('    ')}"


def test_no_change_makes_it_invalid_or_gets_its_own_code_into_it():
    pick = random.Random(1).choice
    written = 0
    for _ in range(50):
        found = outline({}, {f"{pick(FOLDERS)}/{pick(NAMES)}.py": awkward_module(pick) for _ in range(3)})
        text = as_test_starter(found)

        compile(text, "test_starter.py", "exec")
        tree = ast.parse(text, feature_version=(3, 11))
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        tests = [function for function in functions if function.name.startswith("test_")]
        assert not any("internal error" in gap for gap in found.gaps)
        assert len({function.name for function in functions}) == len(functions)
        assert "marker" not in {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        assert all(ast.unparse(test.body[0]).startswith("todo(") for test in tests)
        assert not any(
            isinstance(node, ast.alias) and (node.asname or node.name) == "todo" for node in ast.walk(tree)
        )
        written += len(tests)
    assert written > 300
