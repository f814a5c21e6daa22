"""A stand-in for GitHub Enterprise Server: real HTTP, real git, and GitHub's own GraphQL schema.

repository = github.create_repository("acme/widgets")
pull = repository.open_pull({"app.py": "print(1)"}, author="alice")
pull.review("bob", "APPROVED")
github.inject(faults.bad_gateway, on="Board", times=2)
"""

from tests.support.github import (
    automation,  # noqa: F401
    issue_writes,  # noqa: F401
    people,  # noqa: F401
    rest,  # noqa: F401  Importing a module adds its routes.
    writes,  # noqa: F401
)
