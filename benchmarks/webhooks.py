"""How fast the server is: from webhook to verdict, in its answers under load, and on huge pull requests."""

import argparse
import asyncio
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp

from benchmarks.deployment import generated
from benchmarks.deployment.reviewing import rehearse, review
from benchmarks.deployment.server import Server, wait_until
from benchmarks.deployment.shop import open_shop
from tests import synthetic
from tests.standin import Delivery

LATENCY = 0.1
Figures = dict[str, object]


def webhook_to_verdict(runs: int = 15) -> Figures:
    """Ten files in three commits, each time new to the server. Only the first run has to mint a token."""
    with open_shop(LATENCY) as shop:
        first, *later = [
            review(shop.server, shop.propose(generated.usual_change(run))) for run in range(runs + 1)
        ]
    return {
        "seconds": statistics.median(outcome.seconds for outcome in later),
        "slowest_seconds": max(outcome.seconds for outcome in later),
        "first_seconds": first.seconds,
        "calls": max(outcome.calls for outcome in later),
        "rounds": max(outcome.rounds for outcome in later),
    }


def answer_under_load(seconds: int = 20, rate: int = 20) -> Figures:
    """Each delivery is a push to one of 50 small pull requests, but every 80th opens one of 1,800 files."""
    with open_shop(LATENCY) as shop:
        github = shop.github
        github.limits.server_seconds_a_minute = float("inf")  # or the server would be told to rest
        busy = github.add_repository("globex/shop", shop.repository.path)
        small = [shop.propose(generated.usual_change(number)) for number in range(50)]
        large, deliveries = [], []
        for number in range(seconds * rate):
            if number % 80 == 0:
                large.append(shop.propose(generated.large_change(number, 1800, 3, functions=100), busy))
                deliveries.append(github.events.pull_request(large[-1]))
            else:
                deliveries.append(github.events.pull_request(small[number % len(small)], "synchronize"))
        for pull in [*small, *large]:
            rehearse(pull)
        started = time.monotonic()
        times = sorted(asyncio.run(_answer_times(shop.server, deliveries, rate)))

        def all_judged() -> bool:
            return all(pull.check_run and pull.check_run.conclusion for pull in [*large, *small])

        wait_until(all_judged, 600, "the verdicts", pause=0.2)
        return {
            "p99_ms": round(1000 * statistics.quantiles(times, n=100, method="inclusive")[-1], 1),
            "median_ms": round(1000 * statistics.median(times), 1),
            "slowest_ms": round(1000 * times[-1], 1),
            "deliveries": len(times),
            "large_pull_requests": len(large),
            "seconds_to_all_verdicts": round(time.monotonic() - started, 1),
        }


async def _answer_times(server: Server, deliveries: list[Delivery], rate: int) -> list[float]:
    """Deliveries keep to the clock, however slow the answers, and each has a connection of its own."""
    signed = [(delivery.body, delivery.headers) for delivery in deliveries]
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True, limit=0)) as session:

        async def timed(number: int, body: bytes, headers: dict[str, str]) -> float:
            await asyncio.sleep(number / rate)
            started = time.monotonic()
            async with session.post(server.webhook_url, data=body, headers=headers, raise_for_status=True):
                return time.monotonic() - started

        return await asyncio.gather(*(timed(number, *each) for number, each in enumerate(signed)))


def huge_pull_request(files: int = 5000, commits: int = 400) -> Figures:
    """A token is added and removed half-way. Memory is that of the server and all that it starts."""
    token = synthetic.github_token()
    with open_shop(LATENCY) as shop, ThreadPoolExecutor(1) as background:
        pull = shop.propose(generated.with_passing_secret(generated.large_change(0, files, commits), token))
        reviewing, peak = background.submit(review, shop.server, pull), 0
        while not reviewing.done():
            peak = max(peak, shop.server.resident_bytes())
            time.sleep(0.05)
        outcome = reviewing.result()
        return {
            "conclusion": pull.check_run.conclusion,
            "calls": outcome.calls,
            "seconds": outcome.seconds,
            "megabytes": round(peak / 2**20),
            "leaked": token in str(outcome) or bool(shop.server.files_holding(token)),
        }


BENCHMARKS = {
    "verdict": webhook_to_verdict,
    "answer": answer_under_load,
    "files": lambda: huge_pull_request(commits=3),
    "commits": lambda: huge_pull_request(files=400),
    "both": huge_pull_request,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.webhooks", description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS, action="append")
    for name in parser.parse_args().only or BENCHMARKS:
        print(name, json.dumps(BENCHMARKS[name]()), flush=True)


if __name__ == "__main__":
    main()
