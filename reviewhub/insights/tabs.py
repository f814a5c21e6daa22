"""The parts of the lead's view. Pages, CSV files and the API all find their figures here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reviewhub.insights import backlog, load, promises, rule_health, speed
from reviewhub.insights.figures import Figure
from reviewhub.insights.scope import Scope


@dataclass(frozen=True)
class Tab:
    slug: str
    title: str
    figures: Callable[[Scope], Sequence[Figure]]
    has_period: bool = False


TABS = {
    tab.slug: tab
    for tab in (
        Tab("backlog", "Backlog", backlog.figures, has_period=True),
        Tab("speed", "Speed", speed.figures, has_period=True),
        Tab("promises", "Promises", promises.figures),
        Tab("load", "Load", load.figures),
        Tab("rules", "Rules", rule_health.figures),
    )
}
