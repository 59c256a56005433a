"""Acting as the person at the command line."""

import os
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.github.client import Client, open_session
from bot.github.hosts import Hosts
from bot.github.pacing import Patience
from bot.github.reply import Reply
from bot.model.errors import InputError

# A command has no queue to go back to, so it sits out a secondary rate limit.
COMMAND_PATIENCE = Patience(longest_wait=125)


class UserToken:
    def __init__(self, token: str) -> None:
        self._token = token

    async def token(self) -> str:
        return self._token

    def refused(self, token: str, reply: Reply) -> bool:
        return False


@asynccontextmanager
async def user_client(hosts: Hosts | None = None) -> AsyncIterator[Client]:
    hosts = hosts or Hosts.from_environment()
    credentials = UserToken(find_token(hosts))
    async with open_session(hosts) as session:
        yield Client(session, hosts, credentials, COMMAND_PATIENCE)


def find_token(hosts: Hosts) -> str:
    token = os.environ.get("GITHUB_TOKEN", "").strip() or _gh_login(hosts)
    if not token:
        raise InputError("Reading from GitHub needs a token: set GITHUB_TOKEN, or run `gh auth login`.")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError("GITHUB_TOKEN holds characters that no token has.")
    return token


def _gh_login(hosts: Hosts) -> str:
    gh = shutil.which("gh")
    if gh is None:
        return ""
    command = [gh, "auth", "token", "--hostname", hosts.web_host]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    return result.stdout.strip() if result.returncode == 0 else ""
