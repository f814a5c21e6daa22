"""`reviewhub review`: one change, with no database or server.

The command runs in hooks and editors, so whatever is slow to import waits until it is needed.
"""

from reviewhub.cli.review.command import run

__all__ = ["run"]
