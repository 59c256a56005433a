"""Read a change, fetch the files that the analysis asks for, and analyse it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from bot.analysis.assay import Analysis, analyse, failed_report, wanted_paths
from bot.analysis.settings import load_settings
from bot.model.change import Change
from bot.model.finding import ScannedCommit
from bot.model.report import Only, Report
from bot.sources.git.reader import GitReader

__all__ = ["CommitCache", "Offload", "Reader", "check_local", "check_remote", "failed_report"]

_PACKAGE = Path(__file__).parent

# Runs `function(change, only)` away from the event loop. All three can be pickled.
Offload = Callable[[Callable[[Change, Only], Analysis], Change, Only], Awaitable[Analysis]]


class Reader(Protocol):
    """Reads from GitHub in two rounds of calls."""

    async def outline(self) -> Change:
        """The net diff, the text and the settings; commits may still lack their files."""

    async def complete(
        self, outline: Change, scanned: Mapping[str, ScannedCommit], wanted: Sequence[str]
    ) -> Change:
        """Add the files of each commit that is not in `scanned`, and the `wanted` files' contents."""

    async def reconsider(self, change: Change, report: Report) -> Change | None:
        """The change with what was allowed in the pull requests that brought its findings in, if anything."""


class CommitCache(Protocol):
    """Scanned commits of one repository."""

    async def load(self, version: str, shas: Sequence[str]) -> Mapping[str, ScannedCommit]: ...

    async def save(self, version: str, commits: Sequence[ScannedCommit]) -> None: ...


def check_local(reader: GitReader, change: Change, only: Only = None) -> Report:
    wanted = () if only else wanted_paths(change)
    return analyse(replace(change, contents=reader.read_files(change, wanted)), only).report


async def check_remote(
    reader: Reader, *, cache: CommitCache | None = None, offload: Offload | None = None, only: Only = None
) -> Report:
    from asyncio import to_thread  # slow to import, and a local check does without

    from bot.analysis.suggestions import commits_after_snippets

    outline = await reader.outline()
    version = _cache_version(outline) if cache else ""
    cached = await cache.load(version, [commit.sha for commit in outline.commits]) if cache else {}
    needed_whole = await to_thread(commits_after_snippets, outline) if cached and outline.comments else ()
    scanned = {sha: commit for sha, commit in cached.items() if sha not in needed_whole}
    wanted = () if only else await to_thread(wanted_paths, outline)
    change = await reader.complete(outline, scanned, wanted)

    async def analysed(change: Change) -> Analysis:
        return await offload(analyse, change, only) if offload else analyse(change, only)

    analysis = await analysed(change)
    if cache and not change.unscanned:  # a commit that could not be read at all looks empty
        await cache.save(version, [commit for commit in analysis.cacheable if commit.sha not in cached])
    if amended := await reader.reconsider(change, analysis.report):
        analysis = await analysed(amended)
    return analysis.report


def _cache_version(change: Change) -> str:
    """Changes whenever a cached commit could be read or judged differently."""
    import hashlib

    own_rules = msgspec.json.encode(load_settings(change.settings).config.secrets.rules)
    return hashlib.sha256(_scanning_code(_PACKAGE) + own_rules).hexdigest()[:16]


@cache
def _scanning_code(package: Path) -> bytes:
    """All that lies between GitHub's answer and a commit's record."""
    folders = (package / name for name in ("github", "sources", "model", "analysis/secrets"))
    paths = (path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".toml"))
    return b"".join(map(Path.read_bytes, sorted(paths)))
