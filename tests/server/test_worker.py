import asyncio

import pytest
from structlog.testing import capture_logs

from bot.github.errors import Forbidden, RateLimited, RetryLater
from bot.model.job import Job
from bot.server import worker
from bot.server.worker import MAX_RUNS, MAX_TRIES, Worker


def job(number=1, installation=5):
    return Job(installation, 9, "acme/shop", number, "push")


@pytest.mark.parametrize(
    ("error", "failures", "postponed"),
    [
        (RateLimited(900), MAX_TRIES - 1, [(900, MAX_TRIES - 1)]),
        (RetryLater("Lag.", 2), 1, [(4, 2)]),
        (KeyError("a bug"), 0, [(10, 1)]),
        (RetryLater("Lag.", 2), MAX_TRIES - 1, []),
        (Forbidden("Suspended.", 403), 0, []),
    ],
)
async def test_a_failed_run_is_put_off_with_back_off_and_a_cap(monkeypatch, error, failures, postponed):
    seen = []

    async def review(*arguments):
        raise error

    async def postpone(job, seconds, failures):
        seen.append((seconds, failures))

    monkeypatch.setattr(worker, "review", review)
    await Worker(None, postpone).run(job(), failures)
    assert seen == postponed


@pytest.mark.parametrize(("failures", "postponed"), [(0, [(2, 2, 1)]), (MAX_TRIES - 1, [])])
async def test_follow_ups_are_queued_up_to_the_cap_and_are_no_failure(monkeypatch, failures, postponed):
    seen = []

    async def review(*arguments):
        return [job(2)]

    async def postpone(job, seconds, failures):
        seen.append((job.number, seconds, failures))

    monkeypatch.setattr(worker, "review", review)
    with capture_logs() as logs:
        await Worker(None, postpone).run(job(), failures)
    assert seen == postponed
    assert [entry for entry in logs if entry["log_level"] != "info"] == []


async def test_a_busy_installation_does_not_hold_up_another(monkeypatch):
    released = asyncio.Event()

    async def review(job, *arguments):
        if job.installation == 5:
            await released.wait()
        return []

    monkeypatch.setattr(worker, "review", review)
    fair = Worker(None, None)
    busy = [asyncio.create_task(fair.run(job(number), 0)) for number in range(2 * MAX_RUNS)]
    await asyncio.sleep(0)
    await asyncio.wait_for(fair.run(job(installation=6), 0), 10)
    assert not any(task.done() for task in busy)
    released.set()
    await asyncio.gather(*busy)
