"""Moves the rows of one table to and from plain JSON, with no model's code in between."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.apps.registry import Apps
from django.db import connection, models
from django.utils.duration import duration_iso_string

Table = type[models.Model]

OUR_APPS = ("reviewers", "pulls", "accounts", "jobs")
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


def write_rows(table: Table, columns: Sequence[str], lines: Iterable[bytes]) -> int:
    """In SQL, since saving would stamp new times on them. Returns how many there were."""
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields, quote = [by_name[name] for name in columns], connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    statement = (
        f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    rows = (
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    written = 0
    with connection.cursor() as cursor:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            cursor.executemany(statement, batch)
            written += len(batch)
    return written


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
