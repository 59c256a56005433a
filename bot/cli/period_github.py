"""Sign in to GitHub for `assay metrics`, and say why a collection failed."""

import asyncio
import math
import os
import time
from collections.abc import Awaitable, Callable, Sequence

import aiohttp

from bot.cli.period_arguments import parse_repository
from bot.github.client import Client, open_session
from bot.github.errors import RetryLater
from bot.github.hosts import Hosts
from bot.github.user import COMMAND_PATIENCE, UserToken, find_token
from bot.model.errors import InputError
from bot.model.period import CollectionError, History
from bot.model.timestamps import timestamp
from bot.sources.history.checkpoint import checkpoints_folder
from bot.sources.history.github import read_github_histories
from bot.sources.history.reading import Reading

ClientFor = Callable[[str], Awaitable[Client]]


def read_from_github(typed: Sequence[str], reading: Reading) -> list[History]:
    hosts = Hosts.from_environment()
    names = [parse_repository(text, hosts.web_host) for listed in typed for text in listed.split(",") if text]
    if not names:
        raise InputError("Name each repository as OWNER/REPO or by its address.")

    async def read() -> list[History]:
        async with open_session(hosts) as session:
            client_for = _sign_in(session, hosts, names[0])
            return await read_github_histories(names, client_for, reading, checkpoints_folder())

    try:
        return asyncio.run(read())
    except RetryLater as error:
        moment = timestamp(math.ceil(time.time() + error.seconds - 0.5))
        message = f"{error.cause} Run the same command after {moment} to go on from here."
        raise CollectionError("rate_limit", message, retry_after=moment) from None


def _sign_in(session: aiohttp.ClientSession, hosts: Hosts, first_repository: str) -> ClientFor:
    """As the user if there is a token, else as the App."""
    try:
        client = Client(session, hosts, UserToken(find_token(hosts)), COMMAND_PATIENCE)
    except InputError as error:
        if not os.environ.get("GITHUB_TOKEN", "").strip() and (as_app := _sign_in_as_app(session, hosts)):
            return as_app
        raise CollectionError("access_denied", str(error), repository=first_repository) from None

    async def as_user(repository: str) -> Client:
        return client

    return as_user


def _sign_in_as_app(session: aiohttp.ClientSession, hosts: Hosts) -> ClientFor | None:
    from bot.github.app import GitHubApp  # cryptography is slow to import
    from bot.github.credentials import load_credentials

    if (credentials := load_credentials()) is None:
        return None
    app = GitHubApp(session, hosts, credentials.app_id, credentials.private_key, COMMAND_PATIENCE)

    async def as_installation(repository: str) -> Client:
        installation = await app.client.get("/repos/{+repository}/installation", repository=repository)
        return app.installation(installation["id"])

    return as_installation
