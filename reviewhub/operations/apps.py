from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from reviewhub.operations import safety


class OperationsConfig(AppConfig):
    name = "reviewhub.operations"

    def ready(self) -> None:
        checks.register(safety.check_settings, checks.Tags.security, deploy=True)
        connection_created.connect(_tune)


def _tune(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL would spend longer compiling an inbox's query than running it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
