"""What an issue's author says, without the template, the environment, code and logs."""

import re
from collections.abc import Iterator

LONGEST_TEXT = 100_000
LONGEST_LINE = 1_000

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HEADING = re.compile(r"#{1,6}\s|\*\*[^*]+\*\*:?$")
_FORM_HEADING = "### "  # What GitHub's issue forms write. It also ends a code block that was left open.
_ABOUT_SETUP = re.compile(
    r"\benvironment\b(?! var)|collect_env|system info|\bversions?\W*$|\b(?:platform|hardware|os)\W*$"
    r"|before submitting|checklist|code of conduct|who can help",
    re.IGNORECASE,
)
_DUMP_STARTS = re.compile(r"Collecting environment information|PyTorch version\s*:")
_CHECKBOX = re.compile(r"[-*] \[[ xX]\]")
_SETTING = re.compile(r"[-*\s]*(?:[\w()/.*`-]+ ){0,3}[\w()/.*`-]+\s*(?::|==)\s*(?:\S+\s+){0,3}\S*$")
_LOG = re.compile(
    r"\b(?:DEBUG|INFO|WARNING|ERROR)\b[ :]+[\[\d]|\bpid=\d|\d\d:\d\d:\d\d"
    r"|File \"|^Traceback|^\[(?:pip3?|conda)\]"
)
_MARKUP = re.compile(r"https?://\S+|</?[a-z][^<>]*>|(?<!\w)@[\w-]+|_No response_")
_TAGS = re.compile(r"\s*(?:\[([^\[\]]{1,40})\]\s*:?|([A-Za-z]+(?: request| report)?)(?:\([^()]*\))?:\s)")


def lines_of(body: str) -> list[str]:
    text = _COLOUR.sub("", _COMMENT.sub("", body[:LONGEST_TEXT]))
    return [line[:LONGEST_LINE].strip() for line in text.splitlines()]


def split_title(title: str) -> tuple[list[str], str]:
    """The tags that it opens with, as in `[Bug][ROCm]:` or `Feature request:`, and the rest."""
    tags, end = [], 0
    while (found := _TAGS.match(title, end)) and not _is_error(found[2]):
        tags += [part.strip() for part in re.split(r"[/,]", found[1] or found[2])]
        end = found.end()
    return tags, title[end:].strip()


def prose_of(lines: list[str]) -> Iterator[str]:
    is_code = is_setup = is_folded_setup = False
    for line in lines:
        if line.startswith(("```", "~~~")):
            is_code ^= line.count(line[:3]) == 1
        elif line.startswith(_FORM_HEADING) or (not is_code and _HEADING.match(line)):
            is_code, is_setup, is_folded_setup = False, bool(_ABOUT_SETUP.search(line)), False
        elif "<summary>" in line:
            is_folded_setup = bool(_ABOUT_SETUP.search(_MARKUP.sub("", line)))
        elif "</details>" in line:
            is_folded_setup = False
        elif _DUMP_STARTS.match(line):
            is_setup |= not (is_code or is_folded_setup)
        elif not (is_code or is_setup or is_folded_setup):
            text = _MARKUP.sub(" ", line).strip()
            if text and not _is_mechanical(text):
                yield text


def _is_mechanical(line: str) -> bool:
    return bool(_CHECKBOX.match(line) or _SETTING.match(line) or _LOG.search(line))


def _is_error(word: str | None) -> bool:
    return word is not None and word.endswith(("Error", "Exception"))
