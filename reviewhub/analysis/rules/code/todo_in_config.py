import re
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code

_SUFFIXES = (".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".jsonc")
_FOR_DEVELOPERS = re.compile(
    r"^\.|(?:^|/)(?:dev|ci|continuous_integration)/"
    r"|(?:^|/)(?:(?:pyproject|pixi|uv|hatch|poetry|pdm|ruff|Cargo)\.toml|(?:tox|mypy|pytest)\.ini|setup\.cfg"
    r"|(?:mkdocs|codecov|environment)\.ya?ml)\Z"
)
_QUOTED = re.compile(r""""[^"]*"|(?<!\w)'[^']*'""")
_COMMENT = re.compile(r"(?:(?:^|\s)(?:#|//)|^\s*;)(.*)")
_UNFINISHED = compile_pattern(
    r"\b(?:TODO|FIXME|XXX|TBD|HACK|WIP)\b|待定|待确认"
    r"|(?i:^\W*(?:todo|fixme|hack|placeholder)\b|\bnot (?:\w+ )?(?:implemented|supported|tuned) yet"
    r"|\b(?:needs?|have|yet|still) (?:to )?(?:be )?(?:discuss|decid|confirm|revisit|investigat|figur"
    r"|double.check)"
    r"|\bto be (?:discussed|determined|decided|confirmed|removed|renamed|implemented|tuned)"
    r"|\b(?:not sure|should we|do we (?:really |still )?need|will fix)\b|\?\?"
    r"|\b(?:remove|delete|fix|change|rename|replace|revert|tune|update)\b.{0,40}\b(?:later"
    r"|before (?:merg|releas)|eventually)"
    r"|^\W*(?:rename\b|change (?:the|this) (?:\w+ )?name\b"
    r"|temp(?:orary|orarily)?\b\W*(?:$|until|fix|hack|value|disabl)))"
)
_SPEAKS_TO_THE_USER = re.compile(r"\byour?\b", re.IGNORECASE)


@rule("code/todo-in-config", Severity.P3)
def todo_in_config(scope: Scope) -> Iterator[Problem]:
    """A comment in shipped configuration says that the work is unfinished.

    It need not say TODO: "need to discuss" or "rename this" count too.

    **Why it matters:** users copy these files, and cannot tell whether the value is safe to rely on.

    **How to fix it:** settle the question, or move it to an issue.

    **Stays quiet on:** comments that explain a value or tell the user what to fill in; configuration of
    tests, CI, builds and development tools, and that in a `dev` folder.
    """
    for hit in introduced(scope, _detect, where=_is_shipped_configuration):
        yield hit.problem(
            title="Shipped configuration has a note about unfinished work",
            what=f"A comment in {hit.place} says {as_code(hit.subject)}.",
            why="People copy this file, and cannot tell whether the value is safe to rely on.",
            how="Settle the question and delete the comment, or move it to an issue.",
        )


def _is_shipped_configuration(path: str) -> bool:
    return path.endswith(_SUFFIXES) and not _FOR_DEVELOPERS.search(path) and not paths.is_test(path)


def _detect(side: Side) -> Iterator[Hit]:
    for number, text in side.lines():
        if found := _COMMENT.search(_QUOTED.sub(lambda string: " " * len(string[0]), text)):
            comment = text[found.start(1) :].strip()
            if _UNFINISHED.search(comment) and not _SPEAKS_TO_THE_USER.search(comment):
                yield side.hit(number, comment)
