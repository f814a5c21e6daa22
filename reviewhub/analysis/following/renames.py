"""The files, classes and functions that have another name at the later head."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, splitext

from reviewhub.analysis.following.versions import Versions
from reviewhub.analysis.source import Source

Pair = tuple[str, str]

_WORD = re.compile(r"\w+")
_DEFINITION = re.compile(r"\s*(?:(?:async|export|pub) )*(class|def|fn|func|function|struct) (\w+)")
_LINES_OF_A_BODY = 8


class Renames:
    def __init__(self, pairs: Iterable[Sequence[str]] = ()) -> None:
        self.pairs = tuple(dict.fromkeys((old, new) for old, new in pairs))
        # A file's name recurs in code as that of its module.
        self._new_words = {_stem(old): _stem(new) for old, new in self.pairs}

    def apply(self, text: str) -> str:
        """Texts from the two heads that differ only by these renames come out alike."""
        return _WORD.sub(lambda word: self._new_words.get(word[0], word[0]), text) if self.pairs else text


def renamed_definitions(file: Versions) -> Iterator[Pair]:
    """A name is gone from the file, and a new one stands in its place over much the same body."""
    old, new = _definitions(file.old), _definitions(file.new)
    in_both = set(old.values()) & set(new.values())
    for block in file.blocks:
        gone = [line for line in block.old if line in old and old[line] not in in_both]
        come = [line for line in block.new if line in new and new[line] not in in_both]
        if len(gone) == len(come):
            for before, after in zip(gone, come, strict=True):
                (old_kind, old_name), (new_kind, new_name) = old[before], new[after]
                old_body, new_body = _body(file.old, before) - {old_name}, _body(file.new, after) - {new_name}
                if old_kind == new_kind and len(old_body & new_body) >= len(old_body | new_body) * 2 / 3:
                    yield old_name, new_name


def _definitions(source: Source) -> dict[int, Pair]:
    """The keyword and the name, by line."""
    matches = enumerate(map(_DEFINITION.match, source.lines), 1)
    return {line: (match[1], match[2]) for line, match in matches if match}


def _body(source: Source, line: int) -> set[str]:
    return set(_WORD.findall(" ".join(source.lines[line - 1 : line + _LINES_OF_A_BODY])))


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
