"""Holds calls and their replies against GitHub's OpenAPI description."""

import json
import re
from functools import cache

from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

from tests.contract import published

# Where GitHub sends a null that its description does not allow.
ALSO_NULL = {
    "diff-entry": ["blob_url", "raw_url"],  # a submodule
    "pull-request-review-comment": ["line", "original_line"],  # an outdated comment
}
WEB_PAGE = re.compile(r".*/settings/apps/new|/apps/.*/installations/new")
API_PATH = re.compile(r"/(repos|repositories|app|app-manifests|installation|user|users|orgs|search)(/|$)")

_seen_replies = set()


def violations(calls):
    found = []
    for call in calls:
        found += [f"{call}: {problem}" for problem in _problems(call)]
    return found


def _problems(call):
    if call.fault or call.status is None:
        return
    if call.route is None:
        if call.status == 404 and API_PATH.match(call.path):
            yield "the stand-in has no such route"
        return
    # GraphQL needs nothing here: the stand-in validates each query against a true subset of the schema.
    if call.route in ("git", "/graphql") or WEB_PAGE.fullmatch(call.path) or call.status >= 300:
        return
    operation = _description()["paths"].get(call.route, {}).get(call.method.lower())
    if operation is None:
        yield "GitHub has no such operation"
        return
    yield from _request_problems(call, operation)
    yield from _reply_problems(call, operation)


def _request_problems(call, operation):
    parameters = [_resolved(parameter) for parameter in operation.get("parameters", [])]
    allowed = {each["name"]: _resolved(each["schema"]) for each in parameters if each["in"] == "query"}
    for name, value in call.query.items():
        if name not in allowed:
            yield f"unknown parameter {name}"
        else:
            is_number = allowed[name].get("type") == "integer" and value.isdigit()
            yield from _mismatch(name, int(value) if is_number else value, allowed[name])
    body = operation.get("requestBody", {})
    if call.body is None:
        yield from ["the body is missing"] if body.get("required") else []
    elif not body:
        yield from ["the operation takes no body"] if call.body else []
    else:
        schema = body["content"]["application/json"]["schema"]
        yield from _mismatch("request", call.body, schema)
        yield from (f"unknown field {name}" for name in _unknown_fields(call.body, schema))


def _unknown_fields(value, schema):
    """The description tolerates them, and so does GitHub: a misspelt field would be silently ignored."""
    schema = _resolved(schema)
    if isinstance(value, list):
        for item in value:
            yield from _unknown_fields(item, schema.get("items", {}))
    elif isinstance(value, dict) and "properties" in schema:
        for name, item in value.items():
            known = schema["properties"].get(name)
            yield from [name] if known is None else _unknown_fields(item, known)


def _reply_problems(call, operation):
    response = operation["responses"].get(str(call.status))
    if response is None:
        yield f"GitHub does not answer {call.status}"
        return
    if call.reply is None or isinstance(call.reply, bytes):
        return
    # Validation is slow, so each shape of reply is checked once.
    key = call.method, call.route, _shape(call.reply)
    if key not in _seen_replies:
        schema = _resolved(response)["content"]["application/json"]["schema"]
        problems = list(_mismatch("reply", _one_of_each_shape(call.reply), schema))
        yield from problems
        if not problems:
            _seen_replies.add(key)


def _shape(value):
    if isinstance(value, dict):
        return tuple(
            (name, item if name in ("status", "state") else _shape(item)) for name, item in value.items()
        )
    return frozenset(map(_shape, value)) if isinstance(value, list) else type(value)


def _one_of_each_shape(value):
    if isinstance(value, dict):
        return {name: _one_of_each_shape(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_one_of_each_shape(item) for item in {_shape(item): item for item in value}.values()]
    return value


def _mismatch(what, value, schema):
    validator = Draft4Validator({"allOf": [schema], "components": _description()["components"]})
    if error := best_match(validator.iter_errors(value)):
        yield f"{what} at {error.json_path}: {error.message[-300:]}"


def _resolved(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return _description()["components"][section][name]


@cache
def _description():
    description = json.loads(published.OPENAPI.read_bytes(), object_hook=_as_json_schema)
    schemas = description["components"]["schemas"]
    for name, fields in ALSO_NULL.items():
        for field in fields:
            _allow_null(schemas[name]["properties"][field])
    # Described as both a user and an enterprise at once, which no account is.
    schemas["installation"]["properties"]["account"] = schemas["simple-user"]
    return description


def _as_json_schema(node):
    return _allow_null(node) if node.get("nullable") is True else node


def _allow_null(schema):
    if isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if "enum" in schema:
        schema["enum"] = [*schema["enum"], None]
    for combiner in ("allOf", "oneOf", "anyOf"):
        if combiner in schema:
            schema["anyOf"] = [{combiner: schema.pop(combiner)}, {"type": "null"}]
            break
    return schema
