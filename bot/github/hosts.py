"""Where GitHub is: github.com, GitHub Enterprise Server, ghe.com, or a server on this machine."""

import os
from typing import Self
from urllib.parse import urlsplit

from msgspec import Struct

from bot.model.errors import InputError

PUBLIC_API_URL = "https://api.github.com"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class Hosts(Struct, frozen=True):
    """Addresses without a trailing slash."""

    rest: str
    graphql: str
    web: str  # git too

    @classmethod
    def from_environment(cls) -> Self:
        return cls.from_api_url(os.environ.get("GITHUB_API_URL", "").strip() or PUBLIC_API_URL)

    @classmethod
    def from_api_url(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            host, _ = parts.hostname or "", parts.port
        except ValueError:
            raise InputError("GITHUB_API_URL is not a web address.") from None
        if parts.username or parts.query or parts.fragment:
            raise InputError("GITHUB_API_URL must not hold a user name, a query or a fragment.")
        local = host in LOOPBACK_NAMES
        if not host or parts.scheme not in (("https", "http") if local else ("https",)):
            raise InputError("GITHUB_API_URL must start with https://, since tokens are sent to it.")

        rest = f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
        if rest.endswith("/api/v3"):
            web = rest.removesuffix("/api/v3")
            return cls(rest, f"{web}/api/graphql", web)
        if local:
            return cls(rest, f"{rest}/graphql", rest)
        if host.startswith("api.") and not parts.path.strip("/"):
            return cls(rest, f"{rest}/graphql", rest.replace("://api.", "://", 1))
        raise InputError(
            "GITHUB_API_URL must be https://api.github.com, https://api.NAME.ghe.com or https://HOST/api/v3."
        )

    @property
    def is_local(self) -> bool:
        return urlsplit(self.rest).hostname in LOOPBACK_NAMES

    @property
    def web_host(self) -> str:
        return urlsplit(self.web).netloc
