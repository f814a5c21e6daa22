"""`reviewhub routing replay`: the dashboard's ranker on a history in a file, with no database."""

import argparse
import gzip
import json
import sys
import zlib
from pathlib import Path

from reviewers.routing import history_file
from reviewers.routing.learning import Weights
from reviewers.routing.replay import replay
from reviewers.routing.scoring import DEPTH, Figures
from reviewhub.cli.arguments import Parser
from reviewhub.cli.streams import tell, write
from reviewhub.errors import BadInput
from reviewhub.git.text import decode_saved

_GZIP_MARK = b"\x1f\x8b"


def run(arguments: list[str]) -> int:
    history = read_history(_parser().parse_args(arguments).file)
    names = list(history.people)
    outcomes = []
    for past, ranking in replay(history.pasts, Weights()):
        best = ranking.people[:DEPTH]
        write(json.dumps({"id": past.change.id, "ranking": [names[person] for person in best]}) + "\n")
        if past.reviewers:
            outcomes.append((best, past.reviewers))
    if outcomes:
        figures = Figures.of(outcomes)
        tell(
            f"{figures.scored:,} scored: top-1 {figures.first:.3f}, top-3 {figures.top_three:.3f}, "
            f"MRR {figures.reciprocal_rank:.3f}."
        )
    return 0


def read_history(name: str) -> history_file.HistoryFile:
    try:
        saved = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        return history_file.read(decode_saved(gzip.decompress(saved) if saved[:2] == _GZIP_MARK else saved))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        problem = "The archive is damaged or cut short."
    except OSError as error:
        problem = f"{error.strerror}. Check the path."
    except UnicodeDecodeError:
        problem = "Save it as JSON Lines in UTF-8."
    except history_file.UnreadableHistory as error:
        problem = str(error)
    raise BadInput(f"The history {name!r} cannot be read. {problem}")


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="reviewhub routing",
        description="Rank reviewers for each change of a history, from what was known when it was opened.",
    )
    parser.add_argument("action", choices=["replay"])
    parser.add_argument(
        "file",
        metavar="FILE",
        help="JSON Lines, oldest first, with id, created_at, closed_at, author, title, files and reviewers",
    )
    return parser
