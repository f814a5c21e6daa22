"""What a project offers to other projects."""

import re

from reviewhub.analysis import paths
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.syntax import parse
from reviewhub.analysis.source import Source

_TOP_PACKAGE = re.compile(r"(?:src/)?\w+/__init__\.py")


def exports_of(source: Source | None) -> dict[str, int]:
    """The public names in a top package's `__all__`, with their lines. Other files have none."""
    if not (source and _TOP_PACKAGE.fullmatch(source.path) and paths.is_product(source.path)):
        return {}
    lists = nodes.values_given_to("__all__", parse(source.text))
    lines = {
        nodes.string_text(name): name.start_point.row + 1
        for each in lists
        for name in nodes.inside(each, "string")
    }
    return {name: line for name, line in lines.items() if not name.startswith("_")}
