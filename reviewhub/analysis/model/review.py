from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reviewhub.analysis.change import Change
from reviewhub.analysis.model.asking import Asker
from reviewhub.analysis.model.ledger import Ledger
from reviewhub.analysis.model.parts import Plan
from reviewhub.analysis.model.prompts import Prompts
from reviewhub.analysis.model.sifting import Fate, Outcome, Sieve
from reviewhub.analysis.report import Finding
from reviewhub.analysis.scope import OutOfTime, Scope
from reviewhub.analysis.standards import Standards
from reviewhub.analysis.wording import as_code, count, listing
from reviewhub.clients.model import Endpoint
from reviewhub.git.command import GitTimeout
from reviewhub.limits import Limits

_NAMES_IN_THE_NOTE = 10
_TROUBLES_IN_THE_NOTE = 3


@dataclass(frozen=True, kw_only=True)
class Advice:
    findings: tuple[Finding, ...]
    note: str  # One line for the validation notes.
    is_complete: bool
    tokens: int  # What this run used. A cached reply uses none.
    parts: int = 0  # That there were to ask about.
    outcomes: tuple[Outcome, ...] = ()  # Of all that the model proposed.
    troubles: tuple[str, ...] = ()  # Why requests got no answer. Without any, asking again adds nothing.
    has_given_up: bool = False  # On the endpoint, or for want of time or budget.


def ask_model(
    change: Change,
    standards: Standards,
    limits: Limits,
    endpoint: Endpoint,
    ledger: Ledger,
    also_mask: Callable[[str], str] = str,
    *,
    on_part: Callable[[int, int, str], object] = lambda number, total, path: None,
) -> Advice:
    """Never raises for what the endpoint does. `also_mask` knows secrets that the change does not show."""
    prompts = Prompts(endpoint)
    name = f"The model {as_code(endpoint.model)}"
    try:
        plan = Plan(Scope(change, limits), standards, prompts, endpoint.most_parts, also_mask)
    except (OutOfTime, GitTimeout):
        note = f"{name} was not asked: reading the change took over {limits.analysis_seconds} s."
        return Advice(findings=(), note=note, is_complete=False, tokens=0)

    asker = Asker(endpoint, ledger, plan.mask)
    sieve = Sieve(asker, prompts, plan.mask, endpoint.model)
    unanswered = []
    for number, part in enumerate(plan.parts, 1):
        if not asker.has_given_up:
            on_part(number, len(plan.parts), part.file.path)
        if answer := asker.ask(prompts.to_propose(part.material), prompts.proposals):
            for proposal in answer.findings:
                sieve.sift(part, proposal)
        else:
            unanswered.append(part.file.path)

    return Advice(
        findings=tuple(sorted(sieve.kept.values(), key=lambda finding: finding.severity)),
        note=" ".join(plan.mask(" ".join((name, *_account(plan, asker, sieve, unanswered)))).split()),
        is_complete=not (asker.troubles or plan.gaps),
        tokens=asker.tokens,
        parts=len(plan.parts),
        outcomes=tuple(sieve.outcomes),
        troubles=tuple(dict.fromkeys(asker.troubles)),
        has_given_up=asker.has_given_up,
    )


def _account(plan: Plan, asker: Asker, sieve: Sieve, unanswered: list[str]) -> Iterator[str]:
    """What follows the model's name in the note."""
    if read := len(plan.parts) - len(unanswered):
        share = f"{read:,} of " if unanswered else ""
        yield f"read {share}{count(len(plan.parts), 'part')} and proposed {_tally(sieve.outcomes)}."
    else:
        yield "gave no review." if plan.parts else "was not asked: the change has no code for it to read."
    yield from list(dict.fromkeys(asker.troubles))[-_TROUBLES_IN_THE_NOTE:]
    if read and unanswered and asker.has_given_up:
        yield "Nothing more was asked."
    if asker.tokens or asker.recalled:
        cached = f", and {count(asker.recalled, 'answer')} from the cache" if asker.recalled else ""
        yield f"It used {'an estimated ' * asker.is_estimated}{count(asker.tokens, 'token')}{cached}."
    if read or not plan.parts:
        groups = {"No answer for": unanswered, **plan.gaps, **plan.remarks}
        yield from (
            f"{why}: {listing(paths, most=_NAMES_IN_THE_NOTE)}." for why, paths in groups.items() if paths
        )


def _tally(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return "no findings"
    fates = Counter(outcome.fate for outcome in outcomes)
    named = (fate for fate in Fate if fates[fate] or fate not in (Fate.REPEATED, Fate.UNCHECKED))
    return f"{count(len(outcomes), 'finding')}: {', '.join(f'{fates[fate]} {fate}' for fate in named)}"
