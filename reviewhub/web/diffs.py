"""Lays a revision's files out for a page, with findings under the lines that they are about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.safestring import SafeString

from reviewhub.analysis.paths import is_vendored_or_generated
from reviewhub.git.diff import FileStatus, Hunk, parse_hunks
from reviewhub.pulls.models import ChangedFile, ComparedFile, Finding
from reviewhub.web.highlighting import highlight

StoredFile = ChangedFile | ComparedFile

# Past these, a file stays folded and loads when it is opened.
FILE_BUDGET = 40_000
PAGE_BUDGET = 120_000

_KINDS = {"+": ("added", "+"), "-": ("removed", "−"), " ": ("context", "")}


@dataclass(frozen=True)
class Row:
    kind: str
    sign: str
    old: str
    new: str
    code: SafeString
    findings: Sequence[Finding]
    repeats: Sequence[Finding]  # Those of its findings that an earlier line of the file has shown.
    nearest: str  # The line of the head that a finding added here would be on. Empty if there is none.


@dataclass
class FileView:
    file: StoredFile
    findings_by_line: dict[int, list[Finding]]
    is_loaded: bool = False
    hunks: list[tuple[str, list[Row]]] = field(default_factory=list)

    @cached_property
    def key(self) -> str:
        """As text, since a template takes long to format a number, and each row has this one."""
        return str(self.file.pk)

    @property
    def shows_head(self) -> bool:
        return any(rows[0].nearest for _, rows in self.hunks)

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(finding for found in self.findings_by_line.values() for finding in found))

    @property
    def finding_counts(self) -> list[tuple[str, int]]:
        return sorted(Counter(finding.severity for finding in self.findings if finding.counts).items())

    @property
    def findings_elsewhere(self) -> list[Finding]:
        """Those on lines of this file that the diff does not show."""
        shown = {finding for _, rows in self.hunks for row in rows for finding in row.findings}
        return [finding for finding in self.findings if finding not in shown]

    def load(self, patch: str) -> None:
        shown: set[Finding] = set()
        self.hunks = [(hunk.header, list(self._rows(hunk, shown))) for hunk in parse_hunks(patch)]
        self.is_loaded = True

    def _rows(self, hunk: Hunk, shown: set[Finding]) -> Iterator[Row]:
        # Each side is coloured whole, so that a string or comment over several lines comes out right.
        has_removals = any(line.kind == "-" for line in hunk.lines)
        old_lines = [line.text for line in hunk.lines if line.kind != "+"] if has_removals else []
        old = iter(highlight(old_lines, self.file.path))
        new = iter(highlight([line.text for line in hunk.lines if line.kind != "-"], self.file.path))
        in_head = [line.new_number for line in hunk.lines if line.new_number]
        following = in_head[0] if in_head else 0
        for line in hunk.lines:
            # A removed line lends its findings to the next line that is left, or else to the last.
            nearest = min(following, in_head[-1]) if in_head else ""
            following += line.kind != "-"
            if line.kind == " ":
                next(old, None)
            findings = self.findings_by_line.get(line.new_number or 0, ())
            yield Row(
                *_KINDS[line.kind],
                old=str(line.old_number or ""),
                new=str(line.new_number or ""),
                code=next(old if line.kind == "-" else new),
                findings=findings,
                repeats=[finding for finding in findings if finding in shown],
                nearest=str(nearest),
            )
            shown.update(findings)


def lay_out(files: Iterable[StoredFile], findings: Iterable[Finding]) -> list[FileView]:
    """Every file folded. `files` need not have their patches loaded."""
    by_path: dict[str, dict[int, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        if not finding.dismissal_id:
            for path, line in {(place.path, place.line) for place in finding.places}:
                by_path[path][line].append(finding)
    return [FileView(file, by_path.get(file.path, {})) for file in files]


def unfold_what_fits(views: Sequence[FileView], model: type[StoredFile], viewed: Set[str]) -> None:
    """Files with findings have first claim on the page. Those already viewed have none."""
    budget, chosen = PAGE_BUDGET, {}
    for view in sorted(views, key=lambda view: not view.findings_by_line):
        file = view.file
        is_dull = file.status == FileStatus.DELETED or is_vendored_or_generated(file.path)
        if not file.patch_size:
            view.is_loaded = True
        elif file.patch_size <= min(FILE_BUDGET, budget) and not is_dull and file.path not in viewed:
            budget -= file.patch_size
            chosen[file.pk] = view
    for file_id, patch in model.objects.filter(pk__in=chosen).values_list("pk", "patch"):
        chosen[file_id].load(patch)
