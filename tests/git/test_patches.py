import json
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import load_pack
from reviewhub.errors import BadInput
from reviewhub.git import tree
from reviewhub.git.diff import parse_hunks
from reviewhub.git.patches import applying
from reviewhub.git.patches.histories import histories_of
from reviewhub.git.patches.reading import read_patch
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.repos import GitRepo

SAMPLES = Path(__file__).parent / "patches"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
WORDS_FOR_CAUSES = {
    "combined merge diff (diff --cc) is not supported": "combined merge diff",
    "context diff, not a unified diff": "context diff",
    "empty input": "is empty",
    "hunk longer than its header": "hunk is longer than its header",
    "no diff found": "No diff was found",
    "submodule summary only, no file diff": "only a submodule summary",
    "truncated: file header without a hunk": "truncated.*header has no hunk",
    "truncated: hunk shorter than its header": "truncated.*shorter than its header",
    "truncated: last line has no newline": "truncated.*no newline",
    "word diff, not a unified diff": "word diff",
}
HUNK = b"@@ -1 +1 @@\n-a\n+b\n"
PLAIN = b"--- a/x.py\n+++ b/x.py\n" + HUNK


def counts(saved):
    return {each.path: (each.added, each.removed) for each in histories_of(read_patch(saved))}


def alone(saved):
    return applying.as_fragments(histories_of(read_patch(saved)), Limits())


@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name):
    saved, expected = (SAMPLES / name).read_bytes(), EXPECTED[name]

    if "error" in expected:
        with pytest.raises(BadInput, match=WORDS_FOR_CAUSES[expected["error"]]):
            read_patch(saved)
    else:
        files = [{"path": f.path, "added": f.added, "removed": f.removed} for f in alone(saved).files]
        assert files == expected["files"]


@pytest.mark.parametrize(
    "saved",
    [
        b"Please look:\n```diff\n" + PLAIN + b"```",
        PLAIN.replace(b"\n", b"\r"),
        (PLAIN + b"-- \n2.39.5\n").replace(b"\n", b"  \n"),
        PLAIN + b"\n- a remark\n-- \nAnn",
        b"Index: x.py\n=====\n--- x.py\t(revision 4)\n+++ x.py\t(working copy)\n" + HUNK,
        b"--- /tmp/old/x.py    2024-01-01 10:00:00\n+++ /tmp/new/x.py    2024-01-01 10:00:01\n" + HUNK,
        b"diff --git a/w.py b/x.py\nindex 1..2 100644\n--- a/w.py\n+++ b/x.py\n" + HUNK,
        b"From %b Mon\n\ndiff --git a/q b/q\n@@ -1 +1 @@\n---\n 1 file changed\n\n%b" % (b"a" * 40, PLAIN),
    ],
)
def test_other_ways_to_write_one(saved):
    assert counts(saved) == {"x.py": (1, 1)}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (HUNK + PLAIN, "Line 1 .* no file header"),
        (PLAIN + b"stray\n" + HUNK, "Line 7 .* no file header"),
        (PLAIN + b"\n+more\n", "longer"),
        (PLAIN + b"diff --g", "truncated"),
        (PLAIN + b"--- a/y.py\n", "truncated"),
        (PLAIN + b"diff --git a/y b/y\nnew file mode 100644\nindex 0000000..1234567\n", "truncated"),
        (PLAIN + b"diff --git a/y b/z\nsimilarity index 90%\nrename from y\nrename to z\n", "truncated"),
        (PLAIN.replace(b"-1", b"-" + b"9" * 5_000), "damaged"),
        (b"--- a/x\n+++ b/x\n@@ -1 +1 @@\n    [-a-]{+b+}\n", "word diff"),
        (b"Content-Transfer-Encoding: quoted-printable\n\n" + PLAIN, "encoded"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_would_hide_lines_is_refused(saved, cause):
    with pytest.raises(BadInput, match=cause):
        read_patch(saved)


def test_fragments_keep_their_line_numbers_through_a_series():
    first = b"--- a/x\n+++ b/x\n@@ -3,0 +4 @@\n+one\n"
    second = b"--- a/x\n+++ b/x\n@@ -1,0 +2 @@\n+two\n@@ -6 +7 @@\n-old\n+new\n"

    rebuilt = alone(first + second)

    (file,) = rebuilt.files
    assert rebuilt.blobs[file.old.object_id] == b"\n\n\n\nold\n"
    assert rebuilt.blobs[file.new.object_id] == b"\ntwo\n\n\none\n\nnew\n"
    assert rebuilt.fragments == {"x"}


NAMES = ["a.py", "b/a.py", "plan b/read me.md", 'é\t"q"\\.txt', "two\nlines", "-- x"]
ROWS = [
    b"x = 1\n",
    b"y\r\n",
    b"\n",
    b"-- a\n",
    b"++ b\n",
    b"@@ -1 +1 @@\n",
    b"\\ z\n",
    b"\xe9\x0c\r.\n",
    b"-\n",
]
CONTENTS = st.builds(
    lambda rows, end: b"".join(rows) + end,
    st.lists(st.sampled_from(ROWS), max_size=20),
    st.sampled_from([b"", b"", b"", b"end", b"\0"]),
)
TREES = st.dictionaries(st.sampled_from(NAMES), CONTENTS, min_size=1, max_size=4)
OPTIONS = [
    [],
    ["-U0"],
    ["-U1", "--binary"],
    ["--no-prefix"],
    ["--color"],
    ["--src-prefix=i/", "--dst-prefix=w/"],
]


@st.composite
def versions(draw):
    """Three trees, each made from the last by editing, moving, adding and removing files."""
    trees = [draw(TREES)]
    for _ in range(2):
        files = draw(TREES)
        for name, content in trees[-1].items():
            rows = content.split(b"\n")
            rows.insert(draw(st.integers(0, len(rows))), b"new")
            path = draw(st.sampled_from([name, name, *NAMES[:3], None]))
            files[path] = draw(st.sampled_from([content, b"\n".join(rows)]))
        trees.append({path: content for path, content in files.items() if path})
    return trees


def commit_all(folder, trees):
    repo, commits = GitRepo(folder), []
    for earlier, files in zip([{}, *trees], trees, strict=False):
        commits.append(repo.commit(dict.fromkeys(earlier) | files))
    return Repo(folder), commits


def git(repo, *arguments):
    command = ["git", "-C", repo.path, *arguments]
    return subprocess.run(command, capture_output=True, check=True, env={"GIT_CONFIG_NOSYSTEM": "1"}).stdout


def numstat(repo, base, head):
    fields, result = iter(git(repo, "diff", "--numstat", "-z", base, head).decode().split("\0")[:-1]), {}
    for field in fields:
        added, removed, path = field.replace("-\t-\t", "0\t0\t", 1).split("\t", 2)
        result[path or [next(fields), next(fields)][1]] = (int(added), int(removed))
    return result


def assert_rebuilds(saved, repo, base, head):
    """From either end, the patch gives the other end's files."""
    histories = histories_of(read_patch(saved))
    before, after = tree.list_tree(repo, base), tree.list_tree(repo, head)
    text = {history.path for history in histories if not history.is_binary}
    for commit in (base, head):
        for file in applying.on_commit(histories, repo, commit, Limits()).files:
            if file.path in text:
                assert file.old in (None, before.get(file.base_path))
                assert file.new in (None, after.get(file.path))


@settings(max_examples=12, phases=[Phase.generate])  # Shrinking repositories takes minutes.
@given(trees=versions(), options=st.sampled_from(OPTIONS))
def test_the_reader_agrees_with_git(tmp_path_factory, trees, options):
    repo, (base, middle, head) = commit_all(tmp_path_factory.mktemp("repo"), trees)
    steps = [numstat(repo, base, middle), numstat(repo, middle, head)]
    if not all(steps):
        return

    saved = git(repo, "diff", *options, base, middle)
    assert counts(saved) == steps[0]
    assert_rebuilds(saved, repo, base, middle)

    for command in (["format-patch", "--stdout"], ["log", "--patch"]):
        series = git(repo, *command, f"{base}..{head}")
        totals = Counter()
        for history in histories_of(read_patch(series)):
            totals.update(added=history.added, removed=history.removed)
        assert totals["added"] == sum(added for step in steps for added, _ in step.values())
        assert totals["removed"] == sum(removed for step in steps for _, removed in step.values())
        assert_rebuilds(series, repo, base, head)


REAL = [path.read_bytes().replace(b".txt", b".py") for path in sorted(SAMPLES.glob("*.patch"))]
REAL_LINES = sorted({line for saved in REAL for line in saved.splitlines(keepends=True)})


@st.composite
def mutated(draw):
    lines = draw(st.sampled_from(REAL)).splitlines(keepends=True)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(lines)))
        line = b"".join(lines[at : at + 1])
        cut = draw(st.integers(0, len(line)))
        garbled = line[:cut] + draw(st.binary(max_size=3) | st.just(b"99999999")) + line[cut:]
        other = draw(st.sampled_from(REAL_LINES))
        lines[at : at + 1] = draw(st.sampled_from([[], [garbled], [line[:cut]], [other], [other, line]]))
    return b"".join(lines)


@settings(max_examples=200)
@given(mutated() | st.binary())
def test_no_input_raises_anything_but_a_refusal(saved):
    with suppress(BadInput):
        rebuilt = alone(saved)
        assert all(parse_hunks(file.patch) for file in rebuilt.files if file.patch)
        fragments = frozenset(rebuilt.fragments)
        change = Change(None, "", "", tuple(rebuilt.files), blobs=rebuilt.blobs, fragments=fragments)
        assert analyze(change, Limits(), load_pack("default")).validation.failed == ()
