import re
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.data_formats import ParseError, first_error
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.lint import Lint
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.rules.code.conflict_marker import new_markers
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source
from reviewhub.analysis.wording import shorten

_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_TEMPLATE_TAG = re.compile(r"(?<!\$)\{\{|\{%|<%")  # `${{ }}` is ordinary YAML in a GitHub workflow.
_PLACEHOLDER = re.compile(r"\$\{\w+\}|@[A-Z_]+@")
_JSON_WITH_COMMENTS = re.compile(
    r"(?:^|/)(?:\.(?:vscode|devcontainer|zed)/|(?:[jt]sconfig|\.?devcontainer|\.eslintrc|\.babelrc|biome|deno"
    r"|tslint|typedoc|turbo|pyrightconfig|\.?renovate|\.?cspell|\.markdownlint|appsettings|asv\.conf)[^/]*\Z)"
)


@rule("code/syntax-error", Severity.P0, needs=Needs.WHOLE_FILES)
def syntax_error(scope: Scope) -> Iterator[Problem]:
    """A Python, JSON, YAML or TOML file no longer parses.

    There is one finding for each file, at its first error.

    **Why it matters:** whatever loads the file fails at once.

    **How to fix it:** correct the line shown. The cause is sometimes just above it.

    **Stays quiet on:** newer Python syntax; templates; JSON with comments where its tool allows them;
    JSON Lines; fixtures; files that did not parse before; files reported for conflict markers.
    """
    for file, head in scope.written():
        if not file.language.is_parsed or paths.is_fixture(file.path) or head in scope.shared(new_markers):
            continue
        error = _first_error(head, scope)
        if not error or _is_template(head, error) or _was_broken(file, error, scope):
            continue
        yield Problem(
            identity=(scope.base_path(file.path),),
            title=f"The file is not valid {file.language}",
            spots=[Spot(head, error.line)],
            what=f"`{file.path}` cannot be parsed: {shorten(error.message).rstrip('.')}.",
            why=(
                "Python raises `SyntaxError` before it runs any of the file."
                if file.language is Language.PYTHON
                else "Any tool that loads the file will reject all of it."
            ),
            how="Correct the line shown. If it looks right, check brackets, quotes and indents above it.",
        )


def _was_broken(file: ChangedFile, error: ParseError, scope: Scope) -> bool:
    base = file.base
    if not (base and base.language is file.language and (old := _first_error(base, scope))):
        return False
    traded_one_error_for_another = (
        file.language is Language.PYTHON
        and base.line(old.line) in file.removed_lines
        and error.line in file.added_lines
        and error.message != old.message
    )
    return not traded_one_error_for_another


def _first_error(source: Source, scope: Scope) -> ParseError | None:
    if source.language is Language.PYTHON:
        errors = scope.shared(Lint).syntax_errors(source)
        return ParseError(errors[0].line, errors[0].message) if errors else None
    try:
        error = first_error(source.text, source.language)
        if error and source.language is Language.JSON and _is_json_dialect(source):
            return None
    except RecursionError:
        scope.leave_out(source.path, "Nested too deeply to parse")
        return None
    return error


def _is_json_dialect(source: Source) -> bool:
    """JSON with comments, JSON Lines, or an empty file."""
    if _JSON_WITH_COMMENTS.search(source.path):
        return True
    return not any(first_error(line, Language.JSON) for line in source.lines if line.strip())


def _is_template(source: Source, error: ParseError) -> bool:
    if _TEMPLATE_TAG.search(source.path):
        return True
    failing_line = _QUOTED.sub("", source.line(error.line))
    if _PLACEHOLDER.search(failing_line):
        return True
    # Python has many honest uses for braces, so there only the failing line counts.
    is_python = source.language is Language.PYTHON
    return bool(_TEMPLATE_TAG.search(failing_line if is_python else _QUOTED.sub("", source.text)))
