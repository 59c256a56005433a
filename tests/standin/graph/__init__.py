"""The GraphQL API. A node is a dictionary whose values are data, or functions of the field's arguments."""

from functools import lru_cache

from graphql import GraphQLError, execute_sync, parse, validate

from tests.standin.graph.cost import measure
from tests.standin.graph.paging import Failure
from tests.standin.graph.root import Root
from tests.standin.graph.schema import schema
from tests.standin.replies import Refusal


@lru_cache(maxsize=512)
def _prepare(query):
    try:
        document = parse(query, no_location=True)
    except GraphQLError as error:
        return None, [error]
    return document, validate(schema(), document)


def serve(request):
    if request.caller.kind not in ("installation", "user"):
        raise Refusal(401, "This endpoint requires you to be authenticated.")
    variables = request.body.get("variables") or {}
    document, errors = _prepare(request.call.graphql)
    if errors:
        return {"errors": [error.formatted for error in errors]}
    try:
        nodes, cost = measure(document, variables, request.hub.limits.graphql_nodes)
    except Failure as failure:
        return {"errors": [{"type": failure.type, "message": str(failure)}]}
    request.hub.quotas.budget(request.caller, "graphql").used += cost - 1
    result = execute_sync(
        schema(),
        document,
        Root(request, nodes, cost).fields(),
        variable_values=variables,
        operation_name=request.body.get("operationName"),
        field_resolver=_resolver(request.fault),
    )
    body = (
        {}
        if result.data is None and not any(error.path for error in result.errors)
        else {"data": result.data}
    )
    return body | ({"errors": [_describe(error) for error in result.errors]} if result.errors else {})


def _resolver(fault):
    failing = fault and fault.kind == "partial"

    def resolve(node, info, **arguments):
        nonlocal failing
        if failing and (fault.field in (info.field_name, info.path.key) if fault.field else info.path.prev):
            failing = False
            raise Failure("SERVICE_UNAVAILABLE", "Something went wrong while executing your query.")
        value = node[info.field_name]
        return value(**arguments) if callable(value) else value

    return resolve


def _describe(error):
    cause = error.original_error
    if isinstance(cause, Failure):
        return error.formatted | {"type": cause.type}
    if error.path:
        raise cause or error  # a bug in the stand-in, not in the query
    return error.formatted
