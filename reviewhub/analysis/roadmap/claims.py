"""What a pull request's own title and description say of an item."""

import re
from dataclasses import dataclass

from reviewhub.analysis.roadmap.passages import Box, Passage, passages_in
from reviewhub.analysis.roadmap.words import gist_of, terms_of
from reviewhub.analysis.roadmap.work import Work

_PUT_OFF = re.compile(
    r"\b(?:not|never|\w+n t|will|later|future|follow ?ups?|next (?:steps?|prs?)|to ?dos?|remain\w*|left"
    r"|out of scope|non goals?|(?:separate|another|other|previous|earlier) prs?|depends on|blocked by"
    r"|prepar\w+ for|without)\b"
)
_SENTENCE_END = re.compile(r"[.!?;]\s|\|")  # Or that of a table's cell.
_LEAST_QUOTED_TERMS = 3  # Fewer could stand together by chance.


@dataclass(frozen=True)
class Claim:
    evidence: str
    is_made: bool = True
    is_half: bool = False


_BY_BOX = {
    Box.TICKED: Claim("The description ticks it."),
    Box.HALF: Claim("The description marks it as partly done.", is_half=True),
    Box.EMPTY: Claim("The description leaves it unticked.", is_made=False),
}
_LEFT_OUT = Claim("The description seems to leave it out of this change.", is_made=False)


class Claims:
    def __init__(self, work: Work) -> None:
        passages = passages_in(work.body)
        self._title = gist_of(re.sub(r"\[[^\[\]]*\]", "", work.title))
        self._boxes = {gist_of(each.text): each.box for each in passages if each.box and not each.is_struck}
        self._sentences = [
            (gist_of(sentence), passage.is_struck or bool(_PUT_OFF.search(gist_of(" ".join(passage.titles)))))
            for passage in passages
            if passage.box in (None, Box.TICKED) or passage.is_struck
            for sentence in _SENTENCE_END.split(passage.text)
        ]

    def on(self, task: Passage) -> Claim | None:
        if not (gist := gist_of(task.text)):
            return None
        if box := self._boxes.get(gist):
            return _BY_BOX[box]
        terms = len(terms_of(task.text))
        quotes = [
            is_put_off or bool(_PUT_OFF.search(sentence.replace(gist, " ")))
            for sentence, is_put_off in self._sentences
            if f" {gist} " in f" {sentence} "
        ]
        if terms > 1 and gist == self._title:
            return Claim("The title quotes it.")
        if terms > 1 and any(quotes):
            return _LEFT_OUT
        is_whole_sentence = terms > 1 and (gist, False) in self._sentences
        if is_whole_sentence or (quotes and terms >= _LEAST_QUOTED_TERMS):
            return Claim("The description quotes it.")
        return None
