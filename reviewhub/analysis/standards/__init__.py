"""What a project reviews by: a pack, or a file that builds on one. docs/standards.md has the format."""

from reviewhub.analysis.standards.choice import Choice
from reviewhub.analysis.standards.loading import (
    DEFAULT_PACK,
    FILE_NAME,
    PACKS,
    Standards,
    load_pack,
    parse_standards,
)
from reviewhub.analysis.standards.mistakes import BadStandards
from reviewhub.analysis.standards.reading import (
    decode_given,
    decode_standards,
    read_from_disk,
    read_from_tree,
    standards_from,
)

__all__ = [
    "DEFAULT_PACK",
    "FILE_NAME",
    "PACKS",
    "BadStandards",
    "Choice",
    "Standards",
    "decode_given",
    "decode_standards",
    "load_pack",
    "parse_standards",
    "read_from_disk",
    "read_from_tree",
    "standards_from",
]
