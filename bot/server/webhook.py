"""The webhook: verify, record, answer."""

import hmac
import re
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qs

import msgspec
import structlog
from aiohttp import web

from bot.model.job import Job
from bot.model.limits import MB
from bot.server import monitoring
from bot.server.events import InstallationChange, MalformedEvent, interpret

MAX_DELIVERY_BYTES = 25 * MB  # GitHub sends nothing larger

log = structlog.get_logger(__name__)


class Webhook:
    def __init__(
        self, app_id: int, secret: str, accept: Callable[[Job | InstallationChange], Awaitable[None]]
    ) -> None:
        assert secret, "an empty secret would let anyone sign"
        self._app_id = app_id
        self._secret = secret.encode()
        self._accept = accept

    async def handle(self, request: web.Request) -> web.Response:
        with monitoring.delivery_seconds.time():
            status, text = await self._answer(request)
        monitoring.deliveries.labels(status).inc()
        return web.Response(status=status, text=f"{text}\n")

    async def _answer(self, request: web.Request) -> tuple[int, str]:
        signature = request.headers.get("X-Hub-Signature-256", "")
        if not re.fullmatch("sha256=[0-9a-f]{64}", signature):
            return 401, "The delivery has no SHA-256 signature. Set a webhook secret in the App's settings."
        body = await request.read()
        if not hmac.compare_digest(signature[7:], hmac.new(self._secret, body, "sha256").hexdigest()):
            log.warning("wrongly signed delivery")
            return 401, "The signature does not match this server's webhook secret."
        event = request.headers.get("X-GitHub-Event", "")
        delivery = request.headers.get("X-GitHub-Delivery", "")
        if not all(re.fullmatch(r"[\w-]{1,64}", header, re.ASCII) for header in (event, delivery)):
            return 400, "X-GitHub-Event or X-GitHub-Delivery is missing or malformed."
        if request.content_type == "application/x-www-form-urlencoded":
            body = parse_qs(body.decode("latin-1")).get("payload", [""])[0].encode()
        try:
            work = interpret(event, msgspec.json.decode(body), delivery, self._app_id)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return 400, "The payload is not JSON."
        except MalformedEvent as error:
            return 400, str(error)
        if work is None:
            return 200, "Nothing to do."
        await self._accept(work)
        return 202, "Recorded."
