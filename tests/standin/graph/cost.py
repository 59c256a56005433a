"""What GitHub works out before it runs a query: its bounds, its nodes and its points."""

from graphql import FieldNode, FragmentDefinitionNode, FragmentSpreadNode, value_from_ast_untyped

from tests.standin.graph.paging import Failure


def measure(document, variables, most_nodes):
    fragments = {
        each.name.value: each for each in document.definitions if isinstance(each, FragmentDefinitionNode)
    }
    nodes = fetches = 0

    def fields(parent):
        for selection in parent.selection_set.selections if parent.selection_set else ():
            if isinstance(selection, FieldNode):
                yield selection
            else:
                is_spread = isinstance(selection, FragmentSpreadNode)
                yield from fields(fragments[selection.name.value] if is_spread else selection)

    def walk(parent, repeats, values):
        nonlocal nodes, fetches
        for field in fields(parent):
            size = 1
            if any(child.name.value in ("nodes", "pageInfo") for child in fields(field)):
                size = _page_size(field, values)
                nodes, fetches = nodes + repeats * size, fetches + repeats
            walk(field, repeats * size, values)

    for operation in document.definitions:
        if not isinstance(operation, FragmentDefinitionNode):
            defaults = {
                each.variable.name.value: value_from_ast_untyped(each.default_value)
                for each in operation.variable_definitions or ()
                if each.default_value
            }
            walk(operation, 1, defaults | variables)
    if nodes > most_nodes:
        message = (
            f"This query requests up to {nodes:,} possible nodes which exceeds the limit of {most_nodes:,}."
        )
        raise Failure("MAX_NODE_LIMIT_EXCEEDED", message)
    return nodes, max(1, round(fetches / 100))


def _page_size(field, variables):
    bounds = [each.value for each in field.arguments or () if each.name.value in ("first", "last")]
    sizes = [size for bound in bounds if isinstance(size := value_from_ast_untyped(bound, variables), int)]
    name = field.name.value
    if len(sizes) != 1:
        message = f"You must provide a `first` or `last` value to properly paginate the `{name}` connection."
        raise Failure("MISSING_PAGINATION_BOUNDARIES", message)
    if not 1 <= sizes[0] <= 100:
        message = (
            f"Requesting {sizes[0]} records on the `{name}` connection exceeds the limit of 100 records."
        )
        raise Failure("EXCESSIVE_PAGINATION", message)
    return sizes[0]
