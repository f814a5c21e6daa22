"""The two packs that are data alone."""

import pytest

from reviewhub.analysis.change import Description
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import load_pack

REGISTRY = 'PREFILL_POLICY_BY_METHOD = {"a": "all_chunked"}\nMODELS = ["one"]\n'


@pytest.fixture
def sparse(review):
    """Where one rule of `sparse-vllm` fires on files under `src/sparsevllm/`, or under `/`."""

    def sparse(rule, before, after):
        sides = (
            {path[1:] if path[0] == "/" else f"src/sparsevllm/{path}": text for path, text in side.items()}
            for side in (before, after)
        )
        report = review(*sides, standards=load_pack("sparse-vllm"))
        places = (place for finding in report.findings if finding.rule == rule for place in finding.places)
        return [f"{place.path.removeprefix('src/sparsevllm/')}:{place.line}" for place in places]

    return sparse


def test_ml_research_has_every_built_in_rule():
    assert {rule.id for rule in load_pack("ml-research").rules} == RULES.keys()


def test_hardware_is_named_only_in_the_platform_layer(sparse):
    code = "from torch import cuda\ncuda.synchronize()\nx.to('cuda:0')\nassert x.device.type == 'cuda'\n"
    after = dict.fromkeys(["engine/a.py", "platforms/a.py", "kernels/a.py", "/tests/test_a.py"], code)

    assert sparse("arch/platform-call", {}, after) == ["engine/a.py:2", "engine/a.py:3"]


def test_generic_code_does_not_branch_on_the_method(sparse):
    code = "if config.sparse_method == 'snapkv': pass\nif quant_method == 'fp8': pass\n"
    after = dict.fromkeys(["layers/attention.py", "engine/cache_manager/a.py"], code)

    assert sparse("arch/method-branch", {}, after) == ["layers/attention.py:1"]


def test_only_the_registry_chooses_a_prefill_policy(sparse):
    choice = 'prefill_policy = "long_bs1full_short_batch"\n'
    after = {"/benchmark/a.py": choice, "method_registry.py": choice, "a.py": choice.replace("=", "==")}

    assert sparse("policy/prefill-override", {}, after) == ["benchmark/a.py:1"]


@pytest.mark.parametrize(
    ("after", "places"),
    [
        ({"method_registry.py": REGISTRY.replace("all_chunked", "other")}, ["method_registry.py:1"]),
        ({"method_registry.py": REGISTRY.replace("one", "two")}, []),
        ({"engine/scheduler.py": "a = 1\n", "/tests/test_prefill_schedule_policy.py": "a = 1\n"}, []),
        ({"engine/cache_manager/fresh.py": "a = 1\n"}, ["engine/cache_manager/fresh.py:1"]),
    ],
)
def test_a_policy_change_needs_its_companion(sparse, after, places):
    assert sparse("policy/missing-companion", {"method_registry.py": REGISTRY}, after) == places


def test_a_serving_change_gets_its_questions_and_commands(review):
    report = review(
        {}, {"src/sparsevllm/entrypoints/openai/a.py": "a = 1\n"}, standards=load_pack("sparse-vllm")
    )

    assert any("abort_request" in question for question in report.open_questions)
    assert "python -m py_compile src/sparsevllm/entrypoints/openai/a.py" in report.validation.commands


@pytest.mark.parametrize(
    ("title", "rules"), [("[Core] Fix it", {"pr/sign-off"}), ("Fix it", {"pr/sign-off", "pr/title-tag"})]
)
def test_vllm_asks_for_a_tag_and_a_sign_off(review, title, rules):
    report = review({}, {"a.txt": "a\n"}, standards=load_pack("vllm"), description=Description(title, "Why."))

    assert {finding.rule for finding in report.findings} == rules
