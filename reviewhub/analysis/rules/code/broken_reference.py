from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from reviewhub.analysis import paths
from reviewhub.analysis.detectors.references import SUFFIXES, Reference, references_in
from reviewhub.analysis.python.build import Build
from reviewhub.analysis.python.resolver import Gap
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Needs, Problem, Spot, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import Source
from reviewhub.analysis.wording import as_code, listing


@dataclass(frozen=True)
class _Broken:
    source: Source
    reference: Reference
    gap: Gap
    was_removed: bool


@rule("code/broken-reference", Severity.P1, needs=Needs.REPOSITORY)
def broken_reference(scope: Scope) -> Iterator[Problem]:
    """Configuration names a module, class or function that the project does not have.

    This covers dotted paths such as `app.workers.Worker` and entry points such as `app.cli:main` in YAML,
    TOML, JSON and INI files, also in files outside the diff that still name what the change removed.
    There is one finding for each missing module or name.

    **Why it matters:** no linter follows a name in a configuration file, so the error comes only when
    somebody runs the program with it.

    **How to fix it:** correct the path, or restore or add the code that it names.

    **Stays quiet on:** installed packages; the names of files, hosts, loggers and metrics; keys and
    comments; compiled and build-generated modules; fixtures; references that were already broken.
    """
    by_target = defaultdict(list)
    for broken in _broken_references(scope):
        by_target[broken.gap.module, broken.gap.name or ""].append(broken)
    for identity, group in by_target.items():
        yield _describe(identity, group, scope)


def _broken_references(scope: Scope) -> Iterator[_Broken]:
    trees = scope.shared(Trees)
    for source, reference, is_edited in _suspects(scope, trees.lost_words):
        scope.seconds_left()
        if not (gap := trees.head.gap_in(reference.parts)):
            continue
        worked_before = trees.base.gap_in(reference.parts) is None
        is_new = is_edited and gap.is_certain and reference.text not in scope.shared(_named_before)
        if not (worked_before or (is_new and reference.is_code)):
            continue
        is_own = gap.is_certain or (worked_before and trees.base.is_within_reach(source, reference.parts[0]))
        if is_own and not scope.shared(Build).supplies(gap, was_committed=worked_before):
            yield _Broken(source, reference, gap, worked_before)


def _named_before(scope: Scope) -> set[str]:
    sources = (file.base for file in scope.files if file.base and file.base.path.endswith(SUFFIXES))
    return {reference.text for source in sources for reference in references_in(source)}


def _suspects(scope: Scope, lost: set[str]) -> Iterator[tuple[Source, Reference, bool]]:
    """Each with whether its line is new."""
    edited = [
        (head, file.added_lines)
        for file, head in scope.written()
        if file.path.endswith(SUFFIXES) and not paths.is_fixture(file.path)
    ]
    others = scope.bystanders(lost, suffixes=SUFFIXES, may_be_data=True)
    for source, added in (*edited, *((source, {}) for source in others if not source.says_generated)):
        scope.seconds_left()
        for reference in references_in(source):
            if reference.line in added or not lost.isdisjoint(reference.parts):
                yield source, reference, reference.line in added


def _describe(identity: tuple[str, str], group: Sequence[_Broken], scope: Scope) -> Problem:
    first = group[0]
    gap, text = first.gap, as_code(first.reference.text, length=160)
    files = listing(broken.source.path for broken in group)
    if first.was_removed:
        title = f"`{gap.leaf}` is gone but still named in configuration"
        what = (
            f"This change removes `{'.'.join(filter(None, identity))}`, but {text} is still named in {files}."
        )
    else:
        title = f"`{gap.leaf}` is named in configuration but does not exist"
        is_package = gap.path.endswith("__init__.py") or not gap.path.endswith(".py")
        owner = f"the package `{gap.module}`" if is_package else f"`{gap.path}`"
        what = f"{text} is named in {files}, but there is no `{gap.leaf}` in {owner}."
    return Problem(
        identity=identity,
        title=title,
        spots=[Spot(broken.source, broken.reference.line, anchor=gap.leaf) for broken in group],
        what=what,
        why=f"Whatever loads that name from `{first.source.path}` fails when it tries to import it.",
        how=_repair(first, scope),
    )


def _repair(broken: _Broken, scope: Scope) -> str:
    gap, head = broken.gap, scope.shared(Trees).head
    folder = gap.path.removesuffix("/__init__.py")
    for diff in scope.change.files:
        if diff.old_path == f"{folder}/{gap.leaf}.py":
            return f"The module is now `{diff.path}`. Update the dotted path to match."
    module = head.module_at(gap.path) if gap.path in head.tree.entries else None
    if module and (close := get_close_matches(gap.leaf, sorted(module.facts.defined), n=1, cutoff=0.75)):
        return f"`{gap.path}` has `{close[0]}`. If that is what is meant, correct the name."
    if broken.was_removed:
        return f"Update or remove each mention of `{gap.leaf}`, or keep it available under its old name."
    return (
        f"Check the spelling, and that the code for `{gap.leaf}` is committed. "
        "If another pull request adds it, merge that one first and rebase."
    )
