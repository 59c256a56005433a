import asyncio
import base64
import random
import tempfile

import pytest

from bot.github.user import user_client
from bot.sources.git.remote import CloneOverLimit, remove_abandoned_clones, temporary_clone


@pytest.fixture
def clones(github, tmp_path, monkeypatch):
    folder = tmp_path / "clones"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
async def client(github, repository, monkeypatch):
    repository.commit("Start", {"noise.bin": random.Random(0).randbytes(50_000)})
    github.add_repository("acme/shop", repository.path, private=True)
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token("acme"))
    async with user_client() as client:
        yield client


async def test_the_token_is_in_no_argument_and_no_file(client, clones, monkeypatch):
    commands, start = [], asyncio.create_subprocess_exec

    def recording(*command, **options):
        commands.append(command)
        return start(*command, **options)

    monkeypatch.setattr(asyncio, "create_subprocess_exec", recording)
    async with temporary_clone(client, "acme/shop") as clone:
        await clone.fetch(["+HEAD:refs/heads/main"])
        written = b"".join(path.read_bytes() for path in clone.path.rglob("*") if path.is_file())
    token = (await client.token()).encode()
    assert len(written) > 50_000
    for spelling in (token, base64.b64encode(b"x-access-token:" + token)):
        assert spelling not in written + str(commands).encode()
    assert list(clones.iterdir()) == []


@pytest.mark.parametrize("limit", [{"max_bytes": 10_000}, {"max_seconds": 0.5}])
async def test_limits(github, client, clones, limit):
    github.faults.add("upload-pack", "slow", seconds=30 if "max_seconds" in limit else 0)
    with pytest.raises(CloneOverLimit):
        async with temporary_clone(client, "acme/shop", **limit) as clone:
            await clone.fetch(["HEAD"])
    assert list(clones.iterdir()) == []


async def test_what_a_crash_left_is_removed_but_not_a_clone_in_use(client, clones):
    async with temporary_clone(client, "acme/shop") as clone:
        abandoned = clones / f"assay-clone-{'0' * 16}"
        (abandoned / "objects").mkdir(parents=True)
        remove_abandoned_clones()
        assert (abandoned.exists(), clone.path.exists()) == (False, True)
