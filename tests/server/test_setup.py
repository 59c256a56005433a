import re
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from benchmarks.deployment.server import Server, wait_until
from bot.github.hosts import Hosts
from bot.model.errors import InputError
from bot.server.manifest import load_manifest, public_address

NO_CREDENTIALS = dict.fromkeys(("GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"), "")
HOSTS = Hosts.from_api_url("http://127.0.0.1:1")


@pytest.fixture
def server(github, tmp_path):
    with Server(github, tmp_path, NO_CREDENTIALS) as server:
        wait_until(lambda: "token=" in server.log, 30, "the set-up token")
        yield server


def status(url, data=None):
    try:
        return urlopen(url, data, timeout=30).status
    except HTTPError as error:
        return error.code


def test_nothing_works_without_the_token(github, server):
    assert status(f"{server.url}/setup") == 403
    assert status(f"{server.url}/setup?token=wrong") == 403
    assert status(f"{server.url}/setup", b"address=assay.example.com") == 403
    assert status(f"{server.url}/setup/done?code=1&state=wrong") == 403
    assert github.events.ping().send(server.webhook_url) == 403
    assert github.log.calls == []


@pytest.mark.parametrize("github_sends_a_secret", [True, False])
def test_the_page_registers_the_app_and_is_then_gone(
    github, server, browser, tmp_path, github_sends_a_secret
):
    if not github_sends_a_secret:
        github.app.webhook_secret = None
    address = f"{server.url}/setup?token={re.search('token=(.*)', server.log)[1]}"
    page = browser.new_page()
    page.goto(address)
    page.get_by_label("Public address").fill("http://localhost:3000")
    page.get_by_label("Owner").fill("acme")
    page.get_by_role("button").click()
    assert "cannot reach" in page.get_by_role("alert").inner_text()
    page.screenshot(path=tmp_path / "ask.png")
    page.get_by_label("Public address").fill("assay.example.com/")
    page.get_by_role("button").click()
    assert "Assay cannot change code" in page.inner_text("table")
    page.screenshot(path=tmp_path / "confirm.png")
    page.get_by_role("button").click()
    page.click("#create")
    assert page.inner_text("h1") == "Assay is running"
    page.screenshot(path=tmp_path / "done.png")

    assert (github.app.owner, github.app.webhook_url) == ("acme", "https://assay.example.com/webhook")
    [stored] = server.files_holding(github.app.webhook_secret)
    assert (stored.name, stored.stat().st_mode & 0o777) == ("credentials.json", 0o600)
    assert github.events.ping().send(server.webhook_url) == 200
    assert status(address) == 404
    server.kill()
    server.start()
    assert github.events.ping().send(server.webhook_url) == 200


def test_a_server_without_a_webhook_secret_does_not_start(github, tmp_path):
    with pytest.raises(RuntimeError, match="GITHUB_WEBHOOK_SECRET is not set"):
        Server(github, tmp_path, {"GITHUB_WEBHOOK_SECRET": ""}).start()


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "localhost",
        "127.0.0.1:3000",
        "http://[::1]",
        "10.0.0.5",
        "ftp://a.test",
        "a b",
        "https://u:p@a.test",
        "http://a:b",
    ],
)
def test_an_address_that_github_cannot_use_is_refused(typed):
    with pytest.raises(InputError):
        public_address(typed, HOSTS)


def test_the_manifest_explains_each_permission_and_cannot_write_code():
    manifest = load_manifest()
    assert manifest.reasons.keys() == manifest.default_permissions.keys()
    assert {name for name, access in manifest.default_permissions.items() if access != "read"} == {
        "checks",
        "pull_requests",
    }
