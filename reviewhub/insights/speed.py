"""How fast pull requests get through."""

from reviewhub.insights import rounds, waits
from reviewhub.insights.figures import Figure
from reviewhub.insights.periods import Period
from reviewhub.insights.scope import Scope


def figures(scope: Scope) -> list[Figure]:
    period = Period(scope)
    return [*waits.figures(period), rounds.figure(period)]
