"""The web server: its routes, its start and its end."""

import asyncio
import gc
import signal

import aiohttp
import sqlalchemy as sa
import structlog
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.github.app import GitHubApp
from bot.github.client import open_session
from bot.github.credentials import AppCredentials, load_credentials
from bot.github.hosts import Hosts
from bot.model.errors import InputError
from bot.server.service import Service
from bot.server.setup import SetupPages
from bot.server.webhook import MAX_DELIVERY_BYTES, Webhook
from bot.store.database import database_url, open_database
from bot.store.store import Store

log = structlog.get_logger(__name__)


class Server:
    """Serves the set-up pages until it has credentials, and the webhook from then on."""

    def __init__(self, session: aiohttp.ClientSession, hosts: Hosts, store: Store) -> None:
        self._session = session
        self._hosts = hosts
        self._store = store
        self._service: Service | None = None
        self._webhook: Webhook | None = None
        self.application = web.Application(client_max_size=MAX_DELIVERY_BYTES)
        self.application.add_routes(
            [
                web.get("/", self._home),
                web.post("/webhook", self._deliver),
                web.get("/healthz", self._health),
                web.get("/metrics", self._metrics),
            ]
        )

    async def activate(self, credentials: AppCredentials) -> None:
        if not credentials.webhook_secret:
            raise InputError("GITHUB_WEBHOOK_SECRET is not set, so no delivery could be verified.")
        app = GitHubApp(self._session, self._hosts, credentials.app_id, credentials.private_key)
        self._service = Service(app, self._store)
        await self._service.start()
        self._webhook = Webhook(app.id, credentials.webhook_secret, self._service.accept)
        gc.freeze()  # or each full collection walks every library's objects while webhooks wait

    async def stop(self) -> None:
        if self._service:
            await self._service.stop()

    async def _home(self, request: web.Request) -> web.Response:
        if self._webhook is None:
            raise web.HTTPFound("setup")
        return web.Response(text="Assay is running.\n")

    async def _deliver(self, request: web.Request) -> web.Response:
        if self._webhook is None:
            return web.Response(
                status=403, text="Assay is not set up, so it has no secret to verify this with.\n"
            )
        return await self._webhook.handle(request)

    async def _health(self, request: web.Request) -> web.Response:
        try:
            await self._store.run(lambda connection: connection.scalar(sa.select(1)))
        except sa.exc.SQLAlchemyError:
            return web.json_response({"status": "no database"}, status=503)
        return web.json_response({"status": "ok" if self._webhook else "awaiting set-up"})

    async def _metrics(self, request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def serve(host: str, port: int) -> None:
    """Run until SIGTERM or SIGINT."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    hosts = Hosts.from_environment()
    credentials = load_credentials()
    async with open_session(hosts) as session:
        server = Server(session, hosts, Store(open_database(database_url())))
        setup = None if credentials else SetupPages(session, hosts, server.activate)
        server.application.add_routes(setup.routes() if setup else ())
        # No access log: the set-up token and GitHub's one-time code travel in addresses.
        runner = web.AppRunner(server.application, access_log=None, shutdown_timeout=5)
        try:
            if credentials:
                await server.activate(credentials)
            port = await _listen(runner, host, port)
            log.info("listening", host=host, port=port)
            if setup:
                print(
                    f"\nAssay is not set up yet. Open\n\n    http://localhost:{port}/setup?token={setup.token}\n",
                    flush=True,
                )
            await stopping.wait()
        finally:
            await runner.cleanup()
            await server.stop()
    log.info("stopped")


async def _listen(runner: web.AppRunner, host: str, port: int) -> int:
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from None
    return int(runner.addresses[0][1])
