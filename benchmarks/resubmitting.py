"""Makes of a real change what another author might have sent: on another base, and with small edits."""

import ast
import random
import re
from contextlib import suppress

from reviewhub.analysis.change import Change
from reviewhub.analysis.paths import Language, language_of
from reviewhub.analysis.source import ChangedFile
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

TITLE = "Tidy up a loose end"
DISTANCES = (20, 10, 5, 2, 1)  # Commits before its own base.
VERSIONS = 4  # Of its files, before its own base.
LINES_PER_EDIT = 40
FEWEST_TO_REWRITE_IN = 3
FEWEST_TO_DROP_FROM = 5

_STRANGER = ("-c", "user.name=Stranger", "-c", "user.email=stranger@example.com")


def resubmit(repo: Repo, change: Change, chance: random.Random) -> Change | None:
    """None if it applies to no earlier commit. `repo` is written to."""
    if not (replayed := _replayed(repo, change)):
        return None
    base, tree = replayed
    moved = Change.between(repo, base, _commit(repo, tree, base), Limits())
    files = [ChangedFile(diff, None, None) for diff in moved.files if diff.new and diff.new.is_regular_file]
    files = [file for file in files if file.diff.patch]
    weights = [file.diff.added + file.diff.removed for file in files]
    repo.run("read-tree", tree)
    # One round of edits for each forty lines, in the files where the lines are.
    rounds = chance.choices(files, weights, k=1 + sum(weights) // LINES_PER_EDIT) if files else []
    for file in files:
        if file in rounds:
            lines = repo.run("show", f"{tree}:{file.path}").decode(errors="replace").split("\n")
            for _ in range(rounds.count(file)):
                _edit(lines, file, chance)
            blob = repo.text("hash-object", "-w", "--stdin", stdin=_joined(lines).encode())
            repo.run("update-index", "--cacheinfo", f"100644,{blob},{file.path}")
    return Change.between(repo, base, _commit(repo, repo.text("write-tree"), base), Limits())


def _replayed(repo: Repo, change: Change) -> tuple[str, str] | None:
    """The furthest base where it applies, and the tree there. Those where its files differ go first."""
    root = _commit(repo, change.base)
    ours = _commit(repo, change.head, root)
    paths = [f":(literal){path}" for path in change.touched_paths()]
    edits = repo.text("rev-list", "--first-parent", f"--max-count={VERSIONS}", change.base, "--", *paths)
    names = [f"{edit}^" for edit in reversed(edits.split())]
    names += [f"{change.base}~{distance}" for distance in DISTANCES]
    for base in filter(None, map(repo.resolve, names)):
        merge = ("merge-tree", "--write-tree", "--no-messages", ours, _commit(repo, base, root))
        tree, *conflicts = repo.text(*merge, accept=(0, 1)).split("\n")
        if not conflicts:
            return base, tree
    return None


def _commit(repo: Repo, source: str, *parents: str) -> str:
    options = [part for parent in parents for part in ("-p", parent)]
    return repo.text(*_STRANGER, "commit-tree", "-m", TITLE, *options, f"{source}^{{tree}}")


def _edit(lines: list[str], file: ChangedFile, chance: random.Random) -> None:
    """Renames a local, rewords a comment, and rewrites, adds and drops a line, each where it can."""
    own = [number - 1 for number in file.added_lines if lines[number - 1].strip("\0 \t\r")]
    if names := _new_locals(lines, file):
        name = chance.choice(names)
        for index in own:
            lines[index] = re.sub(rf"(?<![\w.]){name}\b", f"new_{name}", lines[index])
    comments = [index for index in own if "# " in lines[index]]
    if comments and file.language is not Language.PROSE:  # There they are headings.
        index = chance.choice(comments)
        lines[index] = f"{lines[index].partition('# ')[0]}# Note {chance.randrange(1000)}, in other words."
    if len(own) >= FEWEST_TO_REWRITE_IN:
        index = chance.choice(own)
        # No spelling of lines undoes this one.
        lines[index] = re.sub(r"\w+(?=\W*\Z)", f"other_{chance.randrange(1000)}", lines[index])
    at = chance.choice(own) if own else max(0, min((s.start for s in file.head_spans), default=0) - 1)
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    step = chance.randrange(1000)
    extra = (
        f'logger.debug("step {step}")' if language_of(file.path) is Language.PYTHON else f"See step {step}."
    )
    lines[at] += f"\n{indent}{extra}"
    if len(own) >= FEWEST_TO_DROP_FROM:
        lines[chance.choice(own)] = "\0"  # It keeps its place, as the numbers of the others must hold.


def _new_locals(lines: list[str], file: ChangedFile) -> list[str]:
    """Variables and parameters that only the change's own lines use."""
    others = " ".join(line for number, line in enumerate(lines, 1) if number not in file.added_lines)
    names = set()
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(_joined(lines) if file.language is Language.PYTHON else "")):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.col_offset:
                names.add(node.id)
            elif isinstance(node, ast.arg) and node.arg != "self":
                names.add(node.arg)
    return sorted(names - set(re.findall(r"\w+", others)))


def _joined(lines: list[str]) -> str:
    return "\n".join(line for line in lines if line != "\0")
