import gzip
import json
import os
import subprocess
import sys

import pytest

from reviewhub.cli import routing
from reviewhub.errors import BadInput


def line(name, day, **fields):
    usual = {"closed_at": None, "author": "eve", "title": "", "files": ["a.py"], "reviewers": ["ada"]}
    return json.dumps({"id": name, "created_at": f"2020-01-{day:02}T00:00:00Z"} | usual | fields) + "\n"


HISTORY = (
    line("a", 1) + line("b", 2, author=None) + line("c", 3, author="ada", reviewers=["bo"]) + line("d", 4)
)
RANKINGS = [
    {"id": "a", "ranking": []},
    {"id": "b", "ranking": ["eve"]},
    {"id": "c", "ranking": ["eve"]},
    {"id": "d", "ranking": ["ada"]},
]


def test_the_command_prints_a_ranking_for_each_change_and_makes_no_database(tmp_path):
    (file := tmp_path / "history.jsonl.gz").write_bytes(gzip.compress(HISTORY.encode()))

    done = subprocess.run(
        [sys.executable, "-m", "reviewhub", "routing", "replay", file],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"REVIEWHUB_DATA_DIR": str(tmp_path / "data")},
    )

    assert [json.loads(row) for row in done.stdout.splitlines()] == RANKINGS
    assert done.stderr == "4 scored: top-1 0.250, top-3 0.250, MRR 0.250.\n"
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(tmp_path, capsys, encoding):
    (file := tmp_path / "history").write_text(f"\n{HISTORY.replace('Z', '')}\n", encoding, newline="\r\n")

    routing.run(["replay", str(file)])

    assert [json.loads(row) for row in capsys.readouterr().out.splitlines()] == RANKINGS


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "No such file"),
        (b"", "holds no changes"),
        (b"\xff\xd8", "UTF-8"),
        (gzip.compress(HISTORY.encode())[:-20], "cut short"),
        (HISTORY + "{", "Line 5: Invalid JSON"),
        (line("a", 1, files="a.py"), "Line 1, files"),
        (line("a", 1, closed_at="soon"), "Line 1, closed_at"),
        (line("a", 1) + line("a", 2), "Line 2 repeats the id"),
        (line("a", 2) + line("b", 1), "Line 2 is older"),
    ],
    ids=range(9),
)
def test_a_bad_history_is_refused_before_anything_is_printed(tmp_path, capsys, content, said):
    if content is not None:
        (tmp_path / "history").write_bytes(content.encode() if isinstance(content, str) else content)

    with pytest.raises(BadInput, match=said):
        routing.run(["replay", str(tmp_path / "history")])

    assert capsys.readouterr().out == ""
