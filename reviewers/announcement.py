"""The wording of a complete nomination, and a Slack message of it to paste."""

from collections.abc import Iterable, Sequence

from reviewers.nominating import Evidence

MOST_EXAMPLES = 5
LINK_TEXT = "The nomination, and the pull requests behind each count"

# Slack's API reads `&`, `<` and `>` as markup and wants entities for them, which a pasted message would show
# as they are. These are plain text both ways: a word joiner breaks up `@channel` and `&lt;` unseen.
_INERT = str.maketrans(
    {
        "&": "&\N{WORD JOINER}",
        "<": "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}",
        ">": "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}",
        "@": "@\N{WORD JOINER}",
    }
)


def announcement(candidate: str, case: Iterable[tuple[str, str]], evidence: Evidence, *, link: str) -> str:
    """`case` holds each head, with what was written under it."""
    paragraphs = [
        f"*{_line(title(candidate))}*\n{_line(supporters(evidence))}",
        *(f"*{head}*\n{_quoted(text)}" for head, text in case),
        "\n".join(["*Evidence*", *(f"• {_line(fact)}" for fact in facts(evidence))]),
        f"{LINK_TEXT}: {link}",
    ]
    return "\n\n".join(paragraphs)


def title(candidate: str) -> str:
    return f"Reviewer nomination: {candidate}"


def supporters(evidence: Evidence) -> str:
    names = ", ".join(f"{each.name} ({each.organisation})" for each in evidence.support.counted)
    return f"Nominated by {names}."


def facts(evidence: Evidence) -> list[str]:
    progress = evidence.progress
    verdict = "Meets it" if progress.is_met else f"Short of it, on what is known, by {progress.shortfall}"
    return [
        str(progress.tally),
        f"The rule of thumb is {progress.rule}. {verdict}.",
        *_examples("reviewed", evidence.reviewed),
        *_examples("merged", evidence.merged),
        *evidence.reach,
    ]


def _examples(kind: str, pulls: Sequence[str]) -> list[str]:
    return [f"Latest {kind}: {', '.join(pulls[:MOST_EXAMPLES])}"] if pulls else []


def _line(text: str) -> str:
    return " ".join(text.split()).translate(_INERT)


def _quoted(text: str) -> str:
    """Line by line, so that nothing in it passes for a part of the announcement."""
    return "\n".join(f"> {_line(line)}" for line in text.splitlines() if line.strip())
