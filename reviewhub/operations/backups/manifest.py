"""A backup is a zip file with this manifest, and one file of JSON lines for each table."""

from datetime import datetime
from typing import Literal
from zipfile import ZipFile

from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"


class StoredTable(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    product: Literal["reviewhub"]
    format: int
    made_at: datetime
    migrations: dict[str, str]  # The last of each app. They say what shape the tables have.
    tables: dict[str, StoredTable]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def manifest_of(archive: ZipFile) -> Manifest:
    return Manifest.model_validate_json(archive.read(MANIFEST))


def file_of(label: str) -> str:
    return f"tables/{label}.jsonl"
