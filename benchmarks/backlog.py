"""A made-up project with thousands of open pull requests, in a real git repository."""

import hashlib
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reviewhub.analysis.change import Change
from reviewhub.git.diff import FileDiff, FileStatus, diff_blobs
from reviewhub.git.history import LoggedCommit
from reviewhub.git.repo import Repo
from reviewhub.git.tree import Entry, list_tree

MODULES, FUNCTIONS = 600, 12
BUSY_FILE, BUSY_FUNCTIONS = "app/config.py", 320
CHANGELOG = "CHANGELOG.md"

Files = dict[str, str]


def _module_path(index: int) -> str:
    return f"app/part_{index % 30}/module_{index}.py"


def _module(name: str, functions: int) -> str:
    return "".join(f"\n\ndef {name}_{step}(value):\n    return value + {step}\n" for step in range(functions))


BASE: Files = {
    "app/__init__.py": "",
    **{f"app/part_{index}/__init__.py": "" for index in range(30)},
    **{_module_path(index): _module(f"step_{index}", FUNCTIONS) for index in range(MODULES)},
    BUSY_FILE: _module("setting", BUSY_FUNCTIONS),
    CHANGELOG: "# Changes\n\n" + "".join(f"- Release {number}\n" for number in range(200)),
}


def ordinary(number: int) -> Files:
    """Rewrites a function in each of two modules with a new import, and adds a test."""
    chance, files = random.Random(number), {}
    for index in chance.sample(range(MODULES), 2):
        path, other = _module_path(index), chance.randrange(MODULES)
        name = f"step_{other}_{chance.randrange(FUNCTIONS)}"
        lines = [f"from app.part_{other % 30}.module_{other} import {name}", *_statements(chance, name)]
        files[path] = _rewritten(BASE[path], chance.randrange(FUNCTIONS), lines)
    body = "".join(f"    {line}\n" for line in _statements(chance, "round"))
    return files | {f"tests/test_case_{number}.py": f"def test_case(value):\n{body}"}


def in_the_busy_file(number: int) -> Files:
    lines = _statements(random.Random(-number), "abs")
    return ordinary(number) | {BUSY_FILE: _rewritten(BASE[BUSY_FILE], number % BUSY_FUNCTIONS, lines)}


def on_the_busy_line(number: int) -> Files:
    return ordinary(number) | {CHANGELOG: BASE[CHANGELOG].replace("\n\n", f"\n\n- Change {number}\n")}


def _statements(chance: random.Random, call: str) -> list[str]:
    return [f"value = {call}(value * {chance.randrange(10**6)})" for _ in range(8)]


def _rewritten(text: str, step: int, lines: Sequence[str]) -> str:
    body = "".join(f"    {line}\n" for line in [*lines, "return value"])
    return text.replace(f"    return value + {step}\n", body)


def commit(repo: Repo, by_ref: Mapping[str, Files], parent: str = "") -> list[str]:
    """One commit on `parent` for each ref, and their ids."""
    parts = []
    for mark, (ref, files) in enumerate(by_ref.items(), 1):
        parts += [
            f"commit {ref}\nmark :{mark}\ncommitter B <b@example.com> 0 +0000\ndata {len(ref)}\n{ref}\n"
        ]
        parts += [f"from {parent}\n"] * bool(parent)
        parts += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()]
        parts += [f"\nget-mark :{mark}\n"]
    return repo.text("fast-import", "--quiet", "--force", stdin="".join(parts).encode()).split()


@dataclass(frozen=True)
class _HeldChange(Change):
    """Answers from memory, since asking git about each of thousands would take many minutes."""

    tree: Mapping[str, Entry] = field(default_factory=dict)

    def untouched_files(self) -> dict[str, Entry]:
        touched = self.touched_paths()
        return {path: entry for path, entry in self.tree.items() if path not in touched}

    def read_blobs(self, blob_ids: Collection[str], max_bytes: int) -> dict[str, bytes]:
        return {blob: self.blobs[blob] for blob in blob_ids}

    def commits(self) -> list[LoggedCommit]:
        return []

    def earlier_commits(self, limit: int) -> list[LoggedCommit]:
        return []


def changes(repo: Repo, base: str, by_head: Mapping[str, Files]) -> Iterator[Change]:
    tree, blobs = list_tree(repo, base), {_blob_id(text): text.encode() for text in BASE.values()}
    unread = []
    for path, text in (file for files in by_head.values() for file in files.items()):
        blobs[blob := _blob_id(text)] = text.encode()
        status = FileStatus.MODIFIED if path in tree else FileStatus.ADDED
        unread.append(
            FileDiff(path, None, status, 1, 1, False, old=tree.get(path), new=Entry("100644", blob))
        )
    diffs = iter(diff_blobs(unread, blobs))
    for head, files in by_head.items():
        yield _HeldChange(repo, base, head, tuple(next(diffs) for _ in files), blobs=blobs, tree=tree)


def _blob_id(text: str) -> str:
    return hashlib.sha1(f"blob {len(text)}\0{text}".encode(), usedforsecurity=False).hexdigest()
