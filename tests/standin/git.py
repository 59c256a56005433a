"""A bare repository that borrows another's objects. Whatever a SHA determines is worked out once."""

import os
import re
import shutil
import subprocess
import threading
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone must not fetch from its origin
    "GIT_ALLOW_PROTOCOL": "none",
}
CONFIG = """
[core]
bare = true
compression = 1
[pack]
threads = 1
window = 0
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
"""
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
SUBMODULE, SYMLINK = "160000", "120000"


@dataclass(frozen=True)
class Signature:
    name: str
    email: str
    date: datetime


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    author: Signature
    committer: Signature
    message: str


@dataclass(frozen=True)
class FileDiff:
    status: str  # git's letter
    path: str
    old_path: str
    mode: str
    old_mode: str
    sha: str
    old_sha: str
    patch: bytes
    additions: int
    deletions: int


@dataclass(frozen=True)
class TreeEntry:
    path: str
    mode: str
    type: str
    sha: str
    size: int | None


def run_git(directory, *arguments, input=None):
    command = ["git", "-C", str(directory), *arguments]
    return subprocess.run(command, input=input, env=ENVIRONMENT, capture_output=True, check=True).stdout


def text(data):
    return data.decode(errors="replace")


class Git:
    def __init__(self, source, directory):
        self.directory = Path(directory)
        self.source = Path(text(run_git(source, "rev-parse", "--absolute-git-dir")).strip())
        common = self.source / text(run_git(self.source, "rev-parse", "--git-common-dir")).strip()
        (self.directory / "refs").mkdir(parents=True)
        (self.directory / "objects/info").mkdir(parents=True)
        (self.directory / "objects/info/alternates").write_text(f"{common / 'objects'}\n")
        (self.directory / "HEAD").write_text("ref: refs/heads/main\n")
        (self.directory / "config").write_text(CONFIG)
        if (common / "shallow").exists():
            shutil.copy(common / "shallow", self.directory)
        self._lock = threading.Lock()
        self._reader = subprocess.Popen(
            ["git", "-C", self.source, "cat-file", "--batch-command"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=ENVIRONMENT,
        )
        for name in ("commit", "diff", "tree", "merge_base", "commits", "_rev_list"):
            setattr(self, name, lru_cache(maxsize=4096)(getattr(self, name)))

    def close(self):
        with self._lock:
            self._reader.communicate()

    def info(self, name):
        """The SHA, type and size of what a revision of the source names, or None."""
        return self._ask("info", name)[0]

    def read(self, sha):
        return self._ask("contents", sha)[1]

    def _ask(self, command, name):
        if "\n" in name or "\0" in name:
            return None, None
        with self._lock:
            self._reader.stdin.write(f"{command} {name}\n".encode())
            self._reader.stdin.flush()
            found = re.fullmatch(rb"([0-9a-f]{40}) (\w+) (\d+)\n", self._reader.stdout.readline())
            if not found:
                return None, None
            size = int(found[3])
            content = self._reader.stdout.read(size + 1)[:-1] if command == "contents" else None
        return (text(found[1]), text(found[2]), size), content

    def resolve(self, revision):
        found = self.info(revision)
        found = found and self.info(f"{found[0]}^{{commit}}")
        return found and found[0]

    def branches(self):
        lines = run_git(self.source, "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")
        return dict(line.split() for line in text(lines).splitlines())

    def publish(self, refs, default_branch):
        """Sets what a git client sees."""
        with self._lock:
            for name, content in {
                "packed-refs": "".join(f"{sha} {ref}\n" for ref, sha in sorted(refs.items())),
                "HEAD": f"ref: refs/heads/{default_branch}\n",
            }.items():
                (self.directory / "next").write_text(content)
                (self.directory / "next").replace(self.directory / name)

    def commit(self, sha):
        header, _, message = text(self.read(sha)).partition("\n\n")
        return Commit(
            sha=sha,
            tree=header[5:45],
            parents=tuple(re.findall(r"^parent (\w+)", header, re.M)),
            author=_signature("author", header),
            committer=_signature("committer", header),
            message=message.rstrip("\n"),
        )

    def merge_base(self, base, head):
        try:
            return text(run_git(self.directory, "merge-base", base, head)).strip()
        except subprocess.CalledProcessError:
            return None

    def commits(self, base, head):
        """Oldest first."""
        return self._rev_list("--reverse", "--date-order", head, f"^{base}")

    def history(self, head, since=None, until=None, path=None):
        options = [f"--{name}={value}" for name, value in {"since": since, "until": until}.items() if value]
        return self._rev_list(*options, head, "--", *([path] if path else []))

    def _rev_list(self, *arguments):
        return text(run_git(self.directory, "rev-list", *arguments)).split()

    def tree(self, sha, recursive=False):
        options = ["-r", "-t"] if recursive else []
        entries = []
        for line in run_git(self.directory, "ls-tree", "-z", "-l", *options, sha).split(b"\0")[:-1]:
            facts, _, path = text(line).partition("\t")
            mode, kind, oid, size = facts.split()
            entries.append(TreeEntry(path, mode, kind, oid, int(size) if size.isdigit() else None))
        return entries

    def entry(self, commit, path):
        folder, _, name = path.rpartition("/")
        found = self.info(f"{commit}:{folder}")
        if not found or found[1] != "tree":
            return None
        return next((entry for entry in self.tree(found[0]) if entry.path == name), None)

    def commit_diff(self, sha):
        """A merge is compared with its first parent."""
        parents = self.commit(sha).parents
        return self.diff(parents[0] if parents else EMPTY_TREE, sha)

    def diff(self, old, new):
        output = run_git(self.directory, "diff-tree", "-r", "-M", "-z", "--raw", "-p", old, new)
        raw, _, patches = output.partition(b"\0\0")
        fields = iter(raw.split(b"\0") if raw else ())
        sections = iter(patches.removesuffix(b"\n").split(b"\ndiff --git "))
        files = []
        for facts in fields:
            old_mode, mode, old_sha, sha, status = text(facts)[1:].split()
            old_path = text(next(fields))
            path = text(next(fields)) if status[0] == "R" else old_path
            # Git shows a change of type as a removal and an addition.
            hunks = [_hunks(next(sections)) for _ in range(2 if status == "T" else 1)]
            patch = b"\n".join(filter(None, hunks))
            counts = patch.count(b"\n+"), patch.count(b"\n-")
            files.append(FileDiff(status[0], path, old_path, mode, old_mode, sha, old_sha, patch, *counts))
        return files


def _hunks(section):
    start = section.find(b"\n@@ ")
    return section[start + 1 :] if start >= 0 else b""


def _signature(role, header):
    name, email, seconds, sign, hours, minutes = re.search(
        rf"^{role} (.*?) ?<(.*)> (\d+) ([+-])(\d\d)(\d\d)", header, re.M
    ).groups()
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    return Signature(name, email, datetime.fromtimestamp(int(seconds), timezone(offset)))
