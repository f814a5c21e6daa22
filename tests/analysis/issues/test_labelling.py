import pytest

from reviewhub.analysis.issues.labelling import Labeller, Precedent

TOPICS = ["kind/bug", "enhancement", "📖 documentation", "area: rocm", "tool-calling"]
WORKFLOW = ["stale", "unstale", "ready", "needs-triage", "good first issue", "priority/P0", "Run-CI"]


def suggest(title="", borne=(), declined=(), by_area=None, precedents=()):
    return Labeller([*TOPICS, *WORKFLOW], {"run-ci"}).suggest(
        title, borne=borne, declined=declined, by_area=by_area or {}, precedents=precedents
    )


@pytest.mark.parametrize(
    ("title", "labels"),
    [
        ("[Bug][ROCm]: It hangs", ["kind/bug", "area: rocm"]),
        ("[Feature]: More", ["enhancement"]),
        ("docs: A typo", ["📖 documentation"]),
        ("[Tool calling] A bug in it", ["tool-calling"]),
        ("[RFC][Stale][Ready] Nothing that it has", []),
    ],
)
def test_title_tags(title, labels):
    assert list(suggest(title)) == labels


def test_similar_issues_vote_but_never_for_workflow_or_a_second_kind():
    precedents = [
        Precedent(1, 0.6, ["kind/bug", "tool-calling", *WORKFLOW]),
        Precedent(2, 0.5, ["kind/bug", "tool-calling", *WORKFLOW]),
        Precedent(3, 0.3, ["area: rocm"]),
        Precedent(4, 0.05, ["area: rocm"]),
        Precedent(5, 0.9, []),
    ]
    assert suggest("[Feature] More", precedents=precedents) == {
        "enhancement": "The title has the tag [Feature]",
        "tool-calling": "2 of 3 similar issues have it, such as #1 and #2",
    }
    assert suggest(precedents=precedents[:1]) == {}


def test_what_it_has_or_was_relieved_of_is_left_out():
    by_area = {"area: rocm": "", "tool-calling": "Its area"}
    chosen = suggest("[Bug]", borne=["kind/bug"], declined=["Area: ROCm"], by_area=by_area)
    assert chosen == {"tool-calling": "Its area"}
