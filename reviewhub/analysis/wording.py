"""Small pieces of English."""

from collections.abc import Iterable, Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], *, most: int | None = 3) -> str:
    """The distinct items as code: "`a`, `b`, `c` and 2 more"."""
    names = [f"`{item}`" for item in dict.fromkeys(items)]
    return in_words(names if most is None else some(names, most))


def some(items: Sequence[str], most: int) -> list[str]:
    """The first few, then how many more there are."""
    return [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)


def in_words(items: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def as_code(text: str, length: int = 80) -> str:
    """Somebody's text, on one short line between backticks."""
    return f"`{shorten(' '.join(text.replace('`', ' ').split()), length)}`"


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
