import json
from dataclasses import dataclass, field


@dataclass
class Request:
    name: str  # A GraphQL operation's name, a route's name, or "git".
    method: str
    path: str
    query: dict[str, str]  # The query string, or the GraphQL variables.
    headers: dict[str, str]  # With names in lower case.
    body: bytes
    account: object = None  # Whose token it carries.
    points: int = 0
    status: int | None = None
    # Called as `hook(field, arguments, number of the pull request)` before each GraphQL field is resolved.
    field_hooks: list = field(default_factory=list)

    @property
    def is_graphql(self):
        return self.path == "/api/graphql"


@dataclass
class Response:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, content, status=200, headers=None):
        return cls(
            status, json.dumps(content).encode(), {"Content-Type": "application/json", **(headers or {})}
        )

    @classmethod
    def refusal(cls, status, message, headers=None):
        return cls.json({"message": message}, status, headers)


class FieldError(Exception):
    """Nulls a GraphQL field, and adds an entry of this type to `errors`."""

    def __init__(self, kind, message="Something went wrong."):
        super().__init__(message)
        self.kind = kind


class QueryTimeout(Exception):
    """Turns the whole GraphQL answer into a 502."""


def timestamp(time):
    return time and time.isoformat().replace("+00:00", "Z")
