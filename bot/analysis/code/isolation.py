"""Runs the parsers where they can be stopped.

A few kilobytes of the wrong nonsense keep a grammar's error recovery busy for minutes. It holds the
interpreter's lock meanwhile and takes no deadline, so the only way to stop it is to end its process.
"""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import msgspec

from bot.model.code import CodeProfile

# Processor time, so that a busy machine gives the same result. The largest file needs about a fifth.
MAX_SECONDS_PER_FILE = 1
MAX_FAILURES = 3
_MAX_WAIT_SECONDS = 30


@contextmanager
def isolated(paths: Sequence[str], profile: Callable[[str], CodeProfile]) -> Iterator[dict[str, CodeProfile]]:
    """Works while the block runs. After it, the dict has all paths but those that failed or came too late."""
    profiles: dict[str, CodeProfile] = {}
    with _child(paths, profile) as finished:
        yield profiles
    for failures in range(1, MAX_FAILURES + 1):
        profiles.update(zip(paths, finished, strict=False))
        paths = paths[len(finished) + 1 :]
        if not paths or failures == MAX_FAILURES:
            return
        with _child(paths, profile) as finished:
            pass


@contextmanager
def _child(paths: Sequence[str], profile: Callable[[str], CodeProfile]) -> Iterator[list[CodeProfile]]:
    finished: list[CodeProfile] = []
    if not paths:
        yield finished
        return
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        _work(paths, profile, writer)
    os.close(writer)
    try:
        yield finished
    finally:
        with open(reader, "rb") as pipe:
            finished += (msgspec.json.decode(line, type=CodeProfile) for line in pipe)
        os.waitpid(child, 0)


def _work(paths: Sequence[str], profile: Callable[[str], CodeProfile], writer: int) -> NoReturn:
    try:
        # Collecting would run the finalisers of the parent's connections.
        gc.disable()
        for timer_signal in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(timer_signal, signal.SIG_DFL)
        signal.alarm(_MAX_WAIT_SECONDS)
        for path in paths:
            signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS_PER_FILE)
            os.write(writer, msgspec.json.encode(profile(path)) + b"\n")
    finally:
        os._exit(0)
