"""Sets a change against each of its issues."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reviewhub.analysis.roadmap.judging import Judge
from reviewhub.analysis.roadmap.references import Reference
from reviewhub.analysis.roadmap.tasks import MOST_TASKS, tasks_in
from reviewhub.analysis.roadmap.values import Alignment, Phase, Roadmap
from reviewhub.analysis.roadmap.work import Work

ELSEWHERE = "It is in another repository, so it is not read."
GONE = "GitHub has no such issue here. It may have been deleted or transferred."
REFUSED = "GitHub refuses to show it. Give the token read access to issues."


class Named(NamedTuple):
    """An issue, as yet without its phases."""

    roadmap: Roadmap
    body: str = ""


def heading_for(reference: Reference, site: str, full_name: str, *, closes: bool) -> Roadmap:
    """What can be said of an issue without reading it. With no `site` it has no address."""
    return Roadmap(
        reference=str(reference),
        number=None if reference.repository else reference.number,
        url=site and f"{site}/{reference.repository or full_name}/issues/{reference.number}",
        is_closed_by_change=closes,
        problem=ELSEWHERE if reference.repository else "",
    )


def align(work: Work, issues: Sequence[Named], notes: Sequence[str] = ()) -> Alignment:
    if not issues:
        return Alignment(notes=tuple(notes))
    judge = Judge(work, [issue.roadmap for issue in issues])
    roadmaps, notes = [], list(notes)
    for roadmap, body in issues:
        tasks = tasks_in(body)
        phases = tuple(
            Phase(
                title=title,
                items=tuple(judge.item(key, task, roadmap) for key, task in phase.items()),
                is_blocked=bool(work.critical),
            )
            for title, phase in tasks.phases.items()
        )
        roadmaps.append(replace(roadmap, phases=phases, struck_out=tasks.struck_out))
        if tasks.left_over:
            notes.append(f"Only the first {MOST_TASKS} items of {roadmap.reference} were read.")
    if any(roadmap.phases for roadmap in roadmaps):
        notes += _caveats(work)
    return Alignment(roadmaps=tuple(roadmaps), notes=tuple(notes))


def _caveats(work: Work) -> list[str]:
    if work.files is None:
        return ["The change has not been read, so no item was matched against its code."]
    if work.outline.gaps:
        return ["Part of the code was not read, so a match or a test may have been missed."]
    return []
