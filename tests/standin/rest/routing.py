"""From a path to its handler, with the repository found and the permission checked."""

import math
import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlencode

from tests.standin.replies import Refusal, Reply, not_found
from tests.standin.rest.shapes import Shapes

REPOSITORY = "/repos/{owner}/{repo}"
PARAMETERS = {"path": ".*", "basehead": ".+", "ref": ".+", "name": ".+"}
ROUTES = []


class Route(NamedTuple):
    method: str
    pattern: re.Pattern
    template: str
    needs: str | None
    handler: object


@dataclass
class Request:
    hub: object
    call: object
    caller: object
    api: str  # the REST base that the caller used
    content: bytes
    fault: object
    repository: object = None
    parameters: dict = field(default_factory=dict)

    @property
    def query(self):
        return self.call.query

    @property
    def body(self):
        return {} if self.call.body is None else self.call.body

    @property
    def shapes(self):
        return Shapes(self.hub, self.api)

    @property
    def wants_raw(self):
        return bool(re.search(r"vnd\.github(\.v3)?\.raw", self.call.headers.get("Accept", "")))

    def page(self, items, default=30, most=100):
        """The items of the page asked for, and the headers that lead to the others."""
        size = min(int(self.query.get("per_page", default)), most)
        number, last = int(self.query.get("page", 1)), max(1, math.ceil(len(items) / size))
        pages = {"prev": number - 1, "first": 1} if number > 1 else {}
        pages |= {"next": number + 1, "last": last} if number < last else {}
        path = self.call.path
        if self.repository:
            path = re.sub(r"^/repos/[^/]+/[^/]+", f"/repositories/{self.repository.id}", path)
        links = [
            f'<{self.api}{path}?{urlencode(self.query | {"page": page})}>; rel="{relation}"'
            for relation, page in pages.items()
        ]
        return items[(number - 1) * size : number * size], {"Link": ", ".join(links)} if links else {}

    def listing(self, items, shape, key=None):
        shown, headers = self.page(items)
        shown = [shape(item) for item in shown]
        return Reply({"total_count": len(items), key: shown} if key else shown, headers=headers)


def route(method, template, needs=None):
    """`template` is GitHub's own, with `~` for the repository. `needs` is a kind of caller, or permissions
    of which any one will do."""
    template = template.replace("~", REPOSITORY)

    def parameter(match):
        numeric = match[1].endswith(("_id", "_number"))
        return f"(?P<{match[1]}>{PARAMETERS.get(match[1], '[0-9]+' if numeric else '[^/]+')})"

    pattern = re.sub(r"\{(\w+)\}", parameter, template.replace(REPOSITORY, "~"))
    pattern = pattern.replace("~", r"(?:/repos/(?P<full_name>[^/]+/[^/]+)|/repositories/(?P<id>\d+))")

    def register(handler):
        ROUTES.append(Route(method, re.compile(pattern), template, needs, handler))
        # A parameter that may hold slashes must not swallow a longer route.
        ROUTES.sort(key=lambda entry: -entry.template.count("/"))
        return handler

    return register


def find(request):
    for method, pattern, template, needs, handler in ROUTES:
        if method == request.call.method and (match := pattern.fullmatch(request.call.path)):
            request.parameters = {name: unquote(value) for name, value in match.groupdict().items() if value}
            return template, partial(_serve, handler, needs)
    raise not_found()


def _serve(handler, needs, request):
    parameters = request.parameters
    full_name, repository_id = parameters.pop("full_name", None), parameters.pop("id", None)
    if needs in ("app", "installation", "user") and request.caller.kind != needs:
        if needs == "app":
            raise Refusal(401, "A JSON web token could not be decoded")
        raise _forbidden(request.caller, None)
    if full_name or repository_id:
        repository = request.repository = _repository(request.hub, full_name, repository_id)
        if needs != "app":
            _authorise(request, needs)
        if full_name and full_name.lower() != repository.full_name.lower():
            return _redirect(request)
    numbers = {name: int(value) for name, value in parameters.items() if name.endswith(("_id", "_number"))}
    return handler(request, **parameters | numbers)


def _repository(hub, full_name, repository_id):
    if full_name:
        repository = hub.find_repository(full_name)
    else:
        repository = next((each for each in hub.repositories if each.id == int(repository_id)), None)
    if repository is None:
        raise not_found()
    return repository


def _authorise(request, needs):
    caller, repository = request.caller, request.repository
    if caller.kind == "app":
        raise Refusal(401, "Bad credentials")
    if not caller.sees(repository):
        raise not_found()
    if not any(caller.may(repository, need) for need in needs.split("; ")):
        raise _forbidden(caller, needs)
    if repository.archived and request.call.method != "GET":
        raise Refusal(403, "Repository was archived so is read-only.")


def _forbidden(caller, needs):
    if caller.kind == "anonymous":
        return Refusal(401, "Requires authentication")
    who = "personal access token" if caller.kind == "user" else "integration"
    headers = {"X-Accepted-GitHub-Permissions": needs} if needs else {}
    return Refusal(403, f"Resource not accessible by {who}", headers=headers)


def _redirect(request):
    path = re.sub(r"^/repos/[^/]+/[^/]+", f"/repositories/{request.repository.id}", request.call.path)
    url = request.api + path + (f"?{urlencode(request.query)}" if request.query else "")
    status = 301 if request.call.method == "GET" else 307
    return Reply({"message": "Moved Permanently", "url": url}, status, {"Location": url})
