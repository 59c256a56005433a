"""Open the database and bring its tables up to date."""

import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from bot.model.errors import InputError
from bot.model.home import data_folder

_MIGRATION_LOCK = 0x61737361  # any number that replicas agree on
_SQLITE_WAIT_SECONDS = 30


def database_url() -> sa.URL:
    text = os.environ.get("DATABASE_URL", "").strip()
    if not text:
        return sa.URL.create("sqlite", database=str(data_folder() / "assay.sqlite"))
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            "DATABASE_URL is not a database address, such as postgresql://USER@HOST/NAME."
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InputError("DATABASE_URL must name a PostgreSQL database or an SQLite file.")


@sa.event.listens_for(sa.Engine, "connect")
def _keep_sqlite_commits_short(connection: object, _: object) -> None:
    """SQLite has one writer at a time, and webhooks would queue while each waited for the disk. A crash still
    loses nothing. A power cut can lose the last moments' jobs, which the sweep at the next start finds again."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous=NORMAL")


def open_database(url: sa.URL, *, revision: str = "head") -> sa.Engine:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    on_sqlite = url.drivername == "sqlite"
    waits = {"timeout": _SQLITE_WAIT_SECONDS} if on_sqlite else {"connect_timeout": 10}
    engine = sa.create_engine(
        url,
        connect_args=waits,
        pool_size=2,
        max_overflow=2,
        pool_pre_ping=not on_sqlite,
        hide_parameters=True,
    )
    try:
        if on_sqlite:
            Path(str(url.database)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with engine.begin() as connection:
            if on_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            settings = Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "bot.store:migrations")
            command.upgrade(settings, revision)
    except (sa.exc.DBAPIError, OSError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise InputError(f"Cannot open the database {describe(url)}: {cause}") from None
    except CommandError:
        raise InputError(f"The database {describe(url)} was written by a newer release of Assay.") from None
    return engine


def describe(url: sa.URL) -> str:
    """Without the password, which can also hide in the query."""
    return f"{url.database} on {url.host}" if url.host else str(url.database)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    changed = {
        column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key
    }
    connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changed), rows)
