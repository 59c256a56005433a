import asyncio

import pytest
import sqlalchemy as sa
from dbos import DBOS

from bot.model.job import Job
from bot.server.queue import JobQueue
from bot.store.database import open_database


def job(number, trigger="push"):
    return Job(5, 9, "acme/shop", number, trigger)


class Runs:
    """Records runs, and holds each until it is let go."""

    def __init__(self):
        self.started = asyncio.Queue()
        self.may_end = asyncio.Event()

    async def __call__(self, job, failures):
        self.started.put_nowait((job.number, job.trigger, failures))
        await self.may_end.wait()

    async def next(self):
        return await asyncio.wait_for(self.started.get(), 30)

    async def rest(self):
        """Let all runs end, and return those not yet seen."""
        self.may_end.set()
        async with asyncio.timeout(30):
            for _ in range(3000):
                if not await DBOS.list_workflows_async(status=["PENDING", "ENQUEUED", "DELAYED"]):
                    break
                await asyncio.sleep(0.05)
        return [self.started.get_nowait() for _ in range(self.started.qsize())]


@pytest.fixture
async def running(tmp_path):
    url = sa.URL.create("sqlite", database=str(tmp_path / "jobs.sqlite"))
    open_database(url).dispose()
    runs = Runs()
    queue = JobQueue(url, runs, burst_seconds=0.5)
    await queue.start()
    yield queue, runs
    await runs.rest()
    queue.stop()


async def test_events_during_a_run_cause_exactly_one_more_and_hold_up_no_other(running):
    queue, runs = running
    await queue.add(job(1))
    assert await runs.next() == (1, "push", 0)
    for _ in range(5):
        await queue.add(job(1))
    await queue.add(job(2))
    assert await runs.next() == (2, "push", 0)
    assert await runs.rest() == [(1, "push", 0)]


async def test_a_waiting_sweep_or_retry_does_not_stand_in_for_an_event(running):
    queue, runs = running
    for trigger in ("sweep", "sweep", "sweep"):
        await queue.add(job(1, trigger))
    await queue.postpone(job(1), 0.2, failures=2)
    await queue.add(job(1))
    assert {(1, "push", 0), (1, "push", 2)} <= set(await runs.rest())


async def test_a_burst_of_review_events_is_merged_and_finished_jobs_are_deleted(running):
    queue, runs = running
    await asyncio.gather(*(queue.add(job(1, "review")) for _ in range(10)))
    assert 1 <= len(await runs.rest()) <= 2
    await queue.delete_finished()
    assert await DBOS.list_workflows_async() == []
