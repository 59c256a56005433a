"""GitHub's caps and rate limits. A test may lower one to reach it cheaply."""

import math
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from tests.standin.replies import Refusal, Reply


@dataclass
class Limits:
    compare_files: int = 300
    compare_commits: int = 250
    commit_files_a_page: int = 300
    listed_files: int = 3000
    pull_commits: int = 250
    patch_bytes: int = 100 * 1024
    patch_lines: int = 3000
    patch_bytes_a_reply: int = 1024 * 1024
    tree_entries: int = 100_000
    tree_bytes: int = 7 * 1024 * 1024
    blob_bytes: int = 100 * 1024 * 1024
    content_bytes: int = 1024 * 1024
    graphql_text_bytes: int = 512_000
    graphql_nodes: int = 500_000
    search_results: int = 1000
    token_seconds: float = 3600
    requests_an_hour: int = 5000  # for REST, and as many points for GraphQL
    hour: float = 3600
    minute: float = 60
    concurrent_requests: int = 100
    points_a_minute: int = 900  # for each REST endpoint
    graphql_points_a_minute: int = 2000
    server_seconds_a_minute: float = 90
    comments_a_minute: int = 80
    comments_an_hour: int = 500


def primary_limit(graphql, reset):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(math.ceil(reset))}
    headers |= {"x-ratelimit-limit": "5000", "x-ratelimit-used": "5000"}
    message = "API rate limit exceeded"
    if graphql:
        return Reply({"errors": [{"type": "RATE_LIMITED", "message": message}]}, headers=headers)
    return Refusal(403, message, headers=headers).reply


def secondary_limit(seconds, status=403):
    message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
    headers = {} if seconds is None else {"retry-after": str(math.ceil(seconds))}
    return Refusal(status, message, headers=headers)


@dataclass
class Budget:
    """An hour's primary quota."""

    limit: int
    reset: float
    used: int = 0

    @property
    def remaining(self):
        return max(0, self.limit - self.used)

    def figures(self):
        return {
            "limit": self.limit,
            "remaining": self.remaining,
            "used": self.used,
            "reset": math.ceil(self.reset),
        }


class Quotas:
    def __init__(self, limits):
        self._limits = limits
        self._budgets = {}
        self._spent = defaultdict(deque)

    def budget(self, caller, resource):
        key = caller.quota_key, resource
        if key not in self._budgets or self._budgets[key].reset <= time.time():
            self._budgets[key] = Budget(0, time.time() + self._limits.hour)
        self._budgets[key].limit = 60 if caller.kind == "anonymous" else self._limits.requests_an_hour
        return self._budgets[key]

    def admit(self, caller, method, route, seconds):
        """Refuses a call that is past a secondary limit."""
        limits = self._limits
        if route == "/graphql":
            charges = {"graphql": (1, limits.graphql_points_a_minute, limits.minute)}
        else:
            charges = {(method, route): (1 if method == "GET" else 5, limits.points_a_minute, limits.minute)}
        charges["time"] = seconds, limits.server_seconds_a_minute, limits.minute
        if method == "POST" and route.endswith("/comments"):
            charges["comments a minute"] = 1, limits.comments_a_minute, limits.minute
            charges["comments an hour"] = 1, limits.comments_an_hour, limits.hour
        moment = time.time()
        for name, (cost, allowed, window) in charges.items():
            spent = self._spent[caller.quota_key, name]
            while spent and spent[0] <= moment - window:
                spent.popleft()
            if (len(spent) + 1) * cost > allowed:
                raise secondary_limit(spent[0] + window - moment if spent else window)
        for name in charges:
            self._spent[caller.quota_key, name].append(moment)
