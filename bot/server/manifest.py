"""The App's manifest, and its registration with GitHub."""

import ipaddress
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
import msgspec
import yaml
from yarl import URL

from bot.github.app import GitHubApp
from bot.github.client import Client
from bot.github.credentials import AppCredentials
from bot.github.hosts import Hosts
from bot.model.errors import InputError

_MAX_NAME_LENGTH = 34


class Manifest(msgspec.Struct, frozen=True):
    name: str
    description: str
    public: bool
    default_permissions: dict[str, str]
    default_events: list[str]
    reasons: dict[str, str]

    def for_github(self, address: str, redirect_url: str, organisation: str) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self)
        del fields["reasons"]
        # Names are unique across GitHub, which lets the owner edit this one.
        name = f"{self.name} {organisation or secrets.token_hex(3)}"[:_MAX_NAME_LENGTH]
        hook = {"url": f"{address}/webhook", "active": True}
        return {**fields, "name": name, "url": address, "hook_attributes": hook, "redirect_url": redirect_url}


def load_manifest() -> Manifest:
    """A wheel carries `app.yml` beside this module; a checkout has it at the top."""
    packaged = Path(__file__).with_name("app.yml")
    path = packaged if packaged.exists() else packaged.parents[2] / "app.yml"
    return msgspec.convert(yaml.safe_load(path.read_bytes()), Manifest)


def public_address(typed: str, hosts: Hosts) -> str:
    """The server's address as GitHub will call it, without `/webhook`."""
    text = typed.strip()
    try:
        url = URL(text if "://" in text else f"https://{text}")
    except ValueError:
        url = URL()
    host = url.raw_host or ""
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", host) or url.user or url.query:
        raise InputError("The public address must look like https://assay.example.com.")
    on_own_network = hosts.rest.endswith("/api/v3")  # an Enterprise Server can reach private addresses
    unreachable = host == "localhost" or host.endswith(".localhost")
    with suppress(ValueError):
        ip = ipaddress.ip_address(host)
        unreachable = ip.is_loopback or ip.is_unspecified or not (ip.is_global or on_own_network)
    if unreachable:
        raise InputError(
            "GitHub cannot reach that address. On a laptop, start a tunnel and give its address."
        )
    return str(url.with_fragment(None)).rstrip("/").removesuffix("/webhook")


def registration_url(hosts: Hosts, organisation: str, state: str) -> str:
    if not re.fullmatch(r"([A-Za-z0-9][\w-]{0,38})?", organisation, re.ASCII):
        raise InputError("The organisation must be its name as in its GitHub address, such as acme-corp.")
    owner = f"/organizations/{organisation}" if organisation else ""
    return f"{hosts.web}{owner}/settings/apps/new?state={state}"


async def convert(session: aiohttp.ClientSession, hosts: Hosts, code: str) -> tuple[AppCredentials, str]:
    """Exchange GitHub's one-time code for the new App's credentials and its page."""
    created = await Client(session, hosts, None).post("/app-manifests/{code}/conversions", code=code)
    secret = created["webhook_secret"]
    if not secret:
        secret = secrets.token_hex(32)
        await GitHubApp(session, hosts, created["id"], created["pem"]).client.patch(
            "/app/hook/config", {"secret": secret}
        )
    return AppCredentials(str(created["id"]), created["pem"], secret), created["html_url"]
