"""The GraphQL API: queries are validated, priced and executed against GitHub's published schema."""

import json
from functools import cache
from pathlib import Path

import graphql

from tests.support.github import nodes
from tests.support.github.messages import FieldError, QueryTimeout, Response

SCHEMA_FILE = Path(__file__).parents[3] / ".cache/github-schema/schema.graphql"
MOST_NODES = 500_000


def respond(site, request):
    document, problems = _checked(json.loads(request.body)["query"])
    if problems:
        return Response.json({"errors": [problem.formatted for problem in problems]})
    connections = list(_connections(document, request.query))
    if not all(1 <= size <= 100 for _, size in connections):
        return _refusal("EXCESSIVE_PAGINATION", "A connection must ask for 1 to 100 records.")
    if sum(times * size for times, size in connections) > MOST_NODES:
        return _refusal("MAX_NODE_LIMIT_EXCEEDED", "This query requests too many nodes.")
    request.points = max(1, round(sum(times for times, _ in connections) / 100))

    result = graphql.execute_sync(
        _schema(),
        document,
        root_value=nodes.root(site),
        context_value=site,
        variable_values=request.query,
        field_resolver=_Resolver(request.field_hooks),
    )
    errors = [_described(error) for error in result.errors or ()]
    if None in errors:
        return Response.refusal(502, "We couldn't respond to your request in time.")
    return Response.json({"data": result.data} | ({"errors": errors} if errors else {}))


class _Resolver:
    def __init__(self, hooks):
        self._hooks = hooks
        self._number = None  # Execution is depth first, so a field belongs to the last pull request met.

    def __call__(self, source, info, **arguments):
        if info.parent_type.name == "PullRequest":
            self._number = source["number"]
        for hook in self._hooks:
            hook(info.field_name, arguments, self._number)
        return graphql.default_field_resolver(source, info, **arguments)


@cache
def _schema():
    # graphql-core is stricter about deprecations than GitHub, and would reject the schema itself.
    return graphql.build_schema(SCHEMA_FILE.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


@cache
def _checked(query):
    document = graphql.parse(query)
    return document, graphql.validate(
        _schema(), document, [*graphql.specified_rules, graphql.NoDeprecatedCustomRule]
    )


def _connections(document, variables):
    """For each connection: how many times it may be fetched, and its size."""
    definitions = {definition.name.value: definition for definition in document.definitions}

    def walk(node, times):
        if isinstance(node, graphql.FragmentSpreadNode):
            node = definitions[node.name.value]
        for argument in getattr(node, "arguments", None) or ():
            if argument.name.value in ("first", "last"):
                size = graphql.value_from_ast_untyped(argument.value, variables)
                yield times, size
                times *= size
        for selection in node.selection_set.selections if node.selection_set else ():
            yield from walk(selection, times)

    return walk(document.definitions[0], 1)


def _described(error):
    """None for a time-out."""
    cause = error.original_error
    if isinstance(cause, QueryTimeout):
        return None
    if not isinstance(cause, FieldError):
        raise error  # a gap in the stand-in, which must not pass for a fault of GitHub's
    return {"type": cause.kind, "path": error.path, "message": error.message}


def _refusal(kind, message):
    return Response.json({"errors": [{"type": kind, "message": message}]})
