import os
import signal

import pytest

from bot.model.errors import InputError
from bot.server.offload import Offloader


async def test_small_work_shares_one_process_and_outlives_it():
    offload = Offloader()
    shared = await offload(os.getpid)
    assert os.getpid() != shared == await offload(os.getpid)
    os.kill(shared, signal.SIGKILL)
    assert await offload(os.getpid) != shared
    assert await offload(os.getpid) == await offload(os.getpid)


async def test_a_failure_is_named_without_its_message():
    with pytest.raises(InputError, match="the analysis failed: ValueError in bot") as raised:
        await Offloader()(int, "a secret")
    assert "a secret" not in f"{raised.value} {raised.value.__cause__}"
