"""Keep analysis from delaying webhooks."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.reduction import ForkingPickler
from typing import Any

from bot.analysis.assay import analyse
from bot.model.change import Change, Commit, FileChange, Hunk
from bot.model.errors import InputError, analysis_failure
from bot.model.report import Report
from bot.render.check_run import check_run
from bot.server import monitoring

# Above either, an analysis would keep the small ones waiting, and its memory is worth getting back.
_LARGE_BYTES = 600_000
_LARGE_FILES = 300
_MAX_OWN_PROCESSES = 2
_MAX_CPU_SECONDS = 120  # or one analysis that never ends would hold up every later one
_SHARED_NICENESS, _OWN_NICENESS = 5, 15
_SAMPLE_PATH, _SAMPLE = "app/run.py", b"def run():\n    return 1\n"

# Pickling holds the interpreter's lock until it calls Python code, so have it do that for each file.
ForkingPickler.register(FileChange, lambda file: file.__reduce__())


class Offloader:
    """Called like `asyncio.to_thread`. Small changes share one process, and a large one gets its own.

    Threads would not do: they hold the interpreter's lock, and the parsers run in a fork of their process.
    """

    def __init__(self) -> None:
        self._own_processes = asyncio.Semaphore(_MAX_OWN_PROCESSES)
        self._shared = _process(_SHARED_NICENESS)

    async def start(self) -> None:
        await asyncio.gather(
            _run(self._shared, _warm_up, {_SAMPLE_PATH: _SAMPLE}),
            # Without whole files there is nothing to parse, so the server and its threads are never forked.
            asyncio.to_thread(_warm_up, {}),
        )

    async def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if any(isinstance(argument, Change) and _is_large(argument) for argument in arguments):
            result = await self._in_own_process(function, *arguments)
        else:
            result = await self._in_shared_process(function, *arguments)
        if isinstance(report := getattr(result, "report", None), Report):
            monitoring.verdicts.labels(report.verdict).inc()
        return result

    async def _in_shared_process(self, function: Callable[..., Any], *arguments: Any) -> Any:
        shared = self._shared
        try:
            return await _run(shared, function, *arguments)
        except BrokenProcessPool:  # perhaps by another change, so this one gets a second chance
            if self._shared is shared:
                self._shared = _process(_SHARED_NICENESS)
            return await self._in_own_process(function, *arguments)

    async def _in_own_process(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with self._own_processes:
            process = _process(_OWN_NICENESS)
            try:
                return await _run(process, function, *arguments)
            finally:
                process.shutdown(wait=False)


def _process(niceness: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve_quietly, (niceness,))


async def _run(process: ProcessPoolExecutor, function: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.wrap_future(process.submit(_guarded, _MAX_CPU_SECONDS, function, *arguments))


def _guarded(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    """Stop it after `seconds`, and name a failure: an exception loses its place on the way to the server."""

    def stop(*_: object) -> None:
        raise InputError(f"the analysis took more than {seconds:g} s of processor time")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 1)  # again each second, in case it is caught
    try:
        return function(*arguments)
    except InputError:
        raise
    except Exception as error:
        raise InputError(analysis_failure(error)) from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _warm_up(contents: dict[str, bytes | None]) -> None:
    """Load rules and models now, so that the first pull request does not wait for them."""
    hunks = (Hunk(1, _SAMPLE, ((1, 3),)),)
    files = tuple(FileChange(path, "added", 2, 0, hunks=hunks) for path in (_SAMPLE_PATH, "docs/run.md"))
    commit = Commit("1" * 40, "Assay", "Start up", ("0" * 40,), files=files)
    change = Change("0" * 40, commit.sha, files, (commit,), settings=(b"{}",), contents=contents)
    check_run(analyse(change).report)


def _is_large(change: Change) -> bool:
    files = [*change.files, *(file for commit in change.commits for file in commit.files)]
    if len(files) > _LARGE_FILES:
        return True
    read = sum(len(hunk.text) + len(hunk.removed) for file in files for hunk in file.hunks)
    return read + sum(len(content or b"") for content in change.contents.values()) > _LARGE_BYTES


def _serve_quietly(niceness: int) -> None:
    """Yield to the server, and end with it even if it is killed."""
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to the whole group

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
