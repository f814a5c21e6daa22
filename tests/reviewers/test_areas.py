import pytest

from reviewers.areas import AreaMatcher, Subject
from reviewers.models import Area

AREAS = [
    Area(name="Rust", slug="rust"),
    Area(name="TPU", slug="tpu"),
    Area(name="Quantization", slug="quantization"),
    Area(name="Disk cache offloading", slug="offloading"),
    Area(
        name="Frontend", slug="frontend", spellings=["UI"], paths=["/web/"], title_tags=["FE"], labels=["css"]
    ),
]


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        (Subject("Honour trust_remote_code", ["output_processor.py"]), {}),
        (Subject("Load quantized weights", ["a.py"]), {"quantization": "the title names it"}),
        (
            Subject("Fix", ["engine/disk_offload/cpu.py"]),
            {"offloading": "it changes engine/disk_offload/cpu.py"},
        ),
        (Subject("Fix", ["web/index.html"]), {"frontend": "it changes web/index.html"}),
        (Subject("[FE] Fix", []), {"frontend": "the title names it"}),
        (Subject("Fix the UI", []), {"frontend": "the title names it"}),
        (Subject("Fix", [], ["CSS"]), {"frontend": "it has the label CSS"}),
        (Subject("Reformat", ["tpu/a.py", *(f"core/{n}.py" for n in range(20))]), {}),
    ],
)
def test_areas_match_by_whole_words_and_give_their_evidence(subject, expected):
    assert {match.area.slug: match.evidence for match in AreaMatcher(AREAS).match(subject)} == expected
