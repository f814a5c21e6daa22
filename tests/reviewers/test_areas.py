import pytest

from reviewers.areas import AreaMatcher, Subject
from reviewers.models import Area

NAMES = (
    "Rust; TPU; TP; HIP; Java; Quantization; Disk cache offloading; FusedMoE; Job runner; Llama; Models; "
    "Parser / Lexer; Mali CPU/GPU"
)
AREAS = [Area(pk=pk, name=name, slug=name) for pk, name in enumerate(NAMES.split("; "), 2)]
WEB = Area(pk=1, name="Web", slug="web", spellings=["UI"], paths=["/ts/"], title_tags=["FE"], labels=["css"])
MATCHER = AreaMatcher([WEB, *AREAS])


def found(title="Fix", paths=(), labels=(), earlier=()):
    return {each.area.name: each.evidence for each in MATCHER.match(Subject(title, paths, labels, earlier))}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Load quantized weights", {"Quantization": "the title names it"}),
        ("Fix the UI", {"Web": "the title names UI"}),
        ("[Bug][FE/Docs] Fix", {"Web": "the title has the tag [FE]"}),
        ("fix(fe): margins", {"Web": "the title has the tag [fe]"}),
        ("Speed up fused MoE", {"FusedMoE": "the title names it"}),
        ("Split AsyncJobRunner", {"Job runner": "the title names it"}),
        ("Add Llama4", {"Llama": "the title names it"}),
        ("Run on TPUs", {"TPU": "the title names it"}),
        ("A faster lexer", {"Parser / Lexer": "the title names Lexer"}),
        ("[Model] Add one", {"Models": "the title has the tag [Model]"}),
        ("Load the model on a GPU", {}),
        ("Fix a relationship in JavaScript", {}),
        ("Let a job outlive the test runner", {}),
    ],
)
def test_a_title_names_areas_by_whole_words(title, expected):
    assert found(title) == expected


@pytest.mark.parametrize(
    ("path", "areas"),
    [
        ("engine/disk_offload/pool.py", ["Disk cache offloading"]),
        ("layers/fused_moe/a.py", ["FusedMoE"]),
        ("src/JobRunner.kt", ["Job runner"]),
        ("kernels/copy.hip", ["HIP"]),
        ("ts/index.html", ["Web"]),
        ("app/models/a.py", ["Models"]),
        ("app/model_loader/relationship.py", []),
        ("jobs/a/b/runner.py", []),
    ],
)
def test_a_path_names_areas_by_whole_words(path, areas):
    assert found(paths=[path]) == dict.fromkeys(areas, f"it changes {path}")


def test_a_label_counts_if_it_is_an_areas_own_or_its_name():
    assert found(labels=["CSS", "area/tpu", "needs-rust-review"]) == {
        "Web": "it has the label CSS",
        "TPU": "it has the label area/tpu",
    }


def test_r23_letters_inside_a_word_name_no_area():
    assert found("Honour trust_remote_code", ["output_processor.py"]) == {}


def test_the_strongest_come_first_and_a_stray_file_counts_for_nothing():
    paths = ["tpu/a.py", "tests/rust/a.py", *(f"{folder}/{n}" for folder in ("rust", "ts") for n in range(4))]

    assert list(found("Llama", paths).items()) == [
        ("Llama", "the title names it"),
        ("Rust", "it changes rust/0"),
        ("Web", "it changes ts/0"),
    ]


def test_r21_a_botched_rebase_adds_no_area_and_its_labels_leave_none_behind():
    own = [f"ts/{n}.ts" for n in range(3)]
    others = [f"{folder}/{n}.py" for folder in ("rust", "tpu", "hip") for n in range(299)]
    labels = ["css", "rust", "tpu", "hip"]

    assert list(found(paths=own + others, labels=["rust"], earlier=[WEB.pk])) == ["Web"]
    assert list(found(paths=own + others, labels=labels, earlier=[WEB.pk])) == ["Web"]
    assert found(paths=own, labels=labels, earlier=[WEB.pk]) == {"Web": "it changes ts/0.ts"}
    assert list(found(paths=others[:400])) == ["Rust"]
