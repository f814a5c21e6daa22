from dataclasses import dataclass, fields
from typing import Self

from reviewhub import environment

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    """How much ReviewHub takes on. `REVIEWHUB_MAX_<FIELD>` overrides each."""

    file_bytes: int = 2 * MEGABYTE
    change_files: int = 3_000
    change_lines: int = 200_000
    analysis_seconds: int = 120
    patch_bytes: int = 50 * MEGABYTE
    webhook_bytes: int = 25 * MEGABYTE
    sarif_bytes: int = 25 * MEGABYTE
    standards_bytes: int = 2 * MEGABYTE
    roster_bytes: int = 2 * MEGABYTE
    note_characters: int = 60_000
    query_characters: int = 1_000

    @classmethod
    def from_environment(cls) -> Self:
        defaults = cls()
        return cls(
            **{
                field.name: environment.number(
                    f"REVIEWHUB_MAX_{field.name.upper()}", getattr(defaults, field.name)
                )
                for field in fields(cls)
            }
        )
