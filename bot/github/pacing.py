"""How hard to press GitHub: calls at once, pauses between retries, and rate limits."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Literal

from gidgethub.sansio import RateLimit
from msgspec import Struct

from bot.github.errors import RateLimited, RetryLater

Budget = Literal["rest", "graphql"]

CALLS_AT_ONCE = 10
SECONDARY_LIMIT_SECONDS = 60  # GitHub's advice when it names no time
LONGEST_SECONDARY_SECONDS = 900


class Patience(Struct, frozen=True):
    attempts: int = 5
    first_pause: float = 0.25  # seconds; it doubles with each attempt
    longest_wait: float = 5  # a rate limit that lasts longer raises RateLimited
    timeout: float = 20  # for a connection, and between two parts of an answer

    async def pause(self, attempt: int) -> None:
        await asyncio.sleep(self.first_pause * 2**attempt * random.uniform(0.75, 1.25))


class Pacer:
    """The limits of one installation or user, shared by all of its calls."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(CALLS_AT_ONCE)
        self._closed_until: dict[Budget, float] = {"rest": 0, "graphql": 0}
        self._secondary_seconds = SECONDARY_LIMIT_SECONDS

    @asynccontextmanager
    async def turn(self, budget: Budget, longest_wait: float) -> AsyncIterator[None]:
        async with self._slots:
            while (wait := self.wait(budget)) > 0:
                if wait > longest_wait:
                    raise RateLimited(wait)
                await asyncio.sleep(wait)
            yield

    def wait(self, budget: Budget) -> float:
        return max(0, self._closed_until[budget] - time.time())

    def note_success(self) -> None:
        if not self.wait("rest"):
            self._secondary_seconds = SECONDARY_LIMIT_SECONDS

    def note_limit(self, budget: Budget, headers: Mapping[str, str]) -> None:
        """A primary limit closes its own budget, a secondary one both."""
        quota = RateLimit.from_http(headers)
        if (retry_after := headers.get("retry-after", "")).isdecimal():
            self._close(int(retry_after), "rest", "graphql")
        elif quota is not None and quota.remaining == 0:
            self._close(max(1, quota.reset_datetime.timestamp() - time.time()), budget)
        elif not self.wait(budget):  # calls that were under way together count once
            self._close(self._secondary_seconds, "rest", "graphql")
            self._secondary_seconds = min(2 * self._secondary_seconds, LONGEST_SECONDARY_SECONDS)

    def _close(self, seconds: float, *budgets: Budget) -> None:
        for budget in budgets:
            self._closed_until[budget] = max(self._closed_until[budget], time.time() + seconds)


async def together(*work: Awaitable[Any]) -> list[Any]:
    """Like `gather`, but nothing is left running after a failure, and `RetryLater` comes first."""
    results = await asyncio.gather(*work, return_exceptions=True)
    failures = [result for result in results if isinstance(result, BaseException)]
    if failures:
        raise max(failures, key=lambda failure: isinstance(failure, RetryLater))
    return results
