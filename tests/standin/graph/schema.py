"""Builds the schema. Paging arguments and connection types, which are all alike, are filled in here."""

import re
from functools import cache
from pathlib import Path

from graphql import GraphQLScalarType, build_schema

PAGING = "first: Int, last: Int, after: String, before: String"
NODE_TYPES = {"CommitHistory": "Commit"}  # where a connection is not named for its nodes


def declared_schema():
    text = Path(__file__).with_name("schema.graphql").read_text().replace("PAGING", PAGING)
    for name in sorted(set(re.findall(r": (\w+)Connection\b", text))):
        if f"type {name}Connection " not in text:
            node = NODE_TYPES.get(name, name)
            text += f"type {name}Connection {{ nodes: [{node}] pageInfo: PageInfo! totalCount: Int! }}\n"
    return build_schema(text)


@cache
def schema():
    built = declared_schema()
    # GitHub declares these as Int, yet sends ids past 32 bits.
    for name in ("CheckRun", "CheckSuite"):
        built.type_map[name].fields["databaseId"].type = GraphQLScalarType("Long")
    return built
