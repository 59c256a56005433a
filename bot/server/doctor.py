"""Check the App's set-up, and say how to mend each fault."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple

from bot.github.app import GitHubApp
from bot.github.client import open_session
from bot.github.credentials import AppCredentials, load_credentials
from bot.github.errors import NotFound, Unauthorized
from bot.github.hosts import Hosts
from bot.model.errors import InputError
from bot.model.home import host_loses_its_disk
from bot.server.manifest import Manifest, load_manifest, public_address
from bot.sources.git.command import Git
from bot.store.database import database_url, describe, open_database

OLDEST_GIT = (2, 31)  # the first to take settings from the environment, where the token goes
_IMPLIED_EVENTS = ("check_run", "check_suite")  # GitHub sends these to whoever may write checks
_ACCESS = {"read": 1, "write": 2, "admin": 3}


class Diagnosis(NamedTuple):
    subject: str
    finding: str
    fix: str = ""  # empty when all is well


async def diagnose() -> list[Diagnosis]:
    return [*[diagnosis async for diagnosis in _github()], _git(), _database()]


async def _github() -> AsyncIterator[Diagnosis]:
    fix = "Open the set-up page of `assay serve`, or set GITHUB_APP_ID, GITHUB_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET."
    try:
        credentials = load_credentials()
        if credentials is None:
            raise InputError("The App has no credentials.")
        fix = "Check GITHUB_API_URL, this machine's network, and that the key is the App's .pem file."
        hosts = Hosts.from_environment()
        async with open_session(hosts) as session:
            app = GitHubApp(session, hosts, credentials.app_id, credentials.private_key)
            async for diagnosis in _registration(app, credentials):
                yield diagnosis
    except Unauthorized:
        fix = "Check GITHUB_APP_ID, and generate a new private key in the App's settings."
        yield Diagnosis("key", "GitHub does not accept the key for this App.", fix)
    except InputError as error:
        yield Diagnosis("key", str(error), fix)


async def _registration(app: GitHubApp, credentials: AppCredentials) -> AsyncIterator[Diagnosis]:
    manifest = load_manifest()
    registered = await app.client.get("/app")
    yield Diagnosis("key", f"GitHub knows it as the App {registered['slug']}.")
    fix = "Grant them under Permissions & events in the App's settings."
    yield _permissions("permissions", manifest, registered["permissions"], fix)
    missing = [
        name for name in manifest.default_events if name not in (*registered["events"], *_IMPLIED_EVENTS)
    ]
    if missing:
        yield Diagnosis(
            "events", f"Not subscribed to {', '.join(missing)}.", "Tick them under Permissions & events."
        )
    else:
        yield Diagnosis("events", "All are subscribed to.")
    yield await _webhook(app, credentials)
    installations = [item async for item in app.client.items("/app/installations?per_page=100")]
    for diagnosis in _installations(manifest, installations, registered["html_url"]):
        yield diagnosis


def _permissions(subject: str, manifest: Manifest, granted: dict[str, str], fix: str) -> Diagnosis:
    lacking = [
        f"{name}: {access} ({manifest.reasons[name]})"
        for name, access in manifest.default_permissions.items()
        if _ACCESS.get(granted.get(name, ""), 0) < _ACCESS[access]
    ]
    return (
        Diagnosis(subject, f"Lacks {'; '.join(lacking)}", fix)
        if lacking
        else Diagnosis(subject, "All are granted.")
    )


def _installations(
    manifest: Manifest, installations: list[dict[str, Any]], app_url: str
) -> Iterator[Diagnosis]:
    if not installations:
        yield Diagnosis(
            "installations", "The App is not installed.", f"Install it at {app_url}/installations/new."
        )
        return
    yield Diagnosis("installations", f"Installed on {len(installations)} account(s).")
    for installation in installations:
        subject = f"installation {installation['id']}"
        fix = "Its owner must accept the App's new permissions in the installation's settings."
        if installation.get("suspended_at"):
            yield Diagnosis(
                subject, "It is suspended.", "Its owner can resume it in the installation's settings."
            )
        elif (diagnosis := _permissions(subject, manifest, installation["permissions"], fix)).fix:
            yield diagnosis


async def _webhook(app: GitHubApp, credentials: AppCredentials) -> Diagnosis:
    same_secret = "Give the App's settings and GITHUB_WEBHOOK_SECRET the same secret."
    right_address = (
        "In the App's settings, set the webhook to this server's public address followed by /webhook."
    )
    try:
        config = await app.client.get("/app/hook/config")
    except NotFound:
        return Diagnosis("webhook", "The App's webhook is not active.", right_address)
    url = config.get("url") or ""
    try:
        address = public_address(url, app.client.hosts)
    except InputError as error:
        return Diagnosis("webhook", str(error), right_address)
    if url != f"{address}/webhook":
        return Diagnosis("webhook", f"Deliveries go to {url}.", right_address)
    if not (config.get("secret") and credentials.webhook_secret):
        return Diagnosis("webhook", "No webhook secret is set.", same_secret)
    latest = await app.client.get("/app/hook/deliveries?per_page=1")
    if latest and not 200 <= (status := latest[0]["status_code"]) < 300:
        fix = (
            same_secret
            if status == 401
            else "Check that the server runs, and can be reached at that address."
        )
        return Diagnosis("webhook", f"The latest delivery to {url} failed: {latest[0]['status']}.", fix)
    return Diagnosis(
        "webhook", f"Deliveries go to {url}; {'the latest arrived' if latest else 'none was sent yet'}."
    )


def _git() -> Diagnosis:
    fix = "Install git 2.31 or newer; on Heroku, add the heroku-community/apt buildpack. Huge pull requests need it."
    try:
        git = Git(".")
        version, helpers = git.text("version"), git.text("--list-cmds=main").split()
    except InputError as error:
        return Diagnosis("git", str(error), fix)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        return Diagnosis("git", f"{version} is too old.", fix)
    if "remote-https" not in helpers:
        return Diagnosis(
            "git", "git cannot fetch over HTTPS.", "Set GIT_EXEC_PATH to the folder with git-remote-https."
        )
    return Diagnosis("git", f"{version}.")


def _database() -> Diagnosis:
    try:
        url = database_url()
        open_database(url).dispose()
    except InputError as error:
        return Diagnosis("database", str(error), "Correct DATABASE_URL, or make ASSAY_DATA_DIR writable.")
    if url.drivername == "sqlite" and host_loses_its_disk():
        finding = (
            "SQLite is in use on a host that wipes its disk, so jobs and totals are lost on each restart."
        )
        return Diagnosis("database", finding, "Add a PostgreSQL database and set DATABASE_URL.")
    return Diagnosis("database", f"{describe(url)} is up to date.")
