"""Run git so that neither the user's settings nor the repository's change what Assay reads."""

import fcntl
import os
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from bot.model.errors import InputError
from bot.model.limits import MB

_OUTPUT_VARIABLES = ("GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
# A hook gets these for its own repository, where they must stay: `git commit -a` has its own index.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_FIXED_VARIABLES = {
    "LC_ALL": "C",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
}
_FIXED_SETTINGS = ("-c", "core.fsmonitor=false", "-c", f"core.attributesFile={os.devnull}")
_DEFAULT_BRANCHES = (
    "refs/remotes/upstream/HEAD",
    "refs/remotes/origin/HEAD",
    *(
        f"refs/{place}/{name}"
        for name in ("main", "master", "trunk", "develop")
        for place in ("remotes/origin", "heads")
    ),
)


class GitError(InputError):
    """A git command failed."""


class Git:
    def __init__(self, path: str | os.PathLike[str], environment: Mapping[str, str] | None = None) -> None:
        self.path = os.fspath(path)
        if not os.path.isdir(self.path):
            raise InputError(f"{self.path} is not a folder.")
        dropped = _OUTPUT_VARIABLES + (() if os.path.samefile(self.path, ".") else _LOCATION_VARIABLES)
        inherited = {name: value for name, value in os.environ.items() if name not in dropped}
        self._environment = {**inherited, **_FIXED_VARIABLES, **(environment or {})}

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        with self._start(arguments) as process:
            output, complaints = process.communicate(stdin)
        if process.returncode:
            raise self._failure(arguments[0], complaints)
        return output

    def text(self, *arguments: str) -> str:
        return self.run(*arguments).decode(errors="replace").strip()

    @contextmanager
    def meanwhile(self, *arguments: str) -> Iterator[Callable[[], bytes]]:
        """Run git beside the block. The function waits for its output, which is empty if git failed."""
        with self._start(arguments) as process:

            def output() -> bytes:
                printed, _ = process.communicate()
                return b"" if process.returncode else printed

            yield output

    @contextmanager
    def stream(self, *arguments: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """Give git's output as it comes. Leaving before its end stops git; reaching it checks the status."""
        process = self._start(arguments)
        assert process.stdin and process.stdout and process.stderr
        with suppress(AttributeError, OSError):  # where pipes can grow, git need not wait for each read
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, MB)
        complaints: list[bytes] = []
        # Each pipe needs its own thread, or a full one would stall git.
        threads = [
            threading.Thread(target=_feed, args=(process.stdin, stdin)),
            threading.Thread(target=complaints.extend, args=(process.stderr,)),
        ]
        with process:
            for thread in threads:
                thread.start()
            finished = False
            try:
                yield process.stdout
                finished = not process.stdout.read(1)
            finally:
                if not finished:
                    process.kill()
                for thread in threads:
                    thread.join()
        if finished and process.returncode:
            raise self._failure(arguments[0], b"".join(complaints))

    def resolve(self, revision: str) -> str:
        """The id of the commit that a user's revision names."""
        if sha := self.find_commit(revision):
            return sha
        self.refuse_shallow(f"it lacks the revision '{revision}'")
        raise InputError(f"Unknown revision '{revision}' in {os.path.abspath(self.path)}.")

    def find_commit(self, revision: str) -> str | None:
        return self.find_commits(revision)[0]

    def find_commits(self, *revisions: str) -> list[str | None]:
        request = b"".join(os.fsencode(name.replace("\n", " ")) + b"^{commit}\n" for name in revisions)
        answers = self.run("cat-file", "--batch-check=%(objectname)", stdin=request).split(b"\n")
        return [answer.decode() if answer.isalnum() else None for answer in answers[:-1]]

    def default_branch(self) -> str | None:
        """The default branch's ref: what a remote or a bare repository says, else a customary name."""
        if self.text("rev-parse", "--is-bare-repository") == "true" and self.find_commit("HEAD"):
            return "HEAD"
        present = self.text("for-each-ref", "--format=%(refname)", *_DEFAULT_BRANCHES).split()
        return next((ref for ref in _DEFAULT_BRANCHES if ref in present), None)

    def refuse_shallow(self, consequence: str) -> None:
        if self.text("rev-parse", "--is-shallow-repository") == "true":
            raise InputError(
                f"This is a shallow clone, and {consequence}. "
                "Run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)."
            )

    def _start(self, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
        command = ["git", "-C", self.path, *_FIXED_SETTINGS, *arguments]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=self._environment)
        except FileNotFoundError:
            raise GitError("git is not installed, or not on the PATH.") from None

    def _failure(self, command: str, complaints: bytes) -> GitError:
        complaint = complaints.decode(errors="replace")
        if "not a git repository" in complaint:
            return GitError(f"{os.path.abspath(self.path)} is not a git repository.")
        lines = complaint.strip().splitlines() or ["no reason given"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
        return GitError(f"git {command} failed: {cause.removeprefix('fatal: ')}")


def input_lines(lines: Iterable[str]) -> bytes:
    """For a command's `--stdin`."""
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(BrokenPipeError), pipe:
        pipe.write(data)
