"""The errors that an issue quotes, in a form that is the same on every machine."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

MOST_FAILURES = 5
LONGEST_MESSAGE = 160

# Loggers put anything before a traceback's lines, so these are searched for.
_FRAMES = (
    re.compile(r'File "(?P<path>[^"<]+)", line \d+, in (?P<function>[\w<>.]+)'),
    re.compile(r"File (?P<path>[^\s\":]+\.py):\d+, in (?:\w+\.)*(?P<function>\w+)"),  # IPython
    re.compile(r"^(?P<path>[^\s\":]+\.py):\d+: in (?P<function>[\w<>]+)"),  # pytest
)
_ERROR = re.compile(
    r"(?<![\w.'\"])(?:\w+\.)*(?P<kind>[A-Z]\w*(?:Error|Exception)|Exception)(?::\s+(?P<message>\S.*)|:?$)"
)
_NOT_RAISED = re.compile(r"\b(?:except|raise|import|class)\b[\w\s.,(]*$|\bWARN(?:ING)?\b")
_DIRECTORY = re.compile(r"(?<![\w.])(?:[A-Za-z]:|~)?(?:[/\\][\w.@+-]+)+[/\\]")
_NUMBER = re.compile(
    r"\b0x[0-9a-f]+\b|\b[0-9a-f-]{16,}\b|\b(?=[a-f]*\d)[0-9a-f]{6,}\b"  # An address or an id.
    r"|(?<![\w.])\d+(?:\.\d+)*\b|(?<=\.)\d+(?=\.[a-z])"
)
# It only says that something else has failed.
_ECHO = re.compile(
    r"\bsee (?:the )?(?:root cause|stack ?trace|traceback|logs?|above)|\babove for\b|died unexpectedly",
    re.IGNORECASE,
)
# Many unrelated faults end in one of these.
_SYMPTOM = re.compile(
    r"out of memory|no space left|(?:cuda|hip|nccl) error|time[d ]*out|'NoneType'|out of range"
    r"|connection ?(?:refused|reset|error)|broken pipe|operation not|exit (?:status|code)"
    r"|DecodeError|validation errors? for|internal server error",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Frame:
    path: str
    function: str

    @property
    def site(self) -> str:
        """Without the line and the folder, which differ between versions and machines."""
        return f"{self.function.strip('_')} in {self.path.rpartition('/')[2]}"


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    frames: tuple[Frame, ...] = ()  # Innermost first.

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind

    @property
    def signature(self) -> str:
        words = re.findall(r"\w+", _NUMBER.sub("0", _DIRECTORY.sub("", self.message)).lower())
        return " ".join([self.kind, *words])[:LONGEST_MESSAGE]

    @property
    def is_symptom(self) -> bool:
        return not self.message or bool(_SYMPTOM.search(str(self)))


def failures_in(lines: Iterable[str]) -> list[Failure]:
    """The likeliest root cause comes first: that of the first traceback."""
    distinct: dict[str, Failure] = {}
    for failure in sorted(_quoted(lines), key=lambda failure: not failure.frames):
        if not _ECHO.search(failure.message):
            distinct.setdefault(failure.signature, failure)
    return list(distinct.values())[:MOST_FAILURES]


def _quoted(lines: Iterable[str]) -> Iterator[Failure]:
    frames: list[Frame] = []
    for line in lines:
        if "Traceback (most recent call last)" in line:
            frames = []
        elif frame := _frame_in(line):
            frames.append(frame)
        elif ("Error" in line or "Exception" in line) and (found := _ERROR.search(line)):
            # In a sentence, the message ends with its code span.
            is_in_span = line[: found.start()].count("`") % 2
            message = (found["message"] or "").partition("`")[0] if is_in_span else found["message"] or ""
            if (message or frames) and not _NOT_RAISED.search(line[: found.start()]):
                yield Failure(found["kind"], message.strip("` "), tuple(reversed(frames)))
                frames = []


def _frame_in(line: str) -> Frame | None:
    found = next(filter(None, (pattern.search(line) for pattern in _FRAMES)), None)
    return found and Frame(found["path"].replace("\\", "/"), found["function"])
