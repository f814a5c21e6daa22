"""What is known of a change, to set against a roadmap."""

from dataclasses import dataclass, field

from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.report import Finding, Severity
from reviewhub.analysis.roadmap.references import Home
from reviewhub.git.diff import FileStatus


@dataclass(frozen=True, kw_only=True)
class Work:
    title: str = ""
    body: str = ""
    number: int | None = None  # Of the pull request, if items can name it by one.
    home: Home = field(default_factory=Home)
    files: dict[str, FileStatus] | None  # By path. None until the diff has been read.
    outline: Outline = field(default_factory=Outline)
    findings: tuple[Finding, ...] = ()

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.counts and finding.severity.is_blocking]

    @property
    def critical(self) -> list[Finding]:
        return [finding for finding in self.blockers if finding.severity is Severity.P0]
