"""Each pull request's latest result."""

import time
from typing import Any

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from bot.model.finding import Finding
from bot.model.job import Job
from bot.model.report import Report
from bot.store.database import upsert
from bot.store.tables import pull_requests

MAX_KEPT_FINDINGS = 500
MAX_PER_REPOSITORY = 100_000

_columns = pull_requests.c


def save_result(connection: sa.Connection, job: Job, report: Report) -> None:
    secrets = [replace(item, places=item.places[:1]) for item in report.findings if item.kind == "secret"]
    if report.base is None:  # a failed run knows nothing, and must not forget what still needs rotating
        secrets = list(last_findings(connection, job))
    row = {
        "repository_id": job.repository_id,
        "number": job.number,
        "installation": job.installation,
        "repository": job.repository.lower(),
        "head": report.head,
        "verdict": report.verdict,
        "suggestion_class": report.suggestions and report.suggestions.patch_class,
        "suggestion_totals": report.suggestions and report.suggestions.totals,
        "secret_findings": msgspec.to_builtins(secrets[:MAX_KEPT_FINDINGS]),
        "checked_at": time.time(),
    }
    upsert(connection, pull_requests, [row])


def last_findings(connection: sa.Connection, job: Job) -> tuple[Finding, ...]:
    return msgspec.convert(_last(connection, job, _columns.secret_findings) or (), tuple[Finding, ...])


def last_head(connection: sa.Connection, job: Job) -> str | None:
    head: str | None = _last(connection, job, _columns.head)
    return head


def _last(connection: sa.Connection, job: Job, column: sa.ColumnElement[Any]) -> Any:
    mine = (_columns.repository_id == job.repository_id) & (_columns.number == job.number)
    return connection.scalar(sa.select(column).where(mine))


def checked_times(connection: sa.Connection, repository_id: int) -> dict[int, float]:
    query = sa.select(_columns.number, _columns.checked_at).where(_columns.repository_id == repository_id)
    return {row.number: row.checked_at for row in connection.execute(query)}


def read_totals(connection: sa.Connection, repository: str) -> dict[int, dict[str, Any]]:
    """By pull request: `verdict`, and `class` and `totals`, which are None without suggestions.

    A renamed repository is found whole under any name by which it was checked.
    """
    named = sa.select(_columns.repository_id).where(_columns.repository == repository.lower())
    latest = named.order_by(_columns.checked_at.desc()).limit(1).scalar_subquery()
    query = sa.select(
        _columns.number, _columns.verdict, _columns.suggestion_class, _columns.suggestion_totals
    )
    rows = connection.execute(query.where(_columns.repository_id == latest).order_by(_columns.number))
    return {
        number: {"verdict": verdict, "class": patch_class, "totals": totals, "project": repository}
        for number, verdict, patch_class, totals in rows
    }


def prune_results(connection: sa.Connection) -> None:
    crowded = sa.select(_columns.repository_id).group_by(_columns.repository_id)
    for repository_id in connection.scalars(crowded.having(sa.func.count() > MAX_PER_REPOSITORY)).all():
        mine = _columns.repository_id == repository_id
        newest_first = sa.select(_columns.number).where(mine).order_by(_columns.number.desc())
        first_dropped = newest_first.offset(MAX_PER_REPOSITORY).limit(1).scalar_subquery()
        connection.execute(pull_requests.delete().where(mine, _columns.number <= first_dropped))
