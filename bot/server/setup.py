"""The pages that register the App. They need the token from the console, and are gone once it is set up."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import aiohttp
import jinja2
import msgspec
from aiohttp import web

from bot.github.credentials import AppCredentials, credentials_path, save_credentials
from bot.github.hosts import Hosts
from bot.model.errors import InputError
from bot.model.home import host_loses_its_disk
from bot.server.manifest import convert, load_manifest, public_address, registration_url


class SetupPages:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        hosts: Hosts,
        activate: Callable[[AppCredentials], Awaitable[None]],
    ) -> None:
        self.token = secrets.token_urlsafe(24)
        self._state = secrets.token_urlsafe(24)
        self._session = session
        self._hosts = hosts
        self._activate = activate
        self._manifest = load_manifest()
        self._templates = jinja2.Environment(loader=jinja2.PackageLoader("bot.server"), autoescape=True)
        self._registering = asyncio.Lock()
        self._registered: tuple[AppCredentials, str] | None = None
        self._done = False

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup", self._ask),
            web.post("/setup", self._confirm),
            web.get("/setup/done", self._finish),
        ]

    async def _ask(self, request: web.Request) -> web.Response:
        refusal = self._refusal(request.query, "token", self.token)
        return self._page("ask", token=self.token) if refusal is None else refusal

    async def _confirm(self, request: web.Request) -> web.Response:
        form = {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
        if (refusal := self._refusal(form, "token", self.token)) is not None:
            return refusal
        organisation = form.get("organisation", "").strip().rstrip("/").rpartition("/")[2].removeprefix("@")
        try:
            address = public_address(form.get("address", ""), self._hosts)
            action = registration_url(self._hosts, organisation, self._state)
        except InputError as error:
            return self._page("ask", 400, token=self.token, form=form, problem=str(error))
        # Back to where this browser reached us, which need not be the public address.
        origin = request.headers.get("Origin", "null")
        own_address = address if origin == "null" or address.startswith(origin + "/") else origin
        manifest = self._manifest.for_github(address, f"{own_address}/setup/done", organisation)
        return self._page(
            "confirm",
            action=action,
            address=address,
            organisation=organisation,
            manifest_json=msgspec.json.encode(manifest).decode(),
        )

    async def _finish(self, request: web.Request) -> web.Response:
        async with self._registering:
            if (refusal := self._refusal(request.query, "state", self._state)) is not None:
                return refusal
            try:
                # Kept, since the code works once: if saving fails, a reload can try that again.
                self._registered = self._registered or await convert(
                    self._session, self._hosts, request.query.get("code", "")
                )
                credentials, app_url = self._registered
                save_credentials(credentials)
            except InputError as error:
                return self._page(
                    "ask", 502, token=self.token, problem=f"GitHub did not complete it. {error}"
                )
            except OSError as error:
                problem = (
                    f"Cannot write {credentials_path()}: {error.strerror}. Mend that and reload this page."
                )
                return self._page("layout", 500, problem=problem)
            self._done = True
            await self._activate(credentials)
        return self._page("done", app_url=app_url, app_id=credentials.app_id, path=credentials_path())

    def _refusal(self, given: Mapping[str, str], name: str, expected: str) -> web.Response | None:
        if self._done:
            raise web.HTTPNotFound
        if secrets.compare_digest(given.get(name, "").strip().encode(errors="replace"), expected.encode()):
            return None
        return self._page("locked", 403, problem="That is not this server's token." if name in given else "")

    def _page(self, name: str, status: int = 200, **values: Any) -> web.Response:
        defaults = {"form": {}, "manifest": self._manifest, "loses_disk": host_loses_its_disk()}
        headers = {
            "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
        html = self._templates.get_template(f"{name}.html").render(defaults | values)
        return web.Response(text=html, status=status, content_type="text/html", headers=headers)
