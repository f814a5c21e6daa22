from collections.abc import Iterator
from dataclasses import replace

from reviewhub.analysis import paths
from reviewhub.analysis.detectors.private_paths import private_paths
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.paths import Language
from reviewhub.analysis.python.code import code_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code


@rule("code/private-path", Severity.P2)
def private_path_in_code(scope: Scope) -> Iterator[Problem]:
    """Code, a script or configuration holds a path that exists only on one person's machine.

    Generated and vendored files count too.

    **Why it matters:** it fails for everybody else, and may reveal a user or a host.

    **How to fix it:** take the path from an argument or an environment variable.

    **Stays quiet on:** placeholders; system paths and those inside a container; fixtures; paths that
    only moved.
    """
    for hit in introduced(scope, _detect, where=_is_code, generated=True, by_subject=True):
        is_python = hit.side.source.language is Language.PYTHON
        placed = replace(hit, function=code_of(hit.side).function_at(hit.line)) if is_python else hit
        yield placed.problem(
            title="A private path is written into the code",
            what=f"{placed.place} names {as_code(hit.subject)}, which is local to one machine.",
            why="Nobody else has that folder, so this fails for them. Its name may reveal a user or a host.",
            how="Take the path from an argument or an environment variable, with no personal default.",
        )


def _is_code(path: str) -> bool:
    return (
        paths.language_of(path) is not Language.PROSE
        and not paths.is_public_doc(path)
        and not paths.is_fixture(path)
    )


def _detect(side: Side) -> Iterator[Hit]:
    is_for_a_container = paths.describes_a_container(side.source.path)
    own_folders = ("/root/", "/mnt/", *(["/home/"] if "Dockerfile" in side.source.path else []))
    for number, path in private_paths(side):
        if not (is_for_a_container and path.startswith(own_folders)):
            yield side.hit(number, path)
