import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.model.errors import InputError
from bot.model.files import FileStat
from bot.model.finding import Finding, Place, ScannedCommit
from bot.model.job import Job
from bot.model.report import Report
from bot.model.suggestion import SuggestionSummary
from bot.store import commits, replicas, results
from bot.store.database import database_url, open_database
from bot.store.store import Store
from bot.store.tables import metadata
from tests.checking import assay

FINDING = Finding(
    "secret", "block", "a-rule", "Found.", "Act.", "f1", "c", "a.py", 1, (Place("file", "c", "a.py", 1),)
)
TOTALS = {"total_PA": 2, "total_PN": 1, "total_NE": 0, "total_CC": 0, "total_ERROR": 0}


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path, monkeypatch):
    on_sqlite = request.param == "sqlite"
    monkeypatch.setenv(
        "DATABASE_URL",
        f"sqlite:///{tmp_path}/new/db" if on_sqlite else request.getfixturevalue("postgres_url"),
    )
    return database_url()


@pytest.fixture
def store(url):
    engine = open_database(url)
    yield Store(engine)
    engine.dispose()


def job(number=1, installation=5, repository_id=9, repository="Acme/Shop"):
    return Job(installation, repository_id, repository, number, "push")


def report(verdict="clean", base="b", **fields):
    return Report(base=base, head="h", verdict=verdict, **fields)


def migrate(url):
    open_database(url).dispose()


def test_replicas_that_start_together_migrate_to_the_declared_tables(url):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(migrate, [url, url]))
    with open_database(url).connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "assay_schema_version"})
        assert compare_metadata(context, metadata) == []


async def test_a_database_of_the_first_format_opens_whole(url):
    stored = (
        '[{"kind":"secret","level":"block","rule":"a-rule","message":"Found.","advice":"Act.","fingerprint":"f1",'
        '"commit":"c","path":"a.py","line":1,"allowed":null,"force_pushed":false,'
        '"places":[{"where":"file","commit":"c","path":"a.py","line":1,"at_head":false}]}]'
    )
    with open_database(url, revision="1").begin() as connection:
        values = f"9, 1, 5, 'acme/shop', 'h', 'blocked', 'PA', '{json.dumps(TOTALS)}', '{stored}', 1800000000"
        connection.exec_driver_sql(f"INSERT INTO assay_pull_requests VALUES ({values})")
    store = Store(open_database(url))
    assert await store.last_findings(job()) == (FINDING,)
    assert (await store.run(results.read_totals, "acme/shop"))[1]["totals"] == TOTALS


async def test_totals_count_each_pull_requests_latest_result(store):
    await store.save_result(job(1, repository="acme/old-name"), report("blocked"))
    await store.save_result(job(2), report("blocked"))
    await store.save_result(job(2), report(suggestions=SuggestionSummary("PA", TOTALS, ())))
    await store.save_result(job(3, repository_id=10, repository="acme/other"), report())
    totals = json.loads(assay("totals", "ACME/shop", "--format", "json").output)
    assert totals["verdicts"] == {"blocked": 1, "incomplete": 0, "attention": 0, "clean": 1}
    assert (totals["classes"]["PA"], totals["totals"]) == (1, TOTALS)
    assert "PA applied            2   67%  " + "█" * 20 + "\n" in assay("totals", "acme/shop").output
    assert "No results" in assay("totals", "acme/unknown").output


async def test_a_failed_run_keeps_what_needs_rotating(store):
    await store.save_result(job(), report("blocked", findings=(FINDING,)))
    await store.save_result(job(), report("incomplete", base=None))
    assert await store.last_findings(job()) == (FINDING,)


async def test_commits_are_cached_by_repository_and_version_within_a_bound(store, monkeypatch):
    old, new = (ScannedCommit(sha, (FileStat("a.py", "added", 1, 0),), b"record") for sha in "ab")
    await store.save_scanned_commits(job(), "v1", [old])
    await store.save_scanned_commits(job(), "v1", [new])
    assert await store.scanned_commits(job(), "v1", ["a", "z"]) == [old]
    assert await store.scanned_commits(job(), "v2", ["a"]) == []
    assert await store.scanned_commits(job(repository_id=10), "v1", ["a"]) == []
    monkeypatch.setattr(commits, "MAX_COMMITS", 1)
    monkeypatch.setattr(results, "MAX_PER_REPOSITORY", 2)
    for number in (1, 2, 3):
        await store.save_result(job(number), report())
    await store.prune()
    assert await store.scanned_commits(job(), "v1", ["a", "b"]) == [new]
    assert list(await store.run(results.read_totals, "acme/shop")) == [2, 3]


async def test_uninstalling_deletes_that_installations_rows_alone(store):
    for item in (job(), job(installation=6, repository_id=10)):
        await store.save_result(item, report())
        await store.save_scanned_commits(item, "v1", [ScannedCommit("a", ())])
    await store.forget(6, [11])
    await store.forget(5)
    assert await store.installations() == {6}


async def test_a_replica_is_alive_until_it_misses_its_beats(store):
    await store.run(replicas.beat, "one", 60)
    assert await store.run(replicas.beat, "two", 60) == ["one", "two"]
    assert await store.run(replicas.beat, "two", 0) == ["two"]


@pytest.mark.parametrize(
    "address", ["postgres://ada:unsaid@127.0.0.1:1/db", "mysql://ada:unsaid@db/x", "unsaid"]
)
def test_a_bad_address_is_refused_without_its_password(monkeypatch, address):
    monkeypatch.setenv("DATABASE_URL", address)
    with pytest.raises(InputError) as raised:
        open_database(database_url())
    assert "unsaid" not in str(raised.value)


def test_a_database_from_a_newer_release_is_left_alone(store, url):
    with store.engine.begin() as connection:
        connection.execute(sa.text("UPDATE assay_schema_version SET version_num = '99'"))
    with pytest.raises(InputError, match="newer release"):
        open_database(url)
