"""No change makes a rule raise."""

import ast
import random
from dataclasses import replace
from pathlib import Path

import pytest

from reviewhub.analysis.change import Description
from reviewhub.analysis.globs import PathFilter
from reviewhub.analysis.standards import load_pack

FOLDERS = ["app", "app/api", "benchmarks", "docs", "tests"]
NAMES = [
    "test_{}.py",
    "test_{}.py",
    "m{}.py",
    "m{}.py",
    "{}/__init__.py",
    "{}.md",
    "{}.rst",
    "{}.sh",
    "{}.yaml",
]
SCRAPS = [
    *"()[]{}:,.@*=\"'`#\\\t\r\n\f\u2028é",
    "\n    ",
    "await ",
    "lambda ",
    " if ",
    "def ",
    "f'{",
    "self.",
]
FILES_IN_A_CHANGE = 150


def corpus():
    """Every snippet that the rules' own tests use, so that mangling them lands near what each rule reads."""
    trees = (ast.parse(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("rules/*/*.py")))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [text for text in constants if isinstance(text, str) and len(text) > 8]


def mangled(text, snippets, chance):
    for _ in range(chance.randrange(4)):
        at = chance.randrange(len(text) + 1)
        insert = chance.choice(["", chance.choice(SCRAPS), chance.choice(snippets)])
        text = text[:at] + insert + text[at + chance.choice([0, 1, 5, 20]) :]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_no_rule_raises_on_mangled_files(review, seed):
    chance, snippets = random.Random(seed), corpus()
    before, after = {}, {}
    for number in range(FILES_IN_A_CHANGE):
        path = f"{chance.choice(FOLDERS)}/{chance.choice(NAMES).format(number)}"
        before[path] = "\n".join(chance.choices(snippets, k=chance.randrange(3)))
        edited = mangled("\n".join([before[path], *chance.choices(snippets, k=3)]), snippets, chance)
        after[path] = chance.choices([edited, chance.randbytes(60), None], weights=[18, 1, 1])[0]
    pack = load_pack("sparse-vllm")
    everywhere = replace(pack, rules=tuple(replace(rule, paths=PathFilter()) for rule in pack.rules))

    report = review(
        before, after, standards=everywhere, description=Description(*chance.choices(snippets, k=2))
    )

    assert report.validation.failed == ()
    assert len({finding.rule for finding in report.findings}) > 5
