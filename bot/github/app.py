"""Acting as the GitHub App: its signed token, and a client for each installation."""

import asyncio
import time
from email.utils import parsedate_to_datetime

import aiohttp
import jwt
from cachetools import LRUCache, TTLCache
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.github.client import Client
from bot.github.hosts import Hosts
from bot.github.pacing import Patience
from bot.github.reply import Reply
from bot.model.errors import InputError

MAX_INSTALLATIONS = 10_000
# A token lasts an hour. Our own clock decides, since it may differ from GitHub's.
TOKEN_REUSE_SECONDS = 45 * 60
TOKEN_SETTLING_SECONDS = 5  # a new token can be refused until it has reached all of GitHub's servers
SETTLING_REFUSALS = 2
JWT_BACKDATING_SECONDS = 60
JWT_LIFE_SECONDS = 9 * 60
NOTABLE_SKEW_SECONDS = 30


class GitHubApp:
    """`client` is for the `/app` endpoints; `installation(id)` for everything in a repository."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        hosts: Hosts,
        app_id: int | str,
        private_key: str | bytes,
        patience: Patience | None = None,
    ) -> None:
        if not str(app_id).isdecimal():
            raise InputError("The App's id must be the number shown on its settings page.")
        self.id = int(app_id)
        self.client = Client(session, hosts, _AppToken(self.id, private_key), patience)
        self._session = session
        self._tokens: TTLCache[int, str] = TTLCache(MAX_INSTALLATIONS, TOKEN_REUSE_SECONDS)
        self._clients: LRUCache[int, Client] = LRUCache(MAX_INSTALLATIONS)

    def installation(self, installation: int) -> Client:
        if installation not in self._clients:
            credentials = _InstallationToken(self.client, installation, self._tokens)
            self._clients[installation] = Client(
                self._session, self.client.hosts, credentials, self.client.patience
            )
        return self._clients[installation]

    def forget(self, installation: int) -> None:
        """Drop the token of an installation that was removed, suspended or given new permissions."""
        self._tokens.pop(installation, None)


class _AppToken:
    def __init__(self, app_id: int, private_key: str | bytes) -> None:
        self._issuer = str(app_id)
        self._key = _load_key(private_key.encode() if isinstance(private_key, str) else private_key)
        self._clock_skew = 0.0

    async def token(self) -> str:
        issued = int(time.time() + self._clock_skew) - JWT_BACKDATING_SECONDS
        claims = {"iat": issued, "exp": issued + JWT_LIFE_SECONDS, "iss": self._issuer}
        return jwt.encode(claims, self._key, algorithm="RS256")

    def refused(self, token: str, reply: Reply) -> bool:
        """Only a wrong clock can be put right."""
        if "date" not in reply.headers:
            return False
        github_time = parsedate_to_datetime(reply.headers["date"]).timestamp()
        self._clock_skew = github_time - time.time()
        signed = jwt.decode(token, options={"verify_signature": False})["iat"] + JWT_BACKDATING_SECONDS
        return bool(abs(github_time - signed) > NOTABLE_SKEW_SECONDS)


class _InstallationToken:
    def __init__(self, app: Client, installation: int, tokens: TTLCache[int, str]) -> None:
        self._app = app
        self._installation = installation
        self._tokens = tokens
        self._minting = asyncio.Lock()
        self._minted_at = 0.0
        self._refusals = 0

    async def token(self) -> str:
        async with self._minting:
            token = self._tokens.get(self._installation)
            if token is None:
                minted = await self._app.post(
                    "/app/installations/{id}/access_tokens", repeatable=True, id=self._installation
                )
                token = self._tokens[self._installation] = minted["token"]
                self._minted_at = time.monotonic()
                self._refusals = 0
            return str(token)

    def refused(self, token: str, reply: Reply) -> bool:
        if self._tokens.get(self._installation) == token:
            self._refusals += 1
            settling = time.monotonic() - self._minted_at < TOKEN_SETTLING_SECONDS
            if not settling or self._refusals > SETTLING_REFUSALS:
                del self._tokens[self._installation]
        return True


def _load_key(pem: bytes) -> RSAPrivateKey:
    try:
        key = load_pem_private_key(pem, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise InputError("The App's private key is not an RSA key in PEM form, as GitHub issues them.")
    return key
