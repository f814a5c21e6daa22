"""The open pull requests, by whom they wait for."""

from reviewhub.insights.figures import Cell, Chart, Column, Figure, Fill, Row
from reviewhub.insights.scope import Scope
from reviewhub.pulls import piles, queue
from reviewhub.pulls.models import Stage


def figures(scope: Scope) -> list[Figure]:
    counts = queue.count_by(scope.pulls.open(), "stage")
    ours = queue.count_by(scope.pulls.open().filter(piles.is_with_project()), "stage")
    rows = [
        Row(
            stage.label,
            [
                Cell(ours.get(stage, 0), f"stage:{stage} is:waiting"),
                Cell(counts[stage] - ours.get(stage, 0), f"stage:{stage} -is:waiting"),
            ],
        )
        for stage in Stage
        if stage in counts
    ]
    columns = [Column("Waiting on us", fill=Fill.SOLID), Column("Others", fill=Fill.STRIPED)]
    return [Figure("stages", "By stage", "Stage", columns, rows, chart=Chart.BARS)]
