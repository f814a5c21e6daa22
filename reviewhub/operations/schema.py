"""How the database's tables stand to this version's migrations."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

OUR_APPS = ("reviewers", "pulls", "accounts", "jobs")
NEWER = "A newer version of ReviewHub has used this database."


class Schema:
    def __init__(self) -> None:
        self._executor = MigrationExecutor(connection)
        self.loader = self._executor.loader
        self._applied = sorted(key for key in self.loader.applied_migrations if key[0] in OUR_APPS)

    @property
    def is_newer(self) -> bool:
        return not set(self._applied) <= self.loader.graph.nodes.keys()

    @property
    def is_older(self) -> bool:
        return bool(self._executor.migration_plan(self.loader.graph.leaf_nodes()))

    @property
    def latest(self) -> dict[str, str]:
        """The last migration that each app has had."""
        return dict(self._applied)
