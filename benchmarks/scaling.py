"""Times a project's last changes again with a repository, and then a diff, ten times as large."""

import argparse
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.speed import review, seconds
from reviewhub.git import tree
from reviewhub.git.authoring import create_bare
from reviewhub.git.diff import changed_paths
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

# How many copies of the project there are, and to how many of them each change is made.
SHAPES = {"as it is": (1, 1), "repository ×10": (10, 1), "repository and diff ×10": (10, 10)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package", help="its top package, which each copy renames so that its files differ")
    parser.add_argument("--last", type=int, default=40)
    options = parser.parse_args()
    source = Repo(options.clone)
    commits = source.text("rev-list", "--first-parent", "--reverse", f"-{options.last + 1}", "HEAD").split()

    first: list[float] = []
    for name, (copies, changed) in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            repo = create_bare(Path(folder, "repo"))
            stream = b"".join(_history(source, commits, options.package, copies, changed))
            repo.run("fast-import", "--quiet", stdin=stream)
            # A process of its own, so that no shape finds another's files in a cache.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                times = pool.submit(_time_each_change, repo).result()
        first = first or times
        print(
            f"{name:24} median {median(times):.3f} s ({median(times) / median(first):.1f} times), "
            f"total {sum(times):.1f} s ({sum(times) / sum(first):.1f} times)"
        )


def _time_each_change(repo: Repo) -> list[float]:
    commits = repo.text("rev-list", "--reverse", "refs/heads/copy").split()
    return [seconds(partial(review, repo, base, head)) for base, head in pairwise(commits)]


def _history(source: Repo, commits: list[str], package: str, copies: int, changed: int) -> Iterator[bytes]:
    for parent, commit in pairwise(["", *commits]):
        entries = tree.list_tree(source, commit)
        paths = changed_paths(source, parent, commit) if parent else list(entries)
        blobs = {
            path: entries[path].object_id
            for path in paths
            if path in entries and entries[path].is_regular_file
        }
        contents = tree.read_blobs(source, set(blobs.values()), Limits().file_bytes)
        yield b"commit refs/heads/copy\ncommitter Benchmark <benchmark@example.com> 0 +0000\ndata 0\n"
        for copy in range(changed if parent else copies):
            renamed = f"{package}{copy or ''}"
            for path in paths:
                target = (f"copy{copy}/" * bool(copy) + path.replace(package, renamed)).encode()
                if (content := contents.get(blobs.get(path, ""))) is None:
                    yield b"D %s\n" % target
                else:
                    content = content.replace(package.encode(), renamed.encode())
                    content += b"# Copy %d\n" % copy * bool(copy and path.endswith(".py"))
                    yield b"M 100644 inline %s\ndata %d\n%s\n" % (target, len(content), content)


if __name__ == "__main__":
    main()
