"""The check run. What it says is summed up in its `external_id`, so a write can be repeated safely."""

import asyncio
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import msgspec

from bot.github.errors import Rejected
from bot.github.repository import Repository
from bot.model.report import Report
from bot.render.check_run import check_run
from bot.sources.github.state import CheckRun

NAME = "Assay"
MERGE_GROUP = "queue"
UNKNOWN_BASIS = "unknown"  # of a run that could not read its pull request, so that a sweep tries again
PASSING = ("success", "neutral")
_PENDING = "pending"


class Stamp(NamedTuple):
    """An `external_id`. Only the App can write one, unlike a comment."""

    subject: str  # the pull request's number, or MERGE_GROUP
    basis: str  # digest of what was judged besides the head: base branch, title and description
    members: str = ""  # the numbers of all the pull requests that share the head, with commas
    verdict: str = _PENDING  # digest of what cannot be changed in a completed run
    wording: str = ""  # digest of what can

    @classmethod
    def of(cls, run: CheckRun) -> Self:
        return cls.parse(run.external_id)

    @classmethod
    def parse(cls, external_id: str | None) -> Self:
        return cls(*[*(external_id or "").split(":"), ""][: len(cls._fields)])

    @property
    def numbers(self) -> set[int]:
        return {int(name) for name in self.members.split(",") if name.isdecimal()}

    def __str__(self) -> str:
        return ":".join(self)


def basis_of(members: Iterable[tuple[int, str, str, str]]) -> str:
    """Each member is a pull request's number, base branch, title and description."""
    return digest(sorted(members))


def digest(*values: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:20]


def is_pending(run: CheckRun) -> bool:
    """A run that GitHub reopened for a re-run is not: it already has its annotations."""
    return run.conclusion is None and Stamp.of(run).verdict in (_PENDING, "")


class Checks:
    """The runs on one commit. A write that raises `Unavailable` may have worked: list the runs again."""

    def __init__(self, repository: Repository, head: str, runs: Sequence[CheckRun]) -> None:
        self._repository = repository
        self._head = head
        self._runs = runs

    async def withdraw_success(self, stamp: Stamp) -> CheckRun | None:
        """A pass for another base or text must not stand while the new one is judged."""
        latest = self._runs[-1] if self._runs else None
        if latest is None or latest.conclusion not in PASSING or Stamp.of(latest).basis == stamp.basis:
            return None
        output = {"title": "Checking again", "summary": "The base, the title or the description has changed."}
        created = await self._create({"status": "in_progress", "external_id": str(stamp), "output": output})
        return CheckRun(created["id"], self._head, str(stamp), None)

    async def complete(self, report: Report, stamp: Stamp, url: str, *, asked: Any, afresh: bool) -> None:
        """A new value of `asked`, or `afresh`, brings a new run even if the result is the same."""
        result = await asyncio.to_thread(check_run, report)
        wording = {key: value for key, value in result["output"].items() if key != "annotations"}
        verdict = digest(result["conclusion"], result["output"]["annotations"], asked)
        stamp = stamp._replace(verdict=verdict, wording=digest(wording))
        await cancel(self._repository, self._runs[:-1], result["conclusion"])

        latest = self._runs[-1] if self._runs else None
        if (
            latest
            and latest.conclusion == result["conclusion"]
            and Stamp.of(latest)._replace(wording=stamp.wording) == stamp
            and not afresh
        ):
            if Stamp.of(latest) != stamp:
                update = {"external_id": str(stamp), "output": wording}
                await self._repository.patch("/check-runs/{id}", update, id=latest.id)
            return
        result |= {"status": "completed", "external_id": str(stamp), "details_url": url}
        try:
            await self._finish(latest, result)
        except Rejected:  # whatever GitHub finds wrong with the details, the verdict has to arrive
            summary = "GitHub rejected the details. `assay check --pr` shows them."
            await self._finish(latest, result | {"output": {"title": wording["title"], "summary": summary}})

    async def _finish(self, latest: CheckRun | None, result: dict[str, Any]) -> None:
        if latest and is_pending(latest):
            # Not repeatable: each update appends its annotations.
            await self._repository.patch("/check-runs/{id}", result, repeatable=False, id=latest.id)
        else:
            await self._create(result)  # a completed run cannot be reopened

    async def _create(self, fields: dict[str, Any]) -> Any:
        return await self._repository.post("/check-runs", {"name": NAME, "head_sha": self._head, **fields})


async def list_runs(repository: Repository, head: str, app_id: int) -> list[CheckRun]:
    """The App's runs on a commit, oldest first."""
    path = "/commits/{head}/check-runs?filter=all&per_page=100{&app_id}"
    runs = [
        CheckRun(run["id"], head, run["external_id"] or "", run["conclusion"])
        async for run in repository.items(path, "check_runs", head=head, app_id=app_id)
    ]
    return sorted(runs, key=lambda run: run.id)


async def cancel(repository: Repository, runs: Iterable[CheckRun], conclusion: str = "cancelled") -> None:
    """End those of `runs` that are still in progress."""
    for run in filter(is_pending, runs):
        output = {"title": "Superseded", "summary": "The pull request changed before this check had ended."}
        await repository.patch("/check-runs/{id}", {"conclusion": conclusion, "output": output}, id=run.id)
