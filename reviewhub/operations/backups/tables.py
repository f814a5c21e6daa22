"""Moves the rows of one table to and from plain JSON, with no model's code in between."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.utils.duration import duration_iso_string

from reviewhub.operations.schema import OUR_APPS

Table = type[models.Model]

_FLEETING = ("accounts.signinlink", "jobs.heartbeat")  # A link that has been used must not come back.
_ROWS_AT_ONCE = 200


def tables_in(apps: Apps) -> dict[str, Table]:
    everything = {table._meta.label_lower: table for table in apps.get_models(include_auto_created=True)}
    return {
        label: table
        for label, table in sorted(everything.items())
        if table._meta.app_label in OUR_APPS and label not in _FLEETING
    }


def columns_of(table: Table) -> list[str]:
    return sorted(field.attname for field in table._meta.concrete_fields)


def read_rows(table: Table) -> Iterator[bytes]:
    """One line each."""
    for row in table._base_manager.order_by("pk").values_list(*columns_of(table)).iterator(_ROWS_AT_ONCE):
        yield json.dumps(row, default=_as_text, separators=(",", ":"), sort_keys=True).encode() + b"\n"


def write_rows(table: Table, columns: Sequence[str], lines: Iterable[bytes]) -> None:
    """In SQL, since saving would stamp new times on them."""
    database = connections[DEFAULT_DB_ALIAS]
    by_name, quote = {field.attname: field for field in table._meta.concrete_fields}, database.ops.quote_name
    fields = [by_name[name] for name in columns]
    target = f"{quote(table._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    rows = (
        [
            field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            while batch := list(islice(rows, _ROWS_AT_ONCE)):
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", batch)


def _as_text(value: Any) -> str:
    """Django's own encoder would cut times to milliseconds, and the order of events hangs on the rest."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case UUID():
            return str(value)
    raise TypeError(f"A backup cannot hold {type(value).__name__}.")
