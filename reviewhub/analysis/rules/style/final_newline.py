import re
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.paths import Language
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.analysis.wording import count, listing

# JSON and files of unknown kinds are mostly written by tools.
_TYPED_BY_PEOPLE = frozenset(Language) - {Language.JSON, Language.UNKNOWN}
_SETTINGS = (".editorconfig", ".pre-commit-config.yaml")
_ENFORCES = re.compile(r"insert_final_newline *= *true|end-of-file-fixer|markdownlint")


@rule("style/final-newline", Severity.P3)
def final_newline(scope: Scope) -> Iterator[Problem]:
    """A file does not end with a newline.

    There is one finding for the whole change.

    **Why it matters:** the next line added there makes the last one show up as changed too.

    **How to fix it:** add a line break at the end. Most editors can do so on saving.

    **Stays quiet on:** files that already lacked one; empty files; JSON, data files and fixtures;
    docs and the settings of docs, tests and examples, unless the project's EditorConfig or pre-commit hooks
    ask for one.
    """
    sources = [
        head
        for file, head in scope.written(*_TYPED_BY_PEOPLE)
        if _lacks_newline(head) and not _lacks_newline(file.base) and not paths.is_fixture(file.path)
        if _is_code_or_configuration(file.path) or scope.shared(_is_enforced)
    ]
    if sources:
        yield Problem(
            title=f"No final newline in {count(len(sources), 'file')}",
            spots=[Spot(source, len(source.lines), anchor="") for source in sources],
            what=f"No line break follows the last line of {listing(source.path for source in sources)}.",
            why="Adding a line there will show the last one as changed too, and some tools drop it.",
            how="Add a line break at the end of each file. Most editors can do so on saving.",
        )


def _lacks_newline(source: Source | None) -> bool:
    return source is not None and source.text != "" and not source.text.endswith("\n")


def _is_code_or_configuration(path: str) -> bool:
    language = paths.language_of(path)
    is_aside = paths.is_test(path) or paths.is_example(path) or path.startswith(("doc/", "docs/"))
    return language is not Language.PROSE and not (is_aside and language in {Language.YAML, Language.TOML})


def _is_enforced(scope: Scope) -> bool:
    settings = scope.read({path: scope.base_tree[path] for path in _SETTINGS if path in scope.base_tree})
    return any(_ENFORCES.search(source.text) for source in settings.values())
