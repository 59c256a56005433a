"""Temporary bare clones over HTTP, for what lies past the API's caps."""

import asyncio
import base64
import os
import secrets
import shutil
import signal
import tempfile
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.github.client import Client
from bot.model.errors import InputError
from bot.model.limits import MB
from bot.sources.git.command import input_lines

MAX_CLONE_BYTES = 1024 * MB
MAX_CLONE_SECONDS = 300
CLONE_PREFIX = "assay-clone-"
WITHOUT_BLOBS = "--filter=blob:none"
WATCH_SECONDS = 0.25
NETWORK_VARIABLES = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_EXEC_PATH")


class CloneError(InputError):
    """git could not fetch. Its own words are left out, since they can quote a ref or an address."""


class CloneOverLimit(CloneError):
    """Trying again would not help."""


class GitMissing(CloneError):
    """As on Heroku's runtime image."""


class Clone:
    """An empty bare repository with GitHub as `origin`. The token is never in an argument, URL or file."""

    def __init__(self, path: Path, client: Client, url: str, max_bytes: int, max_seconds: float) -> None:
        self.path = path
        self._client = client
        self._url = url
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds
        self._deadline = time.monotonic() + max_seconds

    async def fetch(self, wanted: Iterable[str], *options: str) -> None:
        """Fetch refspecs or object ids, with options such as `--depth=1` or `--filter=blob:none`."""
        arguments = (
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-recurse-submodules",
            "--stdin",
            *options,
            "origin",
        )
        lines = input_lines(wanted)
        patience = self._client.patience
        for attempt in range(patience.attempts):
            if attempt:
                await patience.pause(attempt - 1)
            if await self._run(arguments, lines):
                return
        raise CloneError("git could not fetch from GitHub.")

    async def fetch_blobs(self, ids: Iterable[str]) -> None:
        """Fill in a clone that was fetched with `--filter=blob:none`, in one request."""
        if ids := list(ids):
            await self.fetch(ids, WITHOUT_BLOBS, "--no-write-fetch-head")

    async def _create(self) -> None:
        if shutil.which("git") is None:
            raise GitMissing("git is not installed.")
        self.path.mkdir(mode=0o700)
        if not await self._run(("init", "--quiet", "--bare", "--template=")):
            raise CloneError("git could not create a temporary repository.")

    async def _run(self, arguments: tuple[str, ...], stdin: bytes = b"") -> bool:
        process = await asyncio.create_subprocess_exec(
            "git",
            *arguments,
            cwd=self.path,
            env=await self._environment(partial=WITHOUT_BLOBS in arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        finishing = asyncio.ensure_future(process.communicate(stdin))
        try:
            while not finishing.done():
                await asyncio.wait([finishing], timeout=WATCH_SECONDS)
                self._check_limits()
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # with its helpers, which do the download
            await finishing
        return process.returncode == 0

    def _check_limits(self) -> None:
        if time.monotonic() > self._deadline:
            raise CloneOverLimit(f"Fetching with git took more than {self._max_seconds:g} s.")
        size = 0
        for pack in self.path.glob("objects/pack/*"):
            with suppress(FileNotFoundError):  # git renames them as it goes
                size += pack.stat().st_size
        if size > self._max_bytes:
            raise CloneOverLimit(f"Fetching with git brought more than {self._max_bytes // MB} MB.")

    async def _environment(self, *, partial: bool) -> dict[str, str]:
        settings = {
            "remote.origin.url": self._url,
            "http.followRedirects": "false",  # or the token would follow
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "60",
            "fetch.unpackLimit": "1",  # everything stays in packs, where its size is watched
            "fetch.negotiationAlgorithm": "noop",
            "maintenance.auto": "false",
            "gc.auto": "0",
        }
        if self._client.hosts.is_local:
            settings["http.proxy"] = ""
        if partial:
            # Or git would record this in the clone, and every later command would try to fetch what it lacks.
            settings |= {"remote.origin.promisor": "true", "remote.origin.partialCloneFilter": "blob:none"}
        if token := await self._client.token():
            basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            settings["http.extraHeader"] = f"Authorization: Basic {basic}"
        environment = {
            name: value
            for name, value in os.environ.items()
            if name in NETWORK_VARIABLES or not name.startswith(("GIT_", "SSH_ASKPASS"))
        }
        environment |= {
            "GIT_DIR": str(self.path),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_CONFIG_COUNT": str(len(settings)),
        }
        for index, (key, value) in enumerate(settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return environment


@asynccontextmanager
async def temporary_clone(
    client: Client, repository: str, max_bytes: int = MAX_CLONE_BYTES, max_seconds: float = MAX_CLONE_SECONDS
) -> AsyncIterator[Clone]:
    await asyncio.to_thread(remove_abandoned_clones)
    path = Path(tempfile.gettempdir(), CLONE_PREFIX + secrets.token_hex(8))
    lock = _lock_of(path)
    lock.acquire()
    try:
        clone = Clone(path, client, f"{client.hosts.web}/{repository}.git", max_bytes, max_seconds)
        await clone._create()
        yield clone
    finally:
        await asyncio.to_thread(_remove, path, lock)


def remove_abandoned_clones() -> None:
    """A clone's lock dies with its process, so a clone that can be locked was left by a crash."""
    for path in Path(tempfile.gettempdir()).glob(CLONE_PREFIX + "?" * 16):
        with suppress(Timeout, PermissionError):
            lock = _lock_of(path)
            lock.acquire(blocking=False)
            _remove(path, lock)


def _lock_of(path: Path) -> FileLock:
    return FileLock(f"{path}.lock", mode=0o600, thread_local=False)


def _remove(path: Path, lock: FileLock) -> None:
    shutil.rmtree(path, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
