"""The evidence of a collision, which reads alike from either pull request."""

from collections import defaultdict
from collections.abc import Sequence

from reviewhub.analysis.collisions.breaks import Break
from reviewhub.analysis.collisions.clashes import Cause, Clash
from reviewhub.analysis.collisions.values import Collision
from reviewhub.analysis.wording import as_code, count, in_words, some

_MOST_SENTENCES = 3
_MOST_PLACES = 3
_LONGEST_CODE = 200
_SENTENCES = {
    Cause.LINES: "#{first} and #{second} both change {path} {where}.",
    Cause.BINARY: "#{first} and #{second} both change the binary file {path}.",
    Cause.BOTH_ADD: "#{first} and #{second} each add a different {path}.",
    Cause.BOTH_RENAME: "#{first} and #{second} give {path} different new names.",
    Cause.FIRST_DELETES: "#{first} deletes {path}, which #{second} changes.",
    Cause.SECOND_DELETES: "#{second} deletes {path}, which #{first} changes.",
    Cause.UNSURE: "Merging both #{first} and #{second} ends in a conflict at {path}.",
}


def of_conflict(first: int, second: int, clashes: Sequence[Clash]) -> Collision:
    sentences = [
        _SENTENCES[clash.cause].format(
            first=first, second=second, path=_code(clash.path), where=_where(clash)
        )
        for clash in clashes[:_MOST_SENTENCES]
    ]
    if rest := len(clashes) - len(sentences):
        sentences.append(f"They conflict in {count(rest, 'more file')}.")
    return Collision(tuple(sentences), tuple(clash.path for clash in clashes))


def of_breaks(remover: int, importer: int, breaks: Sequence[Break]) -> Collision:
    by_target = defaultdict(list)
    for each in breaks:
        by_target[each.gap.module, each.gap.name or ""].append(each.need)
    sentences = []
    for (module, name), needs in sorted(by_target.items())[:_MOST_SENTENCES]:
        target = f"{_code(name)} from {_code(module)}" if name else f"the module {_code(module)}"
        verb = "use" if all(need.is_attribute for need in needs) else "import"
        files = in_words(some([_code(path) for path in sorted({need.path for need in needs})], _MOST_PLACES))
        sentences.append(f"#{remover} removes {target}, which #{importer} starts to {verb} in {files}.")
    if rest := len(by_target) - len(sentences):
        sentences.append(f"The same goes for {count(rest, 'more name')}.")
    return Collision(tuple(sentences), tuple(sorted({each.need.path for each in breaks})))


def _where(clash: Clash) -> str:
    """By the base branch's numbering."""
    if len(clash.spans) == 1:
        start, end = clash.spans[0]
        if start == end:
            return f"after line {start}" if start else "at the top"
        if end - start == 1:
            return f"at line {end}"
    places = [
        f"{start + 1}\N{EN DASH}{end}" if end - start > 1 else str(end or 1) for start, end in clash.spans
    ]
    return f"at lines {in_words(some(places, _MOST_PLACES))}"


def _code(text: str) -> str:
    return as_code(text, _LONGEST_CODE)
