"""Writes a backup from one moment of the database, while others go on writing to it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from reviewhub.errors import BadInput
from reviewhub.operations.backups import tables
from reviewhub.operations.backups.manifest import (
    FORMAT,
    MANIFEST,
    Manifest,
    StoredTable,
    file_of,
    manifest_of,
)
from reviewhub.operations.schema import NEWER, Schema


def back_up(path: Path) -> Manifest:
    """An earlier backup at `path` is replaced only by a whole one. Only its owner can read the file."""
    try:
        earlier_rows = _rows_at(path)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".reviewhub-") as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
                    manifest = _fill(archive)
                os.fsync(file)
            if earlier_rows and not manifest.rows:
                raise BadInput(
                    f"This database is empty, so the backup in {path} stays as it is. "
                    "Check REVIEWHUB_DATA_DIR and DATABASE_URL."
                )
            draft.replace(path)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from error
    return manifest


def _rows_at(path: Path) -> int:
    """Refuses whatever is neither a backup nor an empty file."""
    if not path.exists():
        return 0
    if path.is_file():
        if not path.stat().st_size:
            return 0
        with suppress(BadZipFile, KeyError, ValueError), ZipFile(path) as archive:
            return manifest_of(archive).rows
    raise BadInput(f"{path} exists, and is no backup. Choose another name.")


def _fill(archive: ZipFile) -> Manifest:
    """The database may be older than the code, if an upgrade is about to begin."""
    made_at, schema, stored = timezone.now(), Schema(), {}
    if schema.is_newer:
        raise BadInput(f"{NEWER} Back it up with that one.")
    latest = schema.latest
    for label, table in tables.tables_in(schema.loader.project_state(list(latest.items())).apps).items():
        stored[label] = StoredTable(columns=tables.columns_of(table), rows=0)
        with archive.open(file_of(label), "w", force_zip64=True) as file:
            for line in tables.read_rows(table):
                file.write(line)
                stored[label].rows += 1
    manifest = Manifest(product="reviewhub", format=FORMAT, made_at=made_at, migrations=latest, tables=stored)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # Ours take the write lock at once, which would stop the site.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
