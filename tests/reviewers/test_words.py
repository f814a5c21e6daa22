import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewers import words
from reviewers.areas import AreaMatcher, Subject
from reviewers.models import Area


@pytest.mark.parametrize(
    ("phrase", "topics"),
    [
        ("Storage serving (disks, S3, and tapes/optical media)", "Storage; Disks; S3; Tapes; Optical media"),
        ("iOS / Android integration", "iOS; Android"),
        ("Vulkan feature enablement on Mali", "Vulkan; Mali"),
        ("parsers and performance", "Parsers; Performance"),
        ("model performance", "Model performance"),
        ("new model support", "New model"),
        ("Async I/O, C++ & C#.", "Async I/O; C++; C#"),
        ("Billing (learning to review, since 2021)", "Billing"),
        ("Project lead, community", ""),
        ("n/a", ""),
    ],
)
def test_topics_of_a_phrase(phrase, topics):
    assert "; ".join(words.topics(phrase)) == topics


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("FusedMoE", "fused_moe", True),
        ("Multi-modal", "multimodality", True),
        ("Quantisation", "quantized", True),
        ("Documentation", "Docs", True),
        ("Dependency", "dependencies", True),
        ("Processes", "process", True),
        ("C", "C++", False),
        ("C#", "C++", False),
        ("Core", "CORS", False),
        ("Worker", "work", False),
        ("Tokenizer", "token", False),
    ],
)
def test_which_names_are_the_same(one, other, are_same):
    assert words.is_same_name(one, other) == are_same


@settings(max_examples=40)
@given(st.text())
def test_any_topic_is_found_in_a_tag_of_its_own_name(text):
    for topic in words.topics(text):
        assert AreaMatcher([Area(name=topic, slug="a")]).match(Subject(f"[{topic}] Fix", []))
