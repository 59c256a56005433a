"""Every call that the stand-in received."""

import re
import time
from dataclasses import dataclass, field


@dataclass(eq=False, repr=False)
class Call:
    method: str
    path: str  # without /api/v3
    query: dict
    headers: dict
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    route: str | None = None  # as GitHub's OpenAPI description spells it, or "git"
    installation: object = None
    body: object = None
    status: int | None = None
    reply: object = None
    fault: object = None

    def __str__(self):
        return f"{self.method} {self.path}"

    def __repr__(self):
        return f"<{self} {self.status}>"

    def describe(self):
        """One line, for tracing a run."""
        details = self.body.get("variables", self.body) if isinstance(self.body, dict) else {}
        brief = {name: str(value)[:60] for name, value in (details or {}).items()}
        moment = time.strftime("%T", time.gmtime(time.time() - time.monotonic() + self.started))
        return f"{moment} {self.started:.3f}-{self.ended or 0:.3f} {self} {self.status} {self.fault or ''} {brief}"

    @property
    def graphql(self):
        return str(self.body.get("query")) if self.path == "/graphql" and isinstance(self.body, dict) else ""

    @property
    def is_write(self):
        return self.method != "GET" and self.path.startswith("/repos") and self.route != "git"


class Log:
    def __init__(self):
        self.everything = []  # `clear` leaves this, for the contract checks
        self._start = 0

    def clear(self):
        self._start = len(self.everything)

    @property
    def calls(self):
        return self.everything[self._start :]

    def matching(self, pattern):
        return [call for call in self.calls if re.search(pattern, str(call))]

    @property
    def api_calls(self):
        """Git's requests and the minting of tokens are left out."""
        return [
            call for call in self.calls if call.route != "git" and not call.path.endswith("/access_tokens")
        ]

    @property
    def rounds(self):
        return longest_chain(self.api_calls)

    @property
    def idle_seconds(self):
        if any(call.ended is None for call in self.everything[-200:]):
            return 0
        return time.monotonic() - max((call.ended for call in self.everything[-200:]), default=0)


def longest_chain(calls):
    """The most calls of which each began after the one before had been answered."""
    length, free_from = 0, float("-inf")
    for call in sorted((call for call in calls if call.ended), key=lambda call: call.ended):
        if call.started >= free_from:
            length, free_from = length + 1, call.ended
    return length
