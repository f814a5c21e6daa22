import re
from collections.abc import Iterator

from reviewhub.analysis import paths
from reviewhub.analysis.hits import Hit
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, introduced_code
from reviewhub.analysis.python.syntax import text_of
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, rule
from reviewhub.analysis.scope import Scope

_SAVES = re.compile(
    r"(?:json|yaml)\.(?:safe_)?dump|csv\.(?:DictWriter|writer)|numpy\.savez?|.*\.to_(?:csv|json|parquet)"
)
_MEASURES = re.compile(r"perf_counter|time\.time\(|elapsed_time|\.generate\(|do_bench|accuracy|\bscores?\b")
_REVISION = re.compile(r"rev-parse|git_|commit|revision", re.IGNORECASE)
_COMMAND = re.compile(r"""sys\.(?:orig_)?argv|["'](?:command|cmd|argv)["']""")
_LEAVES_IT_TO_A_HELPER = re.compile(
    r"provenance|manifest|run_(?:info|meta)|(?:collect|build|write|get)_\w*(?:env|meta)"
)


@rule("bench/missing-provenance", Severity.P2, needs=Needs.WHOLE_FILES)
def missing_provenance(scope: Scope) -> Iterator[Problem]:
    """A benchmark saves results with neither the command nor the revision that made them.

    There is one finding for each file.

    **Why it matters:** nobody can repeat the run, or tell whether two results can be compared.

    **How to fix it:** save the command, the revision, the model, the data and the seed beside the results.

    **Stays quiet on:** files that record either, or call a helper for it; scripts that take no timing,
    output or score; files that already saved results this way.
    """
    first_in_each_file = {}
    for hit in reversed(introduced_code(scope, _detect, where=paths.is_benchmark)):
        first_in_each_file[hit.path] = hit
    for hit in first_in_each_file.values():
        yield hit.problem(
            title="Results are saved without what is needed to repeat them",
            what=f"`{hit.path}` saves measurements, but neither its command line nor the code's revision.",
            why="Later, nobody can repeat the run, or tell whether two result files can be compared.",
            how="Save `sys.argv` and `git rev-parse HEAD` with them, and the model, data, settings and seed.",
        )


def _detect(code: Code) -> Iterator[Hit]:
    if not _MEASURES.search(code.text) or any(
        pattern.search(code.text) for pattern in (_REVISION, _COMMAND, _LEAVES_IT_TO_A_HELPER)
    ):
        return
    for call, name in code.calls:
        writes_json = nodes.method_of(call) in {"write", "write_text"} and "json.dumps" in text_of(call)
        if writes_json or _SAVES.fullmatch(name):
            yield code.side.hit(call.start_point.row + 1, "save")
