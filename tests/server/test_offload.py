import os
import re
import signal

import pytest

from bot.model.errors import InputError
from bot.server import offload as offloading
from bot.server.offload import Offloader


async def test_small_work_shares_one_process_and_outlives_it():
    offload = Offloader()
    shared = await offload(os.getpid)
    assert os.getpid() != shared == await offload(os.getpid)
    os.kill(shared, signal.SIGKILL)
    assert await offload(os.getpid) != shared
    assert await offload(os.getpid) == await offload(os.getpid)


async def test_work_that_never_ends_is_stopped_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(offloading, "_MAX_CPU_SECONDS", 0.2)
    offload = Offloader()
    with pytest.raises(InputError, match="took more than"):
        await offload(re.match, "(a+)+b", "a" * 34)
    assert await offload(abs, -1) == 1


async def test_starting_does_not_fork_the_server(monkeypatch):
    forks = []
    monkeypatch.setattr(os, "fork", lambda: forks.append("fork") or 1 / 0)
    await Offloader().start()
    assert forks == []


async def test_a_failure_is_named_without_its_message():
    with pytest.raises(InputError, match="the analysis failed: ValueError in bot") as raised:
        await Offloader()(int, "a secret")
    assert "a secret" not in f"{raised.value} {raised.value.__cause__}"
