import pytest

from reviewhub.analysis.standards import parse_standards

OWN_RULE = """
[rules."team/own"]
title = "Not here"
why = "It hurts."
how = "Do it elsewhere."
"""


@pytest.fixture
def own(review):
    """The findings of a project's own rule, given the keys that say what it looks for."""

    def own(keys, before, after, **options):
        report = review(before, after, standards=parse_standards(OWN_RULE + keys), **options)
        assert not report.validation.is_partial, report.validation.not_checked
        return [finding for finding in report.findings if finding.rule == "team/own"]

    return own


@pytest.fixture
def own_places(own):
    return lambda *arguments: sorted(
        f"{place.path}:{place.line}" for finding in own(*arguments) for place in finding.places
    )
