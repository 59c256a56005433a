"""Deliver one event, and see what the server makes of it."""

import time
from dataclasses import dataclass
from typing import Any

from benchmarks.deployment.server import Server, wait_until
from tests.standin import Delivery, Pull
from tests.standin.graph.schema import schema
from tests.standin.rest.shapes import Shapes

REVIEW_SECONDS = 900


@dataclass
class Outcome:
    check_run: dict[str, Any] | None  # as the REST API shows it, with its annotations
    comment: str | None
    calls: int
    rounds: int
    seconds: float  # from the delivery to the answer to the last write


def rehearse(pull: Pull) -> None:
    """Have the stand-in do its own work now, so that it is not counted as the server's."""
    schema()
    for sha in pull.commits[-50:]:
        pull.repository.git.commit_diff(sha)


def review(server: Server, pull: Pull, delivery: Delivery | None = None) -> Outcome:
    """The server must be otherwise idle. By default the event is `opened`."""
    github = pull.repository.hub
    delivery = delivery or github.events.pull_request(pull)
    rehearse(pull)
    runs_before = server.ended_runs
    github.log.clear()
    started = time.monotonic()
    if (status := delivery.send(server.webhook_url)) != 202:
        raise RuntimeError(f"The server answered the delivery with {status}.")

    def has_ended() -> bool:
        # The server is asked only when it has gone quiet, or the asking would slow it down.
        is_quiet = time.monotonic() - started > 0.2 and github.log.idle_seconds > 0.2
        return is_quiet and server.ended_runs > runs_before

    wait_until(has_ended, REVIEW_SECONDS, "the review to end", pause=0.1)
    finished = max((call.ended for call in github.log.calls if call.is_write), default=started)
    return Outcome(
        check_run=_check_run(pull),
        comment=pull.app_comments[-1].body if pull.app_comments else None,
        calls=len(github.log.api_calls),
        rounds=github.log.rounds,
        seconds=round(finished - started, 3),
    )


def _check_run(pull: Pull) -> dict[str, Any] | None:
    if (run := pull.check_run) is None:
        return None
    github = pull.repository.hub
    shown = Shapes(github, github.url).check_run(pull.repository, run)
    shown["output"]["annotations"] = run.annotations
    return {name: value for name, value in shown.items() if name not in ("app", "pull_requests")}
