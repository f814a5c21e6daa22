import pytest
from django.contrib.auth.models import AnonymousUser
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewhub.errors import BadInput
from reviewhub.pulls.models import PullRequest
from reviewhub.pulls.search import Search
from reviewhub.workflow.actions import assignments, reviews
from tests.support.project import BROKEN_IMPORT

EXPECTED = {
    "": [1, 2, 3, 4],
    "stage:in_review": [2],
    "Stage:In-Review,draft": [2, 4],
    "-stage:draft": [1, 2, 3],
    "severity:P0": [1],
    "severity:critical,low": [1, 3],
    "-severity:p0": [2, 3, 4],
    "area:scheduler": [2],
    "-area:Scheduler": [1, 3, 4],
    "author:@Zoe": [3],
    "-author:zoe": [1, 2, 4],
    "reviewer:reviewer": [2],
    "reviewer:second-reviewer": [3],
    "turn:@me": [2],
    "turn:committers": [3],
    'label:"good first issue"': [1],
    "label:“Good First Issue”": [1],
    '-label:"good first issue"': [2, 3, 4],
    "is:draft": [4],
    "is:merged": [5],
    "is:closed": [5],
    "-is:open": [5],
    "is:open,merged": [1, 2, 3, 4, 5],
    "is:pr is:open base:main": [1, 2, 3, 4],
    "stage:merged": [5],
    "rename SPIN": [1],
    '"spin rename"': [],
    "-rename": [2, 3, 4],
    "deadlock": [2],
    "#3": [3],
    "100%": [3],
    "_": [],
    "std::vector fix:": [4],
    "'; DROP TABLE pulls_pullrequest; --": [],
}


@pytest.fixture
def found(project):
    project.propose(1, BROKEN_IMPORT, "Rename spin")
    project.propose(2, {"widgets/scheduler.py": "x = 1\n"}, "Order requests\n\nAvoids a deadlock.")
    project.propose(3, {"notes.py": "x = 1"}, "Reach 100%", by="zoe")
    project.propose(4, {"a.txt": "a\n"}, "[WIP] fix: use std::vector")
    project.propose(5, {"b.txt": "b\n"}, "Landed")
    project.merge(5)
    project.pull(1).labels.add(project.repository.labels.create(name="good first issue"))
    assignments.assign(project.pull(2).pk, actor=project.admin, handle="reviewer")
    reviews.mark_ready(
        project.pull(3).pk, actor=project.person("second-reviewer"), seen_head=project.pull(3).head
    )

    def found(query):
        return sorted(
            pull.number for pull in Search(query, project.person("reviewer")).apply(PullRequest.objects.all())
        )

    return found


def test_filters_words_and_negation(found):
    assert {query: found(query) for query in EXPECTED} == EXPECTED


def test_negation_keeps_rows_whose_value_is_unknown(project, found):
    PullRequest.objects.filter(number=1).update(author=None, p0=None, has_conflict=None)

    assert [1 in found(query) for query in ("-author:zoe", "-severity:P0", "-is:conflicting")] == [True] * 3


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("stag:draft", "Did you mean `stage:`?"),
        ("milestone:v2", "put the text in quotes"),
        ("stage:ready", "Did you mean `stage:ready_for_committer`?"),
        ("severity:P9", "Use one of `p0`, `critical`"),
        ("is:nice", "Use one of `open`"),
        ("author:@me", "Sign in"),
        ("x" * 1_001, "at most 1,000 characters"),
        ("x " * 51, "at most 50 terms"),
    ],
)
def test_a_search_that_cannot_be_understood_says_what_would_be(query, advice):
    with pytest.raises(BadInput) as refusal:
        Search(query, AnonymousUser())

    assert advice in str(refusal.value)


PIECES = st.sampled_from(
    ["is:", "stage:", "label:", "author:", "turn:", "-", '"', ",", " ", "#", "9" * 30, "\0", "\\"]
)


@pytest.mark.django_db
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PIECES | st.text(max_size=4), max_size=10).map("".join))
def test_any_text_is_either_searched_or_refused(query):
    try:
        search = Search(query, AnonymousUser())
    except BadInput:
        return
    assert not search.apply(PullRequest.objects.all()).exists()
