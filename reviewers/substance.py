"""Tells a review that says something about the change from one that only nods."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

FEWEST_WORDS = 3
FEWEST_BEYOND_COURTESY = 2
# A remark shows long before this.
_MOST_READ = 10_000

_NOT_THEIR_WORDS = re.compile(
    r"""
      <!--.*?(?:-->|\Z)                     # a comment that no page shows
    | ^[ \t]*(?:>|/[a-z][\w-]*(?!\S))[^\n]* # a quotation, or a command to a bot
    | \[[^\[\]\n]*\]\([^()\n]*\) | https?://\S+ | </?[a-z][^<>\n]*>
    | @[\w/-]+ | :[\w+-]+:                  # a mention, an emoji
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
# Thanks takes the rest of its clause along: "thanks for fixing the flaky test".
_STOCK_PHRASES = re.compile(
    r"\b(?:thanks|thank you|thx)(?: \w+){0,3}? for\b(?:(?!\b(?:but|however|though)\b)[^.,;:!?\n])*"
    r"|\btests? (?:pass|are green)\w*"  # a condition that holds for every change
    r"|(?:感谢|谢谢|多谢)[^\s.,;:!?。、但]*"
)
_COURTESIES = """
    lgtm sgtm ptal ack acked approve approved approving accept accepted ok okay yes yep sure done agree
    agreed look looks looking looked seem seems sound sounds make makes sense good great nice fine awesome
    amazing cool excellent perfect solid clean neat reasonable correct right well love like happy
    straightforward simple thanks thank thx ty cheers appreciate appreciated congrats welcome hi hello
    please sorry work job catch fix fixes change changes patch pr code contribution effort improvement
    cleanup addition ship merge merged merging land landing ready go ahead let lets review reviewed stamp cc
    ping ci green pass passes passed passing pending once after when assuming no nothing further other more
    comment comments concern concerns objection objections issue issues a an the this that it its is are was
    be am to of for from on in as with and but so all me my you your we us ll ve re can will have has very
    if long auto enabling enabled stamping unblock unblocking pov everyone folks team
    really much lot lots too also now just again overall otherwise here side end sieht gut aus für mich
    danke vielen dank ça semble bon bien pour moi merci beaucoup se parece muchas gracias muito bom obrigado
    выглядит хорошо отлично всё большое спасибо
"""
_COURTESY = frozenset(_COURTESIES.split())
# These scripts put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}")
_UNSPACED_COURTESY = re.compile(
    "看起来|看上去|看着|我觉得|不错|很好|很棒|没有?问题|没有?意见|可以|合并|合入|同意|通过|辛苦|好的|整体|代码|非常|[了啦的赞]"
    "|ありがとう|ございます|ございました|[良よ]さそう|問題(?:ない|ありません|なし)|と思います|いいですね|です|確認しました"
)


def is_remark(text: str) -> bool:
    """At least three different words of the writer's own, two of which are more than courtesy."""
    words = _own_words(text)
    return len(words) >= FEWEST_WORDS and len(words - _COURTESY) >= FEWEST_BEYOND_COURTESY


def says_anything(text: str) -> bool:
    """Any word beyond courtesy."""
    return bool(_own_words(text) - _COURTESY)


def remarks_on_code(first_comments: Iterable[str], replies: Iterable[str]) -> bool:
    """Whoever starts a thread has picked the line, so one word such as "typo" says something."""
    return any(map(says_anything, first_comments)) or any(map(is_remark, replies))


def _own_words(text: str) -> set[str]:
    text = _NOT_THEIR_WORDS.sub(" ", unicodedata.normalize("NFKC", text).casefold())[:_MOST_READ]
    text = _UNSPACED_COURTESY.sub(" ", _STOCK_PHRASES.sub(" ", text))
    spaced = ("".join(run) for is_word, run in groupby(_UNSPACED.sub(" ", text), _is_in_word) if is_word)
    return {*_UNSPACED.findall(text), *(word for word in spaced if len(word) > 1 and word[0].isalpha())}


def _is_in_word(character: str) -> bool:
    """Unlike `\\w`, this keeps the vowel signs of scripts such as Devanagari in their word."""
    return unicodedata.category(character)[0] in "LM"
