"""Which replicas are alive."""

import time

import sqlalchemy as sa

from bot.store.database import upsert
from bot.store.tables import replicas


def beat(connection: sa.Connection, executor_id: str, lifetime: float) -> list[str]:
    """Record that this replica lives, and return all that did so within `lifetime` seconds."""
    now = time.time()
    if connection.dialect.name == "postgresql":  # one clock for all replicas
        now = float(connection.scalar(sa.select(sa.extract("epoch", sa.func.now()))) or now)
    upsert(connection, replicas, [{"executor_id": executor_id, "seen_at": now}])
    connection.execute(replicas.delete().where(replicas.c.seen_at < now - lifetime))
    return list(connection.scalars(sa.select(replicas.c.executor_id).order_by(replicas.c.executor_id)))


def retire(connection: sa.Connection, executor_id: str) -> None:
    connection.execute(replicas.delete().where(replicas.c.executor_id == executor_id))
