"""Decides what becomes of each finding that a model proposes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.model import quotes
from reviewhub.analysis.model.asking import Asker
from reviewhub.analysis.model.parts import Part
from reviewhub.analysis.model.prompts import Prompts
from reviewhub.analysis.model.replies import Proposal, Verdict
from reviewhub.analysis.placing import ShownLines
from reviewhub.analysis.report import Finding, FindingSource, Severity


class Fate(StrEnum):
    MISQUOTED = "misquoted"
    REPEATED = "repeated"
    REFUTED = "refuted"
    UNCHECKED = "unchecked"  # The second pass could not be had.
    KEPT = "kept"


@dataclass(frozen=True)
class Outcome:
    path: str
    line: int  # As the model gave it.
    fate: Fate


class Sieve:
    def __init__(self, asker: Asker, prompts: Prompts, mask: Callable[[str], str], model: str) -> None:
        self._asker, self._prompts, self._mask, self._model = asker, prompts, mask, model
        self._shown: dict[str, ShownLines] = {}  # By path.
        self.kept: dict[str, Finding] = {}  # By fingerprint.
        self.outcomes: list[Outcome] = []

    def sift(self, part: Part, proposal: Proposal) -> None:
        self.outcomes.append(Outcome(part.file.path, proposal.line, self._fate(part, proposal)))

    def _fate(self, part: Part, proposal: Proposal) -> Fate:
        if not (finding := self._placed(part, proposal)):
            return Fate.MISQUOTED
        twin = self.kept.get(finding.fingerprint)
        if twin and finding.places[0] in twin.places:
            return Fate.REPEATED
        if not (answer := self._asker.ask(self._prompts.to_refute(part.material, proposal), Verdict)):
            return Fate.UNCHECKED
        if answer.verdict == "refuted":
            return Fate.REFUTED
        # As with a rule, the same fault in the same code elsewhere in the file is one more place.
        self.kept[finding.fingerprint] = (
            replace(twin, places=twin.places + finding.places) if twin else finding
        )
        return Fate.KEPT

    def _placed(self, part: Part, proposal: Proposal) -> Finding | None:
        diff = part.file.diff
        if not (shown := self._shown.get(diff.path)):
            shown = self._shown[diff.path] = ShownLines(diff.path, self._mask(diff.patch), diff.base_path)
        quotable = {row.number: row.text for row in part.rows if row.kind != "-" and row.number in shown.text}
        lines = quotes.locate(proposal.quote, proposal.line, quotable)
        if not (lines and (place := shown.place(lines[0], lines[-1]))):
            return None
        rule = f"model/{proposal.aspect}"
        return Finding(
            # Of whole lines, however much of them the model quotes this time.
            fingerprint=digest(rule, diff.base_path, [quotes.squeezed(shown.text[line]) for line in lines]),
            rule=rule,
            severity=Severity(proposal.severity),
            title=_one_line(proposal.title),
            places=(place,),
            what=_one_line(proposal.what),
            why=_one_line(proposal.why),
            how=_one_line(proposal.how),
            source=FindingSource.MODEL,
            source_name=self._model,
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())
