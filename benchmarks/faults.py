"""The fault run: events late, repeated and lost, force pushes, failing calls, and servers killed in mid-run.

Each pull request must end with the right check on its head and exactly one comment. The seed fixes the
activity and the kills; which call meets which fault also depends on timing.
"""

import argparse
import json
import random
import shutil
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.deployment.activity import Activity
from benchmarks.deployment.server import Server, wait_until
from tests.postgres import fresh_database
from tests.repository import Repository
from tests.standin import Delivery, StandIn

FAULTS = (
    500,
    502,
    503,
    401,
    429,
    "secondary-limit",
    "timeout",
    "reset",
    "lost-reply",
    "late-error",
    "broken-json",
    "partial",
)
REPEATED, LATE = 0.15, 0.25  # shares of the deliveries
MOST_LATE = 40  # events by which a delivery can be overtaken
DOWN_FOR = 3  # events
STEADY_SECONDS = 20


@dataclass
class Plan:
    seed: int = 1
    events: int = 1000
    pull_requests: int = 100
    kills: int = 20
    failing: float = 0.1
    events_a_second: float = 8
    sweep_seconds: float = 20
    settle_seconds: float = 600


@dataclass
class Result:
    faults: list[str] = field(default_factory=list)
    deliveries: Counter[str] = field(default_factory=Counter)
    calls: int = 0
    failed_calls: int = 0
    blocked: int = 0
    seconds_to_settle: float = 0


def run(plan: Plan, database_url: str | None = None, keep: Path | None = None) -> Result:
    """With PostgreSQL's address, two replicas share it; without, one server runs on SQLite."""
    settings = {
        "ASSAY_SWEEP_SECONDS": str(plan.sweep_seconds),
        "ASSAY_HEARTBEAT_SECONDS": "1",
        "DATABASE_URL": database_url or "",
    }
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        github = stack.enter_context(StandIn(latency=0.03))
        chance = random.Random(plan.seed)
        activity = Activity(github, Repository(folder / "source"), plan.pull_requests, chance)
        servers = [
            stack.enter_context(Server(github, folder / f"servers/{number}", settings))
            for number in range(2 if database_url else 1)
        ]
        _break_calls(github, plan)
        result = Result(deliveries=_play(plan, activity, servers, chance))
        result.seconds_to_settle = _settle(plan, github, activity, servers)
        result.faults = activity.faults() + _leaks(github, activity, servers)
        result.calls = len(github.log.calls)
        result.failed_calls = sum(call.fault is not None for call in github.log.calls)
        runs = [story.pull.check_run for story in activity.stories]
        result.blocked = sum(run is not None and run.conclusion == "failure" for run in runs)
        if keep:
            shutil.copytree(folder / "servers", keep, dirs_exist_ok=True)
            (keep / "calls").write_text("".join(f"{call.describe()}\n" for call in github.log.calls))
        return result


def _break_calls(github: StandIn, plan: Plan) -> None:
    github.faults.random.seed(plan.seed)
    rate = 1 - (1 - plan.failing) ** (1 / len(FAULTS))
    for kind in FAULTS:
        github.faults.add("", kind, times=None, rate=rate)


def _play(plan: Plan, activity: Activity, servers: list[Server], chance: random.Random) -> Counter[str]:
    """GitHub does not deliver again, so an event for a dead server is lost."""
    stories = activity.stories + chance.choices(activity.stories, k=plan.events - len(activity.stories))
    chance.shuffle(stories)
    gap = plan.events // max(1, plan.kills)
    kill_steps = {number * gap + chance.randrange(DOWN_FOR + 1, gap) for number in range(plan.kills)}
    due: dict[int, list[Delivery]] = {}
    tally: Counter[str] = Counter()
    for step in range(plan.events + MOST_LATE + DOWN_FOR):
        if step < plan.events:
            delivery = activity.act(stories[step])
            delays = [chance.randrange(1, MOST_LATE) if chance.random() < LATE else 0]
            delays += [chance.randrange(MOST_LATE)] if chance.random() < REPEATED else []
            tally.update(late=int(delays[0] > 0), repeated=len(delays) - 1)
            for delay in delays:
                due.setdefault(step + delay, []).append(delivery)
            time.sleep(chance.expovariate(plan.events_a_second))
        for delivery in due.pop(step, []):
            tally[_deliver(delivery, chance.choice(servers))] += 1
        if step in kill_steps:
            time.sleep(chance.uniform(0, 0.2))  # into the run that the last event began
            chance.choice(servers).kill()
            tally["kills"] += 1
        if step - DOWN_FOR in kill_steps:
            next(server for server in servers if not server.is_running).start()
    return tally


def _deliver(delivery: Delivery, server: Server) -> str:
    if not server.is_running:
        return "lost"
    try:
        return f"answered {delivery.send(server.webhook_url)}"
    except OSError:
        return "not answered"


def _settle(plan: Plan, github: StandIn, activity: Activity, servers: list[Server]) -> float:
    """Calls go on failing. Waits until all is right and has stayed so for a while, with nothing running."""
    started = last_wrong = time.monotonic()

    def has_settled() -> bool:
        nonlocal last_wrong
        if activity.faults():
            last_wrong = time.monotonic()
        is_steady = time.monotonic() - last_wrong > min(plan.sweep_seconds, STEADY_SECONDS)
        return is_steady and not any(server.metric("assay_runs_in_progress") for server in servers)

    with suppress(TimeoutError):
        wait_until(has_settled, plan.settle_seconds, "the end", pause=0.25)
    github.faults.clear()
    return round(last_wrong - started, 1)


def _leaks(github: StandIn, activity: Activity, servers: list[Server]) -> list[str]:
    written = json.dumps([call.body for call in github.log.calls if call.is_write])
    for server in servers:
        server.kill()
    return [
        f"the token of {story.branch} leaked"
        for story in activity.stories
        if story.has_leaked
        and (story.token in written or any(server.files_holding(story.token) for server in servers))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument(
        "--postgres", metavar="URL", help="a server on which to make a database (default: SQLite)"
    )
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="where to leave the logs and the calls")
    for name, default in asdict(Plan()).items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=Plan.__annotations__[name], default=default)
    options = vars(parser.parse_args())
    postgres, keep = options.pop("postgres"), options.pop("keep")
    with ExitStack() as stack:
        result = run(Plan(**options), postgres and stack.enter_context(fresh_database(postgres)), keep)
    print(json.dumps(vars(result), indent=2))
    raise SystemExit(bool(result.faults))


if __name__ == "__main__":
    main()
