"""Connections, and the errors that GitHub puts beside the data."""

import base64


class Failure(Exception):
    def __init__(self, type, message):
        super().__init__(message)
        self.type = type


def connection(items, node, *, first=None, last=None, after=None, before=None):
    items = list(items)
    start = _position(after) + 1 if after else 0
    end = _position(before) if before else len(items)
    if first is not None:
        end = min(end, start + first)
    if last is not None:
        start = max(start, end - last)
    return {
        "totalCount": len(items),
        "nodes": lambda: [node(item) for item in items[start:end]],
        "pageInfo": {
            "hasNextPage": end < len(items),
            "hasPreviousPage": start > 0,
            "startCursor": _cursor(start) if start < end else None,
            "endCursor": _cursor(end - 1) if start < end else None,
        },
    }


def paged(items, node):
    """A field that has only paging arguments. `items` is a function, so that unused fields cost nothing."""
    return lambda **paging: connection(items(), node, **paging)


def _cursor(position):
    return base64.b64encode(f"cursor:{position}".encode()).decode()


def _position(cursor):
    try:
        return int(base64.b64decode(cursor).removeprefix(b"cursor:"))
    except ValueError:
        raise Failure(
            "INVALID_CURSOR_ARGUMENTS", f"`{cursor}` does not appear to be a valid cursor."
        ) from None
