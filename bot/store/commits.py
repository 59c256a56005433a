"""The cache of scanned commits. Losing any of it only costs calls."""

import time
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import sqlalchemy as sa

from bot.model.finding import ScannedCommit
from bot.model.job import Job
from bot.store.database import upsert
from bot.store.tables import scanned_commits

MAX_AGE_SECONDS = 30 * 86_400
MAX_COMMITS = 200_000

_columns = scanned_commits.c


def load_commits(
    connection: sa.Connection, job: Job, version: str, shas: Sequence[str]
) -> list[ScannedCommit]:
    query = sa.select(_columns.record).where(
        _columns.repository_id == job.repository_id, _columns.version == version, _columns.sha.in_(shas)
    )
    commits = []
    for record in connection.scalars(query):
        with suppress(msgspec.DecodeError):
            commits.append(msgspec.msgpack.decode(record, type=ScannedCommit))
    return commits


def save_commits(connection: sa.Connection, job: Job, version: str, commits: Sequence[ScannedCommit]) -> None:
    shared = {"repository_id": job.repository_id, "version": version, "installation": job.installation}
    rows = [
        {**shared, "sha": commit.sha, "record": msgspec.msgpack.encode(commit), "saved_at": time.time()}
        for commit in sorted(commits, key=lambda commit: commit.sha)  # one order, so writers cannot deadlock
    ]
    upsert(connection, scanned_commits, rows)


def prune_commits(connection: sa.Connection) -> None:
    newest_first = sa.select(_columns.saved_at).order_by(_columns.saved_at.desc())
    surplus_until = connection.scalar(newest_first.offset(MAX_COMMITS).limit(1)) or 0
    limit = max(surplus_until, time.time() - MAX_AGE_SECONDS)
    connection.execute(scanned_commits.delete().where(_columns.saved_at <= limit))
