"""What a person should still ask and run, since the rules run nothing."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from reviewhub.analysis import paths
from reviewhub.analysis.globs import PathFilter
from reviewhub.analysis.scope import Scope

_MOST_TEST_FILES = 10


@dataclass(frozen=True)
class Checklist:
    """A project's questions and commands for changes to some of its files."""

    name: str
    paths: PathFilter
    questions: tuple[str, ...]
    commands: tuple[str, ...]


def still_to_do(scope: Scope, checklists: Iterable[Checklist]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The open questions, and the commands to run."""
    questions = list(scope.questions)
    commands: list[str] = []
    for checklist in checklists:
        if touched := [diff for diff in scope.change.files if diff.path in checklist.paths]:
            files = _as_arguments(diff.path for diff in touched if diff.new)
            questions += checklist.questions
            commands += (
                command.replace("{files}", files)
                for command in checklist.commands
                if files or "{files}" not in command
            )
    test_runs = [command for command in commands if "pytest" in command]
    if tests := [path for path in _changed_tests(scope) if not any(path in run for run in test_runs)]:
        commands.append("python -m pytest" + (f" {_as_arguments(tests)}" * (len(tests) <= _MOST_TEST_FILES)))
    return tuple(dict.fromkeys(questions)), tuple(dict.fromkeys(commands))


def _changed_tests(scope: Scope) -> list[str]:
    return [diff.path for diff in scope.change.files if diff.new and paths.holds_tests(diff.path)]


def _as_arguments(files: Iterable[str]) -> str:
    """Safe to paste into a shell, whatever an author has called a file."""
    return shlex.join(path if path[0].isalnum() else f"./{path}" for path in files if path.isprintable())
