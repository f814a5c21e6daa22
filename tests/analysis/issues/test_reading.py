import pytest

from reviewhub.analysis.issues.failures import failures_in
from reviewhub.analysis.issues.files import FileFinder
from reviewhub.analysis.issues.gists import Gist
from reviewhub.analysis.issues.prose import lines_of, split_title
from tests.support.reports import ENVIRONMENT, report, traceback

FILES = FileFinder(
    [
        "setup.py",
        "app/cli.py",
        "app/engine/__init__.py",
        "app/engine/core.py",
        "app/engine/utils.py",
        "app/cache/pool.py",
        "app/cache/utils.py",
        "src/extra/plugin.py",
        "docs/install.md",
    ]
)


@pytest.mark.parametrize(
    ("title", "parts"),
    [
        ("[Bug][ROCm/CI]: It hangs [sometimes]", (["Bug", "ROCm", "CI"], "It hangs [sometimes]")),
        ("Feature request: a cache", (["Feature request"], "a cache")),
        ("KeyError: 'lm_head'", ([], "KeyError: 'lm_head'")),
        ("[Bug]:", (["Bug"], "")),
    ],
)
def test_a_title_opens_with_tags(title, parts):
    assert split_title(title) == parts


@pytest.mark.parametrize(
    "body",
    [
        report("Streaming stalls"),
        report("Streaming stalls").replace("```\n\n</details>", ""),
        f"Streaming stalls\n{ENVIRONMENT}",
        "**System info**\nA laptop\n**What happened**\nStreaming stalls <!-- Describe it --> @ann",
        "Streaming stalls\n```\n# a comment\nimport torch\n```\nINFO 05-23 09:31:22 Loading",
        "- Python: 3.12\n- GPU: two cards\n\nStreaming stalls https://example.org/logs",
    ],
)
def test_only_the_authors_own_words_count(body):
    assert list(Gist.of("[Bug]:", body).words.values()) == ["Streaming", "stalls"]


def test_the_root_cause_comes_first_and_echoes_are_no_failures():
    body = "\n".join(
        [
            "WARNING 01-02 ImportError: no flash attention",
            "I see `ValueError: bad shape` at times, despite `except KeyError: pass`.",
            traceback("KeyError: 'lm_head'", "app/cli.py:main", "app/load.py:load", prefix="(Core pid=7) "),
            traceback("RuntimeError: Engine failed. See root cause above.", "app/cli.py:wait"),
        ]
    )
    root, other = failures_in(lines_of(body))
    assert (str(root), str(other)) == ("KeyError: 'lm_head'", "ValueError: bad shape")
    assert [frame.site for frame in root.frames] == ["load in load.py", "main in cli.py"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        (
            traceback(
                "OSError: x", "app/cli.py:a", "app/engine/core.py:b", "app/cache/pool.py:c", "lib/x.py:d"
            ),
            ["app/cache/pool.py", "app/engine/core.py"],
        ),
        (traceback("OSError: x", r"app\cache\pool.py:c", root=r"C:\work"), ["app/cache/pool.py"]),
        (traceback("OSError: x", "extra/plugin.py:c"), ["src/extra/plugin.py"]),
        (traceback("OSError: x", "other/app/cli.py:a", "torch/utils.py:b", "setup.py:c"), []),
        (traceback("OSError: x", "setup.py:c", root="/tmp/build"), []),
        (
            "It is in `app.cache.pool.Pool.free`, or app.engine.",
            ["app/cache/pool.py", "app/engine/__init__.py"],
        ),
        ("See https://github.com/acme/app/blob/main/docs/install.md#L3", ["docs/install.md"]),
        ("Either pool.py or utils.py is wrong, e.g. here.", ["app/cache/pool.py"]),
        (report("Nothing", environment="app/cli.py"), []),
    ],
)
def test_files_are_found(text, paths):
    assert FILES.named_in("A title", text) == paths


@pytest.mark.parametrize(
    "piece", ["a.", "/a", "[", "<a", "<!--", "A", 'File "', "- ", "AError: ", "漢", "1."]
)
def test_a_gist_of_any_text_is_small(piece):
    text = "\n".join([piece * 1_000] * 3)
    gist = Gist.of(text[:256], text)
    assert Gist.from_json(gist.as_json()) == gist
    assert sum(map(len, gist.terms)) < 1_000
    assert FILES.named_in(text[:256], text) == []
