"""Start, watch and end one `assay serve`."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from urllib.request import ProxyHandler, build_opener

from tests.standin import StandIn

PROJECT = Path(__file__).parents[2]
START_SECONDS = 120
_OWN_SETTINGS = re.compile(r"GITHUB_|GH_|ASSAY_|DATABASE_URL$|PORT$|HOST$|(?i:\w+_proxy$)")


def wait_until(condition: Callable[[], object], seconds: float, what: str, pause: float = 0.02) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:.0f} s for {what}.")
        time.sleep(pause)


class Server:
    """Its data, temporary files and log are all in `folder`, and outlast a restart."""

    def __init__(self, github: StandIn, folder: Path, settings: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self.url = ""
        self._log = folder / "log"
        (folder / "temporary").mkdir(parents=True, exist_ok=True)
        self._environment = {
            **{name: value for name, value in os.environ.items() if not _OWN_SETTINGS.match(name)},
            **github.environment(),
            "ASSAY_DATA_DIR": str(folder / "data"),
            "TMPDIR": str(folder / "temporary"),
            **(settings or {}),
        }
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self.kill()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # whatever it had started

    def start(self) -> None:
        with self._log.open("ab") as log:
            earlier = log.tell()
            process = self._process = subprocess.Popen(
                [sys.executable, "-m", "bot", "serve", "--host", "127.0.0.1", "--port", "0"],
                cwd=PROJECT,
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

        def is_listening() -> bool:
            if process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{self.log[-2000:]}")
            lines = self._log.read_bytes()[earlier:].splitlines()
            listening = b"".join(line for line in lines if b'"listening"' in line)
            if port := re.search(rb'"port": ?(\d+)', listening):
                self.url = f"http://127.0.0.1:{port[1].decode()}"
            return bool(port)

        wait_until(is_listening, START_SECONDS, "the server to start", pause=0.05)

    def kill(self, number: int = signal.SIGKILL) -> int:
        """Returns the exit status."""
        assert self._process
        self._process.send_signal(number)
        return self._process.wait()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def webhook_url(self) -> str:
        return f"{self.url}/webhook"

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def metric(self, name: str) -> float:
        """The sum of the Prometheus samples whose name and labels match a regular expression."""
        with build_opener(ProxyHandler({})).open(f"{self.url}/metrics", timeout=30) as reply:
            return sum(map(float, re.findall(rf"^{name}\S* (\S+)$", reply.read().decode(), re.M)))

    @property
    def ended_runs(self) -> float:
        return self.metric('assay_runs_total{outcome="(?:done|dropped)"')

    def files_holding(self, value: str) -> list[Path]:
        return [
            path for path in self.folder.rglob("*") if path.is_file() and value.encode() in path.read_bytes()
        ]

    def resident_bytes(self) -> int:
        """Of the server and every process that it started. Linux only; 0 elsewhere."""
        assert self._process
        facts = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError, IndexError):
                fields = path.read_text().rpartition(")")[2].split()
                facts[int(path.parent.name)] = int(fields[1]), int(fields[21])  # parent, pages
        family = [self._process.pid]
        for member in family:
            family += [pid for pid, (parent, _) in facts.items() if parent == member]
        return sum(facts[pid][1] for pid in family if pid in facts) * os.sysconf("SC_PAGE_SIZE")


@contextmanager
def deployment(latency: float = 0) -> Iterator[tuple[StandIn, Server]]:
    """An empty stand-in and a server that has finished starting, so that it makes no calls of its own."""
    with (
        StandIn(latency=latency) as github,
        TemporaryDirectory() as folder,
        Server(github, Path(folder)) as server,
    ):
        wait_until(lambda: github.log.calls and github.log.idle_seconds > 0.05, 30, "the first sweep")
        yield github, server
