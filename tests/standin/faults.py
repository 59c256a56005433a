"""Failures on demand."""

import random
import re
import time
from dataclasses import dataclass
from http import HTTPStatus

from tests.standin.limits import primary_limit, secondary_limit
from tests.standin.replies import Refusal, Reply, invalid

KINDS = {
    "rate-limit": "the primary limit, which resets after `seconds`",
    "secondary-limit": "403 with retry-after `seconds`, or with the message alone if that is None",
    "timeout": "no answer for `seconds`, then 504; nothing is done",
    "slow": "the call is done and answered after `seconds`",
    "reset": "the connection drops; nothing is done",
    "lost-reply": "the call is done, then the connection drops",
    "late-error": "the call is done, then answered 502",
    "broken-json": "the call is done, and half of the reply is sent",
    "partial": "GraphQL: `field` (by default the first below the top) fails, and the rest is answered",
}
REFUSALS = {
    401: "Bad credentials",
    403: "Resource not accessible by integration",
    404: "Not Found",
}


@dataclass
class Fault:
    pattern: str
    kind: object  # a status, one of KINDS, or a function to run first
    times: float = 1
    skip: int = 0
    rate: float = 1
    seconds: float | None = 1
    field: str | None = None
    installation: object = None
    hits: int = 0

    def refusal(self, graphql):
        """The reply that takes the place of the call, if this fault has one."""
        match self.kind:
            case "rate-limit":
                return primary_limit(graphql, time.time() + self.seconds)
            case "secondary-limit":
                return secondary_limit(self.seconds).reply
            case 429:
                return secondary_limit(self.seconds, 429).reply
            case 422:
                message = "Sorry, this diff is taking too long to generate."
                return invalid("Comparison", "diff", message, "not_available").reply
            case "timeout":
                return Refusal(504, "We couldn't respond to your request in time.").reply
            case int(status) if status > HTTPStatus.INTERNAL_SERVER_ERROR:
                return Reply(b"<html><h1>Unicorn!</h1></html>", status, {"Content-Type": "text/html"})
            case int(status):
                return Refusal(status, REFUSALS.get(status, "Server Error")).reply
        return None


class Faults:
    def __init__(self):
        self.random = random.Random(0)
        self._faults = []

    def add(self, pattern, kind, *, times=1, **options):
        """Fails `times` matching calls (None: all) after letting `skip` through, each with chance `rate`."""
        if isinstance(kind, str) and kind not in KINDS:
            raise ValueError(f"unknown fault {kind!r}")
        fault = Fault(pattern, kind, float("inf") if times is None else times, **options)
        self._faults.append(fault)
        return fault

    def before(self, pattern, action, **options):
        """Runs `action()` just before a matching call is served."""
        return self.add(pattern, action, **options)

    def clear(self):
        self._faults = []

    def choose(self, call):
        for fault in self._faults:
            if fault.hits >= fault.times or not re.search(
                fault.pattern, f"{call} {call.graphql}".rstrip(), re.S
            ):
                continue
            if fault.installation not in (None, call.installation):
                continue
            if fault.skip:
                fault.skip -= 1
            elif self.random.random() < fault.rate:
                fault.hits += 1
                if not callable(fault.kind):
                    return fault
                fault.kind()
        return None
