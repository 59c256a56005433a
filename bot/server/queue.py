"""The durable queue of jobs, on DBOS: one run at a time for a pull request, and none lost in a crash."""

import asyncio
import contextvars
import time
import uuid
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import nullcontext, suppress

import msgspec
import sqlalchemy as sa
from dbos import DBOS, SetEnqueueOptions, error

from bot.model.job import Job

_QUEUE = "assay-jobs"
# Fixed, because DBOS runs a job only under the version that queued it.
_APPLICATION_VERSION = "1"
_MAX_CLAIMED = 500  # the worker's own limits are lower, and fair between installations
_MAX_CRASHES = 10  # of one job; a sweep queues it afresh
_POLL_SECONDS = 0.5
_REST_SECONDS = 0.15
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
# Waiting jobs of one lane are interchangeable, so a further event can be dropped in their favour.
_LANES = {"rerun": "rerun", "comment": "comment", "sweep": "sweep"}

Runner = Callable[[Job, int], Coroutine[object, None, None]]


class JobQueue:
    """There can be one in a process. `run` is given the job and how many tries have failed."""

    def __init__(self, url: sa.URL, run: Runner, burst_seconds: float) -> None:
        self._on_sqlite = url.drivername == "sqlite"
        # On SQLite there is one server, which takes up its own jobs again the moment that it starts.
        self.executor_id = "local" if self._on_sqlite else uuid.uuid4().hex
        self._url = url
        self._burst_seconds = burst_seconds
        self._one_at_a_time = asyncio.Lock() if self._on_sqlite else nullcontext()
        self._wake_is_due, self._woken_at = False, 0.0

        async def run_job(encoded: str, failures: int) -> None:
            async with self._one_at_a_time:
                pass  # webhooks that wait to be recorded come first
            # Outside DBOS's context, or it would take the jobs that a run queues for steps to replay.
            job = msgspec.json.decode(encoded, type=Job)
            await asyncio.create_task(run(job, failures), context=contextvars.Context())
            for delay in (0.02, 0.1):  # by then this run has ended, and the next one may start
                asyncio.get_running_loop().call_later(delay, self._wake)

        self._run_job = run_job

    async def start(self) -> None:
        DBOS(
            config={
                "name": "assay",
                "system_database_url": self._url.render_as_string(hide_password=False),
                "application_version": _APPLICATION_VERSION,
                "executor_id": self.executor_id,
                "log_level": "WARNING",
                "sys_db_pool_size": 5,  # small hosted databases allow 20 connections in all
                "use_listen_notify": False,
            }
        )
        self._workflow = DBOS.workflow(name="run_job", max_recovery_attempts=_MAX_CRASHES)(self._run_job)
        self._served = asyncio.Event()

        async def probe() -> None:
            self._served.set()

        self._probe = DBOS.workflow(name="probe")(probe)
        DBOS.launch()  # inside the running loop, so that jobs run on it
        self._queue = await DBOS.register_queue_async(
            _QUEUE,
            worker_concurrency=_MAX_CLAIMED,
            partition_concurrency=1,
            polling_interval_sec=_POLL_SECONDS,
            on_conflict="always_update",
        )
        await self._wait_until_served()

    def stop(self) -> None:
        DBOS.destroy(destroy_registry=True)

    async def add(self, job: Job) -> None:
        if job.trigger != "review":
            await self._enqueue(job, _two_ids(_LANES.get(job.trigger, "event")))
            return
        # A burst falls into one or two windows. The first one's run waits out the second, so sees it all.
        window, elapsed = divmod(time.time(), self._burst_seconds)
        await self._enqueue(job, [f"review-{window:.0f}"], delay=2 * self._burst_seconds - elapsed)

    async def postpone(self, job: Job, seconds: float, failures: int) -> None:
        await self._enqueue(job, _two_ids(f"retry-{job.trigger}"), delay=seconds, failures=failures)

    async def take_over(self, alive: Callable[[], Awaitable[Collection[str]]]) -> int:
        """Queue again the runs of replicas that are not `alive`, and return their number."""
        running = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
        # Asked afterwards: a replica that has only just started must not count as dead.
        dead = {run.executor_id for run in running if run.executor_id} - set(await alive())
        return len(await DBOS.recover_workflows_async(list(dead))) if dead else 0

    async def delete_finished(self) -> None:
        while finished := await DBOS.list_workflows_async(
            status=_FINISHED, limit=500, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([run.workflow_id for run in finished])

    async def _wait_until_served(self) -> None:
        """DBOS takes up to a second to notice a new queue, which the first pull request should not pay for."""
        with SetEnqueueOptions(queue_partition_key=self.executor_id):
            await self._queue.enqueue_async(self._probe)
        self._wake()
        with suppress(TimeoutError):  # another replica may have taken it
            await asyncio.wait_for(self._served.wait(), 1.5)

    async def _enqueue(self, job: Job, ids: list[str], delay: float | None = None, failures: int = 0) -> None:
        subject = f"{job.repository_id}/{job.number or job.head}"
        encoded = msgspec.json.encode(job).decode()
        async with self._one_at_a_time:
            for name in ids:
                options = SetEnqueueOptions(
                    queue_partition_key=subject, deduplication_id=f"{subject}/{name}", delay_seconds=delay
                )
                with suppress(error.DBOSQueueDeduplicatedError), options:
                    await self._queue.enqueue_async(self._workflow, encoded, failures)
                    self._wake()
                    return

    def _wake(self) -> None:
        """At once if the queue has rested. Otherwise wakes are merged, since each look at it takes 10 ms."""
        if not self._wake_is_due:
            self._wake_is_due = True
            rest = self._woken_at + _REST_SECONDS - time.monotonic()
            asyncio.get_running_loop().call_later(max(0, rest), self._wake_now)

    def _wake_now(self) -> None:
        self._wake_is_due, self._woken_at = False, time.monotonic()
        with suppress(Exception):  # DBOS may have been shut down meanwhile
            DBOS.wake_queue(_QUEUE)


def _two_ids(lane: str) -> list[str]:
    """An id is held until its run ends. With two, an event during a run still causes one more."""
    return [f"{lane}-a", f"{lane}-b"]
