"""The stand-in refuses a query that its schema does not allow. So if that is a subset, GitHub allows ours."""

from graphql import build_schema, is_required_argument

from tests.contract import published
from tests.standin.graph.schema import declared_schema

pytestmark = published.needed


def test_the_stand_ins_schema_is_a_subset_of_githubs():
    theirs = build_schema(published.GRAPHQL.read_text(), assume_valid=True, no_location=True).type_map
    ours = {name: kind for name, kind in declared_schema().type_map.items() if not name.startswith("__")}
    assert set(ours) - set(theirs) == set()
    assert [
        f"{name}{problem}" for name in ours for problem in type_departures(ours[name], theirs[name])
    ] == []


def type_departures(ours, theirs):
    if type(ours) is not type(theirs):
        yield " is another kind of type"
        return
    for part in ("interfaces", "types", "values"):
        extra = set(map(str, getattr(ours, part, ()))) - set(map(str, getattr(theirs, part, ())))
        yield from (f" has no {name}" for name in extra)
    yield from member_departures(getattr(ours, "fields", {}), getattr(theirs, "fields", {}))


def member_departures(ours, theirs):
    """Of fields, input fields or arguments."""
    for name, member in theirs.items():
        is_input = not hasattr(member, "args")
        if name not in ours and is_input and is_required_argument(member):
            yield f".{name} is required"
    for name, member in ours.items():
        if name not in theirs:
            yield f".{name} does not exist"
        elif str(member.type) != str(theirs[name].type):
            yield f".{name} is {theirs[name].type}"
        elif theirs[name].deprecation_reason:
            yield f".{name} is deprecated"
        elif hasattr(member, "args"):
            yield from (f".{name}{each}" for each in member_departures(member.args, theirs[name].args))
