from collections import Counter

import pytest

from reviewhub.analysis.issues.gists import Gist
from reviewhub.analysis.issues.likeness import Rarity, compare
from tests.support.reports import report, traceback

LOADING = ("app/cli.py:main", "app/loader.py:load", "app/models/qwen.py:load_weights")
OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {} GiB"
TEMPLATE = "I want to run inference of a specific model. I don't know how to integrate it with the server."
OTHERS = [Gist.of(f"[Usage]: Model support for topic{n}", report(TEMPLATE)) for n in range(12)]


def reason(one, other):
    one, other = (Gist.of(title, report(text)) for title, text in (one, other))
    holders = Counter(term for gist in (one, other, *OTHERS) for term in gist.terms)
    rarity = Rarity(len(OTHERS) + 2, holders)
    assert bool(compare(one, other, rarity).reason) == bool(compare(other, one, rarity).reason)
    return compare(one, other, rarity).reason


def test_the_same_traceback_from_another_machine_is_a_duplicate():
    first = traceback("KeyError: 'layers.0.mlp.gate'", *LOADING)
    logged = {"root": "/home/ann/src", "line": 99, "prefix": "(Core pid=7) ERROR 02-12 15:12:14 [core.py:9] "}
    second = traceback("KeyError: 'layers.17.mlp.gate'", *LOADING, **logged)
    assert reason(("[Bug]: Cannot start", first), ("服务无法启动", second)) == (
        "Both report `KeyError: 'layers.0.mlp.gate'`, raised by load_weights in qwen.py"
    )


def test_the_id_of_a_request_does_not_make_an_error_another():
    first, second = (traceback(f"KeyError: '{key}'", *LOADING) for key in ("req-5f0c2a", "req-91be77"))
    assert reason(("Cannot start", first), ("It dies", second)).startswith("Both report")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            ("ValueError: 'aim' is already used by a config, pick another name", ""),
            (
                "Import crashes",
                traceback("ValueError: 'aim' is already used by a config, pick another name."),
            ),
        ),
        (
            ("[Bug]: Streaming drops the last tool call", "With streaming on, the final tool call is lost."),
            ("Last tool call missing when streaming", "The final tool call never arrives while streaming."),
        ),
        (
            ("Profiling runs out of memory with LoRA adapters", traceback(OUT_OF_MEMORY.format(2), *LOADING)),
            ("LoRA adapters exhaust memory in profiling", traceback(OUT_OF_MEMORY.format(1.5), *LOADING)),
        ),
        (
            ("[Feature]: Support Llama-4 vision input", "Please."),
            ("Llama 4 vision input", "It would be good."),
        ),
        (("流式输出丢失最后的工具调用", ""), ("流式输出时丢失最后的工具调用", "")),
    ],
)
def test_duplicates(one, other):
    assert reason(one, other).startswith("Both ")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        pytest.param(("[Bug]:", ""), ("[Bug]:", ""), id="the template alone"),
        pytest.param(("Server hangs", "On start."), ("Wrong logits", "In beams."), id="the same machine"),
        pytest.param(("Model support", TEMPLATE), ("Model support", TEMPLATE), id="common words"),
        pytest.param(
            ("Garbled output from Qwen3 with prefix caching", "Garbled after a cache hit."),
            ("Prefix caching gives garbled output on Llama-3.1", "Garbled after a cache hit."),
            id="another model",
        ),
        pytest.param(
            ("Speculative decoding hangs on Llama 3", "The draft worker never returns."),
            ("Speculative decoding hangs on Llama 4", "The draft worker never returns."),
            id="another version",
        ),
        pytest.param(
            ("add tool parser for mistral", "A streaming tool parser."),
            ("add tool parser for gemma", "A streaming tool parser."),
            id="another model in lower case",
        ),
        pytest.param(
            ("Quantized checkpoint does not load", traceback("KeyError: 'gate'", *LOADING)),
            ("Quantized checkpoint does not load", traceback("KeyError: 'lm_head'", *LOADING)),
            id="another error",
        ),
        pytest.param(
            ("Quantized checkpoint does not load", traceback("OSError: bad header", "app/a.py:load")),
            ("Quantized checkpoint does not load", traceback("OSError: bad header", "app/b.py:load")),
            id="another place",
        ),
        pytest.param(
            ("Long video input", traceback(OUT_OF_MEMORY.format(2), *LOADING)),
            ("Two servers on a card", traceback(OUT_OF_MEMORY.format(9), *LOADING)),
            id="a symptom",
        ),
        pytest.param(
            ("Long video input", traceback("RuntimeError: Engine failed. See root cause above.", *LOADING)),
            (
                "Two servers on a card",
                traceback("RuntimeError: Engine failed. See root cause above.", *LOADING),
            ),
            id="an echo",
        ),
    ],
)
def test_near_misses(one, other):
    assert reason(one, other) == ""
