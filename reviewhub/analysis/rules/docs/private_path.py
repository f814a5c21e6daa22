from collections import Counter
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.private_paths import private_paths
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import listing, shorten


@rule("docs/private-path", Severity.P2)
def private_path_in_docs(scope: Scope) -> Iterator[Problem]:
    """Public docs mention a path that exists only on one person's machine.

    There is one finding for each page. Generated and vendored pages count too.

    **Why it matters:** readers cannot follow the example, and the path may reveal a user or a host.

    **How to fix it:** use a relative path, or a placeholder such as `<MODEL_ROOT>`.

    **Stays quiet on:** placeholders and `/path/to`; stock accounts such as `/home/user`; system paths
    and cache mounts; instructions for coding agents; paths that only moved.
    """
    moved = Counter(
        path
        for file in scope.files
        if paths.is_public_doc(file.diff.base_path)
        for text in file.removed_lines
        for path in private_paths(text)
    )
    for file, head in scope.written(generated=True):
        if not paths.is_public_doc(file.path):
            continue
        found = []
        for line, text in file.added_lines.items():
            for path in private_paths(text):
                moved[path] -= 1
                if moved[path] < 0:
                    found.append((line, shorten(path)))
        if found:
            yield Problem(
                identity=(scope.base_path(file.path),),
                title="Docs mention a private path",
                spots=[Spot(head, line, anchor=path) for line, path in found],
                what=f"`{file.path}` names {listing(path for _, path in found)}, local to one machine.",
                why="Readers have no such folder, and its name may reveal a user or a host.",
                how="Use a relative path, or a placeholder such as `<MODEL_ROOT>` or `/path/to/data`.",
            )
