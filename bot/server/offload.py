"""Keep analysis from delaying webhooks."""

import asyncio
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from bot.analysis.assay import analyse
from bot.model.change import Change, Commit, FileChange, Hunk
from bot.model.report import Report
from bot.render.check_run import check_run
from bot.server import monitoring

# Above either, analysis would hold the interpreter's lock long enough to be felt.
_LARGE_BYTES = 600_000
_LARGE_FILES = 300
_MAX_PROCESSES = 2


class Offloader:
    """Called like `asyncio.to_thread`. A large change gets a process of its own, which frees all its memory."""

    def __init__(self) -> None:
        self._processes = asyncio.Semaphore(_MAX_PROCESSES)

    async def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if any(isinstance(argument, Change) and _is_large(argument) for argument in arguments):
            result = await self._in_process(function, *arguments)
        else:
            result = await asyncio.to_thread(function, *arguments)
        if isinstance(report := getattr(result, "report", None), Report):
            monitoring.verdicts.labels(report.verdict).inc()
        return result

    async def _in_process(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with self._processes:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_serve_quietly)
            try:
                return await asyncio.wrap_future(pool.submit(function, *arguments))
            finally:
                pool.shutdown(wait=False)


def warm_up() -> None:
    """Load rules and models now, so that the first pull request does not wait for them."""
    hunks = (Hunk(1, b"def run():\n    return 1\n", ((1, 3),)),)
    files = tuple(FileChange(path, "added", 2, 0, hunks=hunks) for path in ("app/run.py", "docs/run.md"))
    commit = Commit("1" * 40, "Assay", "Start up", ("0" * 40,), files=files)
    change = Change(
        "0" * 40, commit.sha, files, (commit,), settings=(b"{}",), contents={"app/run.py": hunks[0].text}
    )
    check_run(analyse(change).report)


def _is_large(change: Change) -> bool:
    files = [*change.files, *(file for commit in change.commits for file in commit.files)]
    if len(files) > _LARGE_FILES:
        return True
    read = sum(len(hunk.text) + len(hunk.removed) for file in files for hunk in file.hunks)
    return read + sum(len(content or b"") for content in change.contents.values()) > _LARGE_BYTES


def _serve_quietly() -> None:
    """Yield to the server, and end with it even if it is killed."""
    os.nice(10)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
