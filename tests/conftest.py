"""Shared fixtures. No test can reach the real GitHub, the user's credentials or the user's cache."""

import os
import shutil

import pytest

from tests.contract import published
from tests.repository import Repository

DEAD_ADDRESS = "http://127.0.0.1:1"
QUIET_CHROMIUM = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)
SETTINGS = """GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_HOST GITHUB_APP_ID
    GITHUB_PRIVATE_KEY GITHUB_WEBHOOK_SECRET DATABASE_URL ASSAY_DATA_DIR PORT HOST"""


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in SETTINGS.split():
            patch.delenv(name, raising=False)
        patch.setenv("GITHUB_API_URL", DEAD_ADDRESS)
        for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME", "GH_CONFIG_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        yield


@pytest.fixture
def repository(tmp_path):
    """An empty git repository on `main`."""
    return Repository(tmp_path / "repository")


@pytest.fixture
def github(monkeypatch):
    """The stand-in GitHub, with `GITHUB_API_URL` pointing at it. Its traffic is checked afterwards."""
    from tests.standin import StandIn  # late: most tests need no aiohttp

    with StandIn() as standin:
        monkeypatch.setenv("GITHUB_API_URL", standin.url)
        yield standin
    if published.installed:
        from tests.contract.openapi import violations

        assert violations(standin.log.everything) == [], "the traffic departs from GitHub's description"


@pytest.fixture
def postgres_url():
    """An empty PostgreSQL database."""
    if not (server_url := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("needs PostgreSQL: set TEST_DATABASE_URL")
    from tests.postgres import fresh_database

    with fresh_database(server_url) as url:
        yield url


@pytest.fixture
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("There is no Chromium on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test is a test that silently stopped running."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which fails the run when CI=true.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
