"""One answer from GitHub, and what it means."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from bot.github.errors import Forbidden, GitHubError, NotFound, Rejected, Unauthorized, Unavailable

_FAILURES: dict[int, tuple[type[GitHubError], str]] = {
    401: (Unauthorized, "did not accept the credentials for"),
    403: (Forbidden, "does not permit"),
    404: (NotFound, "found nothing within the token's reach for"),
    410: (NotFound, "no longer has anything for"),
}


class Reply(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    body: bytes
    data: Any = None  # the body as JSON, unless raw bytes were asked for
    next_url: str | None = None
    cut: bool = False  # the body went on past the limit

    @property
    def graphql_errors(self) -> list[dict[str, Any]]:
        errors = self.data.get("errors") if self.status == 200 and isinstance(self.data, dict) else None
        return errors or []

    @property
    def is_rate_limit(self) -> bool:
        if self.status == 403:
            return (
                "retry-after" in self.headers
                or self.headers.get("x-ratelimit-remaining") == "0"
                or _tells_of_rate_limit(self.body.decode(errors="replace"))
            )
        return self.status == 429 or any(
            error.get("type") in ("RATE_LIMITED", "RATE_LIMIT")
            or (error.get("type") != "NOT_FOUND" and _tells_of_rate_limit(error.get("message", "")))
            for error in self.graphql_errors
        )

    def failure(self, call: str) -> GitHubError:
        otherwise = (Unavailable, "failed at") if self.status >= 500 else (Rejected, "rejected")
        error, verb = _FAILURES.get(self.status, otherwise)
        message = f"GitHub {verb} {call} (HTTP {self.status})."
        if self.status == 403 and (needed := self.headers.get("x-accepted-github-permissions")):
            message += f" It needs the permission {needed}."
        return error(message, self.status)


class GraphQLAnswer(Struct, frozen=True):
    """Data that may have holes: each error's `path` leads to a null."""

    data: dict[str, Any]
    errors: list[dict[str, Any]]

    def failed_at(self, *path: str) -> bool:
        """Whether an error lies at, above or below `path`, so that a null there does not mean "absent"."""
        return any(
            all(ours == theirs for ours, theirs in zip(path, error.get("path") or (), strict=False))
            for error in self.errors
        )

    def failure(self) -> GitHubError:
        kinds = {error.get("type") for error in self.errors}
        if "NOT_FOUND" in kinds:
            return NotFound("GitHub found no such repository or pull request within the token's reach.")
        if kinds & {"FORBIDDEN", "INSUFFICIENT_SCOPES"}:
            return Forbidden("GitHub does not permit a GraphQL query: the token lacks a permission.")
        return Unavailable("GitHub could not finish a GraphQL query.")


def parse_json(status: int, body: bytes) -> Any:
    """A success that is no JSON raises `msgspec.DecodeError`. Failures often come as HTML."""
    return msgspec.json.decode(body) if body and status < 300 else None


def _tells_of_rate_limit(message: str) -> bool:
    return "rate limit" in message.lower() or "abuse detection" in message.lower()
