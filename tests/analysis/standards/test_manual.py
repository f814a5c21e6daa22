"""The examples in docs/standards.md are valid, and between them use the whole format."""

import re
from pathlib import Path

import pytest

from reviewhub.analysis.standards import PACKS, parse_standards, schema

MANUAL = (Path(__file__).parents[3] / "docs" / "standards.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_is_valid_and_changes_something(example):
    ours, plain = parse_standards(example), parse_standards("")
    assert any(getattr(ours, key) != getattr(plain, key) for key in ("fingerprint", "workflow", "priorities"))


def test_every_key_and_pack_is_documented():
    tables = (each for each in schema.Table.__subclasses__() if each.__module__ == schema.__name__)
    keys = {key for table in tables for key in table.model_fields}

    assert [
        name for name in (*keys, *PACKS) if not re.search(rf"`{name}`|\b{name} =|\[{name}\b", MANUAL)
    ] == []


def test_the_example_of_forbidden_things_finds_each_of_them(review):
    (example,) = (each for each in EXAMPLES if "arch/device" in each)
    lines = [
        "import pynvml",
        "torch.cuda.init()",
        'a = "cuda:1"',
        "# CUDA_VISIBLE_DEVICES",
        "a.cuda(0, 1)",
        'a.device == "gpu"',
        'a.kind == "gpu"',
        "a.cuda()  # any device",
    ]

    report = review({"a.txt": "A\n"}, {"a.py": "\n".join(lines)}, standards=parse_standards(example))

    (finding,) = (each for each in report.findings if each.rule == "arch/device")
    assert [place.line for place in finding.places] == [1, 2, 3, 4, 5, 6]
