"""Throw-away PostgreSQL databases."""

import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg


@contextmanager
def fresh_database(server_url):
    """The address of a new database on that server, dropped afterwards."""
    name = f"assay_test_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
