"""Reads a backup into an empty database, all or nothing."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from reviewhub.errors import BadInput
from reviewhub.operations.backups import tables
from reviewhub.operations.backups.manifest import FORMAT, Manifest, file_of, manifest_of
from reviewhub.operations.backups.settling import settle
from reviewhub.operations.schema import NEWER, Schema

_DAMAGE = (
    BadZipFile,
    EOFError,
    zlib.error,
    LookupError,
    ValueError,
    ValidationError,
    DataError,
    IntegrityError,
)


def restore(path: Path) -> tuple[Manifest, int]:
    """Also says how many writes and messages were under way, and are not sent now.

    The rows go into tables of the shape that they had, and then through any migrations since.
    """
    # SQLite can change tables within a transaction only if this comes first.
    with _opened(path) as archive, connection.constraint_checks_disabled(), transaction.atomic():
        manifest, executor = manifest_of(archive), MigrationExecutor(connection)
        _refuse_newer(manifest, executor)
        _refuse_unless_empty(executor)
        _load(archive, manifest, _migrate(list(manifest.migrations.items())))
        _migrate(executor.loader.graph.leaf_nodes())
        return manifest, settle()


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
    except _DAMAGE as error:
        said = str(error).partition("\n")[0]
        raise BadInput(
            f"{path} is damaged, or is no backup of ReviewHub ({said}). Nothing was restored."
        ) from error


def _refuse_newer(manifest: Manifest, executor: MigrationExecutor) -> None:
    if manifest.format > FORMAT or not set(manifest.migrations.items()) <= executor.loader.graph.nodes.keys():
        raise BadInput("A newer version of ReviewHub made this backup. Upgrade, then restore it.")


def _refuse_unless_empty(executor: MigrationExecutor) -> None:
    if Schema().is_newer:
        raise BadInput(f"{NEWER} Restore into a new one.")
    present = connection.introspection.table_names()
    ours = tables.tables_in(executor.loader.project_state().apps).values()
    if any(table._base_manager.exists() for table in ours if table._meta.db_table in present):
        remedy = (
            "Set REVIEWHUB_DATA_DIR to a new folder, or move this one away"
            if connection.vendor == "sqlite"
            else "Name a new database in DATABASE_URL"
        )
        raise BadInput(f"This database holds data, and a restore overwrites nothing. {remedy}.")


def _migrate(targets: list[tuple[str, str]]) -> Apps:
    """Forwards or backwards. Gives the models as they then are."""
    MigrationExecutor(connection).migrate(targets)
    return MigrationExecutor(connection).loader.project_state(targets).apps


def _load(archive: ZipFile, manifest: Manifest, apps: Apps) -> None:
    ours = tables.tables_in(apps)
    for label, table in ours.items():
        stored = manifest.tables[label]
        with archive.open(file_of(label)) as lines:
            tables.write_rows(table, stored.columns, lines)
        if table._base_manager.count() != stored.rows:
            raise ValueError(f"rows of {label} are missing")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(ours.values())):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # Until autovacuum comes by, if it does, plans would be guesses.
