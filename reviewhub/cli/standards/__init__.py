"""`reviewhub standards`. Only `set` and `try --repo` need Django, and its command of this name does those."""

from reviewhub.cli.standards.command import needs_database, parse, run

__all__ = ["needs_database", "parse", "run"]
