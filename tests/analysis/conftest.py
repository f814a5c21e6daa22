from dataclasses import replace

import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.rules import RULES
from reviewhub.analysis.standards import Standards, load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits


@pytest.fixture
def review(git_repo):
    """Commits `before`, then `after`, and reviews the second commit."""

    def review(before, after, *, standards=None, description=None, **limits):
        base, head = git_repo.commit(before), git_repo.commit(after)
        change = Change.between(Repo(git_repo.path), base, head, Limits(**limits))
        return analyze(
            replace(change, description=description), Limits(**limits), standards or load_pack("default")
        )

    return review


@pytest.fixture
def check(request, review):
    """The findings of the rule that the test module names as `RULE`."""

    def check(before, after, **options):
        report = review(before, after, standards=Standards("one", (RULES[request.module.RULE],)), **options)
        assert not report.validation.is_partial, report.validation.not_checked
        return report.findings

    return check


@pytest.fixture
def places(check):
    """Where that rule fires, as `path:line`."""
    return lambda before, after: [
        f"{place.path}:{place.line}" for finding in check(before, after) for place in finding.places
    ]
