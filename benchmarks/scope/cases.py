"""Pull requests with known answers.

A case folder holds `repo.git`, a git repository, and `cases.jsonl`, with one object a line:

    id, pr        the case's name, and the number of its pull request
    kind          clean     a pull request as it was merged
                  injected  the same, with one or two files of another one folded into a commit
                  natural   as it stood just before its author took a stray change back out
                  reverted  likewise, but the author did not call it a slip; for training only
    base, head    commits in `repo.git`
    title, body   what the pull request said
    foreign       the paths that do not belong

Folders with the same name are the same repository. What was read is kept in `changes.msgpack`.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from bot.analysis.file_types import classify_files
from bot.model.change import Change
from bot.model.config import Config
from bot.model.errors import InputError
from bot.model.files import FileKind
from bot.sources.git.reader import GitReader

Kind = Literal["clean", "injected", "natural", "reverted"]
KEPT_BYTES = 200_000  # of a hunk: far more than the analysis reads


class Entry(msgspec.Struct, frozen=True):
    id: str
    kind: Kind
    pr: int
    base: str
    head: str
    title: str
    body: str
    foreign: frozenset[str]


class Case(msgspec.Struct, frozen=True):
    id: str
    repository: str
    kind: Kind
    pr: int
    change: Change
    foreign: frozenset[str]

    def kinds(self) -> dict[str, FileKind]:
        return classify_files(self.change.files, Config(), self.change.attributes)


def load_cases(folder: Path) -> list[Case]:
    cache = folder / "changes.msgpack"
    if cache.exists():
        return msgspec.msgpack.decode(cache.read_bytes(), type=list[Case])
    reader = GitReader(folder / "repo.git")
    cases = []
    for entry in msgspec.json.Decoder(Entry).decode_lines((folder / "cases.jsonl").read_bytes()):
        try:
            change = reader.read_branch(entry.base, entry.head)
        except InputError as error:
            print(f"{folder.name} {entry.id} is left out: {error}")
            continue
        change = replace(_slimmed(change), title=entry.title, body=entry.body)
        cases.append(Case(entry.id, folder.name, entry.kind, entry.pr, change, entry.foreign))
    cache.write_bytes(msgspec.msgpack.encode(cases))
    return cases


def _slimmed(change: Change) -> Change:
    files = tuple(
        file
        if all(len(hunk.text) <= KEPT_BYTES for hunk in file.hunks)
        else replace(file, hunks=tuple(replace(hunk, text=hunk.text[:KEPT_BYTES]) for hunk in file.hunks))
        for file in change.files
    )
    commits = tuple(
        replace(commit, files=tuple(replace(file, hunks=()) for file in commit.files))
        for commit in change.commits
    )
    return replace(change, files=files, commits=commits)
