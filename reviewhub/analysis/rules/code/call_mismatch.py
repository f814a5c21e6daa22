from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from reviewhub.analysis.python.mismatches import Mismatch, mismatches
from reviewhub.analysis.python.signatures import Flaw
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code, count, listing

_CALLS_DESCRIBED = 3


@rule("code/call-mismatch", Severity.P1, needs=Needs.REPOSITORY)
def call_mismatch(scope: Scope) -> Iterator[Problem]:
    """A call has arguments that the project's own function, method or constructor cannot take.

    This covers new and edited calls, and calls anywhere in the project that a changed signature leaves
    behind. There is one finding for each function that is called wrongly.

    **Why it matters:** Python raises `TypeError` as soon as it reaches the call.

    **How to fix it:** pass what the signature asks for. When you add a parameter, give it a default or
    update every caller.

    **Stays quiet on:** installed packages; unknown decorators, metaclasses and base classes that may
    change the signature; overloads; names that are rebound or patched; what `*args` and `**kwargs` may
    supply; calls that a subclass's override can take; calls under `pytest.raises` or `except TypeError`;
    tests that are switched off; calls that were already wrong.
    """
    by_callee = defaultdict(list)
    for mismatch in mismatches(scope):
        by_callee[scope.base_path(mismatch.callee.path), mismatch.callee.name].append(mismatch)
    for identity, group in by_callee.items():
        yield _describe(identity, sorted(group, key=lambda each: (each.source.path, each.lines[0])))


def _describe(identity: tuple[str, str], group: Sequence[Mismatch]) -> Problem:
    first = group[0]
    callee = first.callee
    is_stale = all(each.is_stale for each in group)
    signature = as_code(f"{callee.name}{callee.signature}", length=240)
    sentences = [
        f"{'After this change the' if is_stale else 'The'} signature is {signature}, in `{callee.path}`.",
        *dict.fromkeys(f"{_place(each)} {_complaint(each)}." for each in group[:_CALLS_DESCRIBED]),
    ]
    if len(group) > _CALLS_DESCRIBED:
        sentences.append(f"The same goes for {count(len(group) - _CALLS_DESCRIBED, 'more call')}.")
    return Problem(
        identity=identity,
        title=(
            f"`{callee.name}` changed, but is still called the old way"
            if is_stale
            else f"`{callee.name}` is called with arguments that do not fit"
        ),
        spots=[Spot(each.source, each.lines[0], each.lines[-1], anchor=each.function) for each in group],
        what=" ".join(sentences),
        why=f"`{first.function or first.source.path}` fails with `TypeError` as soon as it makes that call.",
        how=_repair(first) + (" Or keep the old way of calling it working." if is_stale else ""),
    )


def _place(mismatch: Mismatch) -> str:
    path = f"`{mismatch.source.path}`"
    return f"`{mismatch.function}` in {path}" if mismatch.function else path


def _names(mismatch: Mismatch, flaw: Flaw) -> list[str]:
    return [fault.name for fault in mismatch.faults if fault.flaw is flaw]


def _complaint(mismatch: Mismatch) -> str:
    given = count(mismatch.arguments.positional, "positional argument")
    room = len(mismatch.callee.signature.positional) or "none"
    phrases = {
        Flaw.SURPLUS: f"passes {given} where there is room for {room}",
        Flaw.UNKNOWN: "passes {}, which it does not take",
        Flaw.POSITIONAL_ONLY: "passes the positional-only {} by keyword",
        Flaw.REPEATED: "gives {} twice",
        Flaw.MISSING: "leaves out the required {}",
    }
    return ", and ".join(
        phrase.format(listing(names)) for flaw, phrase in phrases.items() if (names := _names(mismatch, flaw))
    )


def _repair(mismatch: Mismatch) -> str:
    fault, callee = mismatch.faults[0], mismatch.callee
    unused = [name for name in callee.signature.keywords if name not in mismatch.arguments.keywords]
    named_only = [each.name for each in callee.signature.parameters if not each.by_position]
    names = listing(_names(mismatch, fault.flaw))
    match fault.flaw:
        case Flaw.UNKNOWN if close := get_close_matches(fault.name, unused, n=1, cutoff=0.7):
            return f"If `{fault.name}` is meant to be `{close[0]}`, rename it. Otherwise remove it."
        case Flaw.UNKNOWN:
            return f"Remove {names} from the call, or teach `{callee.name}` to take it."
        case Flaw.SURPLUS if named_only:
            return f"Pass {listing(named_only)} by keyword, and drop any argument that is left over."
        case Flaw.SURPLUS:
            return f"Drop the extra arguments, or add parameters for them to `{callee.name}`."
        case Flaw.POSITIONAL_ONLY:
            return f"Pass `{fault.name}` by position, without its name."
        case Flaw.REPEATED:
            return f"Pass `{fault.name}` once, and check the order of the positional arguments."
        case Flaw.MISSING:
            return f"Pass {names} in the call, or add a default in `{callee.name}`."
