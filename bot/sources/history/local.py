"""A period's history from a clone on this machine, without the network."""

import os
from pathlib import Path

from bot.model.config import SETTINGS_PATH
from bot.model.errors import InputError
from bot.model.period import History, PastCommit, Period
from bot.sources.git.command import Git, GitError
from bot.sources.history.git_log import commits_in, offline_git, read_commits
from bot.sources.history.reading import Reading


def read_local_history(path: str, branch: str | None, reading: Reading) -> History:
    git = offline_git(path)
    [name] = reading.mask_texts([_name(git)])
    tip = git.resolve(branch) if branch else git.find_commit(git.default_branch() or "HEAD")
    if tip is None:
        if git.text("rev-list", "--all", "--max-count=1"):
            raise InputError("Cannot tell this repository's default branch. Name it with --branch.")
        return History(name, "git")
    _refuse_cut_history(git, tip, reading.period)

    shas = commits_in(git, tip, reading.period)
    commits: list[PastCommit] = []
    try:
        for batch in read_commits(path, shas, _mailmaps(git, tip), reading):
            commits += batch
            reading.progress(f"{name}: commits", len(commits), len(shas))
        settings, attributes = (_file(git, tip, wanted) for wanted in (SETTINGS_PATH, ".gitattributes"))
    except GitError as error:
        if ".promisor=true" in git.text("config", "--list"):
            raise InputError(
                "This partial clone lacks the files' contents. Use a full clone, or name it as OWNER/REPO."
            ) from None
        if "unable to read" in str(error):
            raise InputError(
                f"This clone is partial or damaged: it lacks the contents of some files ({error}). "
                "Clone it afresh, or name it as OWNER/REPO."
            ) from None
        raise
    return History(
        name, "git", tuple(commits), settings=(settings,) if settings else (), attributes=attributes
    )


def _name(git: Git) -> str:
    """OWNER/REPO from the origin's address, or else the folder's name."""
    folder = Path(git.path, os.fsdecode(git.run("rev-parse", "--git-common-dir").rstrip(b"\n"))).resolve()
    origin = git.text("config", "--default=", "--get", "remote.origin.url")
    if "@" in origin or origin.startswith("http"):
        location = origin.rpartition("@")[2].rpartition("://")[2].partition("?")[0]
        parts = location.replace(":", "/").strip("/").removesuffix(".git").split("/")
        if len(parts) > 2:
            return "/".join(parts[-2:])
    name = folder.parent.name if folder.name == ".git" else folder.name.removesuffix(".git")
    return os.fsencode(name).decode(errors="replace")


def _refuse_cut_history(git: Git, tip: str, period: Period) -> None:
    """In a shallow clone the oldest commits seem to add every file, and older ones are missing."""
    if git.text("rev-parse", "--is-shallow-repository") == "false":
        return
    for line in git.text("rev-list", "--max-parents=0", "--timestamp", tip, "--").splitlines():
        committed, sha = line.split()
        header = git.run("cat-file", "commit", sha).partition(b"\n\n")[0]
        if b"\nparent " in header and int(committed) >= period.seconds.start:
            git.refuse_shallow("it does not reach back to the start of the period")


def _mailmaps(git: Git, tip: str) -> list[bytes]:
    """The committed one, the work tree's, and the one that `mailmap.file` names."""
    top = Path(git.path, git.text("rev-parse", "--show-cdup"))
    configured = git.text("config", "--path", "--default=", "--get", "mailmap.file")
    files = (top / ".mailmap", top / configured)
    return [_file(git, tip, ".mailmap"), *(file.read_bytes() for file in files if file.is_file())]


def _file(git: Git, tip: str, path: str) -> bytes:
    entry = git.text("ls-tree", "--full-tree", tip, "--", path).split()
    return git.run("cat-file", "blob", entry[2]) if entry[1:2] == ["blob"] else b""
