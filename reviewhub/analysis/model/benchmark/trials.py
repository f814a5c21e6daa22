"""Turns cases into the changes that a model is asked about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from reviewhub.analysis.change import Change, Description
from reviewhub.analysis.model.benchmark.cases import Case
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code
from reviewhub.errors import BadInput
from reviewhub.git.patches.applying import of_versions
from reviewhub.limits import Limits


@dataclass(frozen=True)
class Trial:
    name: str
    change: Change
    path: str = ""
    defect: range = range(0)  # Lines of the head in `path`. Empty for a clean change.

    def is_at_defect(self, path: str, first: int, last: int) -> bool:
        return path == self.path and any(first <= line <= last for line in self.defect)


def trials_of(case: Case, limits: Limits, read_commits: Callable[[str], Change]) -> Iterator[Trial]:
    """The case, and then its clean counterpart if it has one. Raises `BadInput`."""
    description = Description(case.title, "") if case.title else None

    def change_to(after: str) -> Change:
        rebuilt = of_versions(case.path, case.before.encode(), after.encode())
        return Change(None, "", "", tuple(rebuilt.files), description, rebuilt.blobs)

    try:
        change = (
            replace(read_commits(case.commits), description=description)
            if case.commits
            else change_to(case.after)
        )
        yield Trial(case.name, change, case.path, _lines_of_defect(case, change, limits))
    except BadInput as error:
        raise BadInput(f"The case {as_code(case.name)}: {error}") from None
    if case.fix is not None:
        yield Trial(f"{case.name}, fixed", change_to(case.after.replace(case.defect, case.fix)))


def _lines_of_defect(case: Case, change: Change, limits: Limits) -> range:
    if not case.defect:
        return range(0)
    file = next((file for file, _ in Scope(change, limits).written() if file.path == case.path), None)
    if not (file and file.head):
        raise BadInput(f"{as_code(case.path)} is not among the files of the change that a model reads.")
    text = "\n".join(file.head.lines) + "\n"
    if (times := text.count(case.defect)) != 1:
        raise BadInput(f"`defect` must be in the changed file once, and is there {times} times.")
    first = text.count("\n", 0, text.index(case.defect)) + 1
    lines = range(first, first + case.defect.rstrip("\n").count("\n") + 1)
    if not any(line in span for span in file.head_spans for line in lines):
        raise BadInput("`defect` is outside the diff, where no finding can be placed.")
    return lines
