"""The path of every call: log, latency, faults, credentials, quotas, then its handler."""

import asyncio
import json
import re
import threading
import time
from collections import Counter
from email.utils import formatdate
from urllib.parse import parse_qsl

from aiohttp import web

from tests.standin import graph, rest, smart_http
from tests.standin.accounts import identify
from tests.standin.limits import primary_limit, secondary_limit
from tests.standin.log import Call
from tests.standin.replies import Refusal, Reply
from tests.standin.rest.routing import Request

API_VERSIONS = ("2022-11-28", "2026-03-10")


class Server:
    def __init__(self, hub):
        self._hub = hub
        self._in_flight = Counter()
        self._writing = threading.Lock()

    async def serve(self, incoming):
        hub = self._hub
        prefix, path = _split_prefix(incoming.rel_url.raw_path)
        call = Call(incoming.method, path, dict(incoming.query), incoming.headers.copy())
        hub.log.everything.append(call)
        try:
            content = await incoming.read()
            reply = await self._answer(call, hub.url + prefix, content)
            call.status, call.reply = reply.status, None if call.route == "git" else reply.body
            response = self._response(reply, call)
            # The stand-in's own work is part of the latency, not added to it.
            await asyncio.sleep(call.started + hub.latency - time.monotonic())
            if call.fault in ("reset", "lost-reply") and incoming.transport:
                incoming.transport.abort()
            return response
        except ConnectionError:
            return web.Response(status=400)
        except Exception as error:
            hub.crashes.append(error)
            raise
        finally:
            call.ended = time.monotonic()

    async def _answer(self, call, api, content):
        hub = self._hub
        try:
            if smart_http.PATH.fullmatch(call.path):
                call.route = "git"
            else:
                call.body = _parse(content, call)
            caller = identify(hub, call.headers.get("Authorization"))
        except Refusal as refusal:
            return smart_http.challenge() if call.route == "git" else refusal.reply
        call.installation = caller.installation
        self._in_flight[caller.quota_key] += 1
        try:
            await asyncio.sleep(hub.latency / 4)
            fault = hub.faults.choose(call)
            return await self._with_fault(Request(hub, call, caller, api, content, fault))
        except Refusal as refusal:
            return refusal.reply
        finally:
            self._in_flight[caller.quota_key] -= 1

    async def _with_fault(self, request):
        call, fault = request.call, request.fault
        if fault:
            call.fault = fault.kind
            if fault.kind in ("timeout", "slow"):
                await asyncio.sleep(fault.seconds)
            if fault.kind == "reset":
                return Reply(status=500)
            if refusal := fault.refusal(graphql=call.path == "/graphql"):
                return refusal
        if call.route == "git":
            reply = await asyncio.to_thread(smart_http.serve, request)
        else:
            reply = await self._within_quota(request)
        return Refusal(502, "Server Error").reply if call.fault == "late-error" else reply

    async def _within_quota(self, request):
        hub, call, caller = self._hub, request.call, request.caller
        _check_headers(call.headers)
        is_graphql = call.path == "/graphql" and call.method == "POST"
        call.route, handler = ("/graphql", graph.serve) if is_graphql else rest.find(request)
        if self._in_flight[caller.quota_key] > hub.limits.concurrent_requests:
            raise secondary_limit(hub.limits.minute)
        hub.quotas.admit(caller, call.method, call.route, hub.latency)
        resource = "graphql" if is_graphql else "core"
        budget = hub.quotas.budget(caller, resource)
        if call.route != "/rate_limit":
            if not budget.remaining:
                return primary_limit(is_graphql, budget.reset)
            budget.used += 1
        reply = await asyncio.to_thread(self._handle, handler, request)
        if hub.rate_limit_headers:
            figures = budget.figures() | {"resource": resource}
            reply.headers |= {f"x-ratelimit-{name}": str(value) for name, value in figures.items()}
        return reply

    def _handle(self, handler, request):
        try:
            if request.call.is_write:
                with self._writing:
                    result = handler(request)
            else:
                result = handler(request)
        except Refusal as refusal:
            return refusal.reply
        return result if isinstance(result, Reply) else Reply(result)

    def _response(self, reply, call):
        headers = {"Date": formatdate(self._hub.time(), usegmt=True)} | reply.headers
        body = reply.body
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
            headers["Content-Type"] = "application/json; charset=utf-8"
        if body and call.fault == "broken-json":
            body = body[: len(body) // 2]
        return web.Response(body=body, status=reply.status, headers=headers)


def _split_prefix(path):
    if path == "/api/graphql":
        return "/api/v3", "/graphql"
    if path.startswith("/api/v3/") and path != "/api/v3/graphql":
        return "/api/v3", path.removeprefix("/api/v3")
    return "", path


def _parse(content, call):
    if not content:
        return None
    if re.search(r"/settings/apps/new$", call.path):
        return dict(parse_qsl(content.decode()))
    try:
        return json.loads(content)
    except ValueError:
        raise Refusal(400, "Problems parsing JSON") from None


def _check_headers(headers):
    if not headers.get("User-Agent"):
        raise Refusal(403, "Request forbidden by administrative rules. Please send a User-Agent header.")
    if headers.get("X-GitHub-Api-Version", API_VERSIONS[0]) not in API_VERSIONS:
        raise Refusal(400, "Unsupported 'X-GitHub-Api-Version' header")
