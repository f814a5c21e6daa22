from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.detectors.private_paths import private_paths
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import as_code


@rule("docs/private-path", Severity.P2)
def private_path_in_docs(scope: Scope) -> Iterator[Problem]:
    """Public docs mention a path that exists only on one person's machine.

    Generated and vendored pages count too.

    **Why it matters:** readers cannot follow the example, and the path may reveal a user or a host.

    **How to fix it:** use a relative path, or a placeholder such as `<MODEL_ROOT>`.

    **Stays quiet on:** placeholders and `/path/to`; stock accounts such as `/home/user`; system paths
    and cache mounts; instructions for coding agents; paths that only moved.
    """
    for hit in introduced(scope, _detect, where=paths.is_public_doc, generated=True, by_subject=True):
        yield hit.problem(
            title="Docs mention a private path",
            what=f"{hit.place} names {as_code(hit.subject)}, which is local to one machine.",
            why="Readers have no such folder, and its name may reveal a user or a host.",
            how="Use a relative path, or a placeholder such as `<MODEL_ROOT>` or `/path/to/data`.",
        )


def _detect(side: Side) -> Iterator[Hit]:
    return (side.hit(number, path) for number, path in private_paths(side))
