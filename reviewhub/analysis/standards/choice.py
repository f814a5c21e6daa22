from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reviewhub.analysis.standards.loading import PACKS, Standards, load_pack, parse_standards
from reviewhub.analysis.standards.reading import read_from_disk
from reviewhub.limits import Limits


@dataclass(frozen=True)
class Choice:
    """Standards in a form that can be kept: a pack's name, or a file's name and text."""

    name: str
    text: str | None = None

    @classmethod
    def read(cls, pack_or_path: str, limits: Limits) -> Self:
        """Raises `BadStandards` for a file that cannot be read. `load` finds its mistakes."""
        if pack_or_path in PACKS:
            return cls(pack_or_path)
        return cls(Path(pack_or_path).name, read_from_disk(pack_or_path, limits))

    def load(self, off: frozenset[str] = frozenset()) -> Standards:
        return load_pack(self.name, off) if self.text is None else parse_standards(self.text, self.name, off)

    def __str__(self) -> str:
        return f"the pack `{self.name}`" if self.text is None else f"the file `{self.name}`"
