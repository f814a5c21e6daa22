from collections.abc import Iterator

from reviewhub.analysis.detectors.prose import PRESCRIBES, new_phrases
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code, in_words

_AMOUNT = r"\d+(?:\.\d+)?\s?(?:[x×]|%|times|points?)"
_MEASURE = r"(?:speed-?ups?|throughput|latency|accuracy|ttft|tpot|perplexity|performance|inference time)"
_CLAIM = compile_pattern(
    rf"(?i){_AMOUNT}\W{{0,3}}(?:(?:\w+ )?(?:faster|speed-?up|more accurate)"
    rf"|(?:higher|lower|better|less) {_MEASURE}"
    rf"|{_MEASURE} (?:gain|improvement|reduction|increase))"
    rf"|speed-?up of\W{{1,4}}(?:about |up to )?{_AMOUNT}"
    rf"|\b(?:improv|reduc|increas|boost|cut|lower|rais)\w* (?:\w+ ){{0,2}}{_MEASURE} (?:by"
    rf"|from) \D{{0,8}}\d[\d.]*%?"
    rf"|{_MEASURE} (?:improv|drop|ris|ros|fell|increas|decreas)\w* (?:by|from) \D{{0,8}}\d[\d.]*%?"
    rf"|{_MEASURE}\b[^.|]{{0,30}}?\d[\d.,]* ?[\w/%]* ?(?:->|→|to) ?\d[\d.,]* ?(?:ms|s|%|tok\w*/s|req/s)"
    r"|\b(?:reach|achiev|get|obtain)\w* \d[\d.]*% (?:\w+ )?accuracy|\b(?:twice|\w+ times) as fast"
    rf"|(?:加速|提速|提升)\D{{0,4}}\d[\d.]*\s?(?:倍|[x×%])"
)
_EVIDENCE = {
    name: compile_pattern(f"(?im){pattern}")
    for name, pattern in {
        "method": r"method|baseline|\bvs\b|versus|compared|\bbefore\b|vanilla|方法|基线",
        "policy": r"policy|schedul|chunk|greedy|temperature|sampling|concurren|request.rate|steps|策略",
        "config": r"config|batch|\b[ahl]\d{2,3}\b|\brtx|[bf]p?f?(?:8|16)\b|parallel|配置",
        "command": (
            r"^\W*(?:\w+=\S+ )*(?:python3?|bash|sh|torchrun|vllm|pytest|make|uv|lm.eval|\./\S+) "
            r"|\.(?:py|sh) +-"
        ),
        "checkpoint": r"checkpoint|--model|model\w*\W{0,3}[:=]|\b\d+(?:\.\d+)?b\b|\w/\w+-\w+-\w|模型",
        "sample status": (
            r"\d+ (?:\w+ )?(?:samples|prompts|requests|examples|runs)|success|failed|status"
            r"|num.prompts"
        ),
        "outputs": r"\.(?:jsonl?|csv|log)\b|artifact|raw (?:output|result)|^\|.*\d.*\||={5}",
    }.items()
}
_TITLE = "A speed or accuracy claim cannot be checked"
_WHY = "Without these, a reader cannot repeat the measurement or tell what the figure applies to."


@rule("bench/untrusted-claim", Severity.P2)
def untrusted_claim(scope: Scope) -> Iterator[Problem]:
    """The description or the docs claim a speed or accuracy gain, without what is needed to check it.

    The finding names which of method, policy, config, command, checkpoint, sample status and outputs the
    same text leaves out.

    **Why it matters:** a figure that cannot be repeated should not decide a merge.

    **How to fix it:** add what is missing, or link the run's saved results.

    **Stays quiet on:** claims that give all seven; goals and conditions; claims that were already there.
    """
    if description := scope.change.description:
        text = f"{description.title}\n{description.body}"
        if (claim := _CLAIM.search(text)) and (missing := _missing_from(text)):
            what = f"The description claims {as_code(claim.group())}, but gives no {missing}."
            yield Problem(identity=("description",), title=_TITLE, what=what, why=_WHY, how=_how(missing))
    gaps: dict[str, str] = {}
    for hit in new_phrases(scope, _CLAIM, unless=PRESCRIBES):
        if hit.path not in gaps:
            gaps[hit.path] = _missing_from(hit.side.source.text)
        if missing := gaps[hit.path]:
            what = f"{hit.place} claims {hit.detail}, but the page gives no {missing}."
            yield hit.problem(title=_TITLE, what=what, why=_WHY, how=_how(missing))


def _missing_from(text: str) -> str:
    return in_words([name for name, evidence in _EVIDENCE.items() if not evidence.search(text)], "or")


def _how(missing: str) -> str:
    return f"Add what is missing ({missing.replace(' or ', ', ')}), or link the run's saved results."
