"""What a handler answers."""

from dataclasses import dataclass, field


@dataclass
class Reply:
    body: object = None  # bytes go out as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status, message, *, headers=None, errors=None):
        super().__init__(message)
        body = {
            "message": message,
            "documentation_url": "https://docs.github.com/rest",
            "status": str(status),
        }
        self.reply = Reply(body | ({"errors": errors} if errors else {}), status, headers or {})


def not_found():
    return Refusal(404, "Not Found")


def invalid(resource, field, message, code="custom"):
    error = {"resource": resource, "field": field, "code": code, "message": message}
    return Refusal(422, "Validation Failed", errors=[error])
