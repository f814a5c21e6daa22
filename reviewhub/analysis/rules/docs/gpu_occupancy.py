from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import PRESCRIBES, new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope

_DEVICE = r"\b(?:gpus?|cards?|devices?) ?(?:[\d,/ -]|and)*"
_STATE = r"(?:busy|idle|occupied|free|in use|taken|unavailable|contended)\b"
_OCCUPANCY = compile_pattern(
    rf"(?i){_DEVICE}(?:was|were|became|stayed|remained) (?:\w+ ){{0,2}}{_STATE}"
    rf"|\b(?:gpu|card)s? ?\d(?:[\d,/ -]|and)*(?:is|are) (?:\w+ )?{_STATE}"
    rf"|{_DEVICE}.{{0,40}}\b(?:another|other|someone else's|unrelated) (?:user|job|workload"
    r"|process)\w*'?s? (?:was|were)\b"
    r"|\b(?:was|were) (?:occupied|used|held) by (?:another|other|an unrelated) (?:user|job|workload"
    r"|process)\w*"
    r"|(?:gpu|卡) ?\d[\d,、 -]*(?:当时|已)?(?:被.{0,6}占用|空闲)"
)


@rule("docs/gpu-occupancy", Severity.P2)
def gpu_occupancy(scope: Scope) -> Iterator[Problem]:
    """Public docs record which GPUs were busy or idle.

    **Why it matters:** it describes one machine on one day, and tells a reader nothing that they can use.

    **How to fix it:** delete it. If it matters, state it as a prerequisite.

    **Stays quiet on:** prerequisites such as "use an idle GPU"; text that forbids such notes; instructions
    for coding agents.
    """
    for hit in new_phrases(scope, _OCCUPANCY, unless=PRESCRIBES):
        yield hit.problem(
            title="Docs record which GPUs were in use",
            what=f"{hit.place} says {hit.detail}.",
            why="That describes one machine on one day. It is a run's log, and no help to a reader.",
            how='Delete it, or keep it with the results. If it matters, make it a step: "Use an idle GPU."',
        )
