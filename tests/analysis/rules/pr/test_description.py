import pytest

from reviewhub.analysis.change import Description

RULE = "pr/description"

TEMPLATE = "<!-- Be\nbrief. -->\nPLEASE FILL THIS IN.\n## Purpose\n\n## Test plan\n- [ ] Tests pass\n"


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        (" \n", ["The description is empty"]),
        (
            TEMPLATE.replace("\n", "\r\n").replace("[ ]", "[x]"),
            ["The description's template is not filled in"],
        ),
        (TEMPLATE.replace("## Test", "Fixes #12\n## Test"), []),
        ("修复调度器", []),
    ],
)
def test_asks_for_words_of_the_authors_own(check, body, titles):
    findings = check({".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE}, {}, description=Description("Fix", body))

    assert [finding.title for finding in findings] == titles


def test_a_source_with_no_description_is_named_and_not_blamed(review):
    report = review({}, {})

    assert report.findings == ()
    assert any(f"`{RULE}`" in note for note in report.validation.not_checked)
