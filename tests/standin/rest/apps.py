"""The App: its registration from a manifest, its installations and their tokens."""

import html
import json
import secrets
import uuid
from urllib.parse import urlencode, urlsplit

from tests.standin.accounts import LEVELS
from tests.standin.replies import Refusal, Reply, not_found
from tests.standin.rest.routing import route
from tests.standin.values import next_id, now, timestamp

HTML = {"Content-Type": "text/html; charset=utf-8"}


@route("GET", "/app", "app")
def get_app(request):
    return request.shapes.app()


@route("GET", "/app/hook/config", "app")
def get_hook(request):
    app = request.hub.app
    hook = {"url": app.webhook_url, "content_type": app.webhook_content_type, "insecure_ssl": "0"}
    return hook | ({"secret": "********"} if app.webhook_secret else {})


@route("PATCH", "/app/hook/config", "app")
def update_hook(request):
    for name in ("url", "content_type", "secret"):
        if name in request.body:
            setattr(request.hub.app, f"webhook_{name}", request.body[name])
    return get_hook(request)


@route("GET", "/app/hook/deliveries", "app")
def list_deliveries(request):
    def delivery(status):
        return {
            **dict.fromkeys(["action", "installation_id", "repository_id"]),
            "id": next_id(),
            "guid": str(uuid.uuid4()),
            "event": "ping",
            "delivered_at": now(),
            "duration": 0.1,
            "redelivery": False,
            "status": "OK" if 200 <= status < 300 else f"Invalid HTTP Response: {status}",
            "status_code": status,
        }

    return request.listing(request.hub.delivery_statuses[::-1], delivery)


@route("GET", "/app/installations", "app")
def list_installations(request):
    return request.listing(request.hub.installations, request.shapes.installation)


def _installation(request, installation_id):
    for installation in request.hub.installations:
        if installation.id == installation_id:
            return installation
    raise not_found()


@route("GET", "/app/installations/{installation_id}", "app")
def get_installation(request, installation_id):
    return request.shapes.installation(_installation(request, installation_id))


@route("GET", "~/installation", "app")
def get_installation_of_repository(request):
    if request.repository.installation is None:
        raise not_found()
    return request.shapes.installation(request.repository.installation)


@route("POST", "/app/installations/{installation_id}/access_tokens", "app")
def mint_token(request, installation_id):
    hub, body, installation = request.hub, request.body, _installation(request, installation_id)
    if installation.suspended:
        raise Refusal(403, "This installation has been suspended")
    permissions = body.get("permissions", {})
    if any(LEVELS[level] > LEVELS[installation.permissions.get(name)] for name, level in permissions.items()):
        raise Refusal(422, "The permissions requested are not granted to this installation.")
    reachable = {each.name: each.id for each in hub.repositories if each.installation is installation}
    wanted = {*body.get("repository_ids", []), *map(reachable.get, body.get("repositories", []))}
    if wanted - set(reachable.values()):
        raise Refusal(422, "There is at least one repository that does not exist or is not accessible.")
    token = hub.installation_token(installation, permissions, wanted or None)
    caller = hub.tokens[token]
    return Reply(
        {"token": token, "expires_at": timestamp(caller.expires), "permissions": caller.permissions}, 201
    )


@route("GET", "/installation/repositories", "installation")
def list_repositories(request):
    repositories = list(filter(request.caller.installed_on, request.hub.repositories))
    return request.listing(repositories, request.shapes.repository, "repositories")


@route("GET", "/rate_limit")
def get_rate_limit(request):
    names = ("core", "search", "graphql")
    resources = {name: request.hub.quotas.budget(request.caller, name).figures() for name in names}
    return {"resources": resources, "rate": resources["core"]}


@route("POST", "/settings/apps/new")
@route("POST", "/organizations/{org}/settings/apps/new")
def show_manifest(request, org=None):
    """The page on which the owner confirms. Its one link leads back with the code."""
    try:
        manifest = json.loads(request.body["manifest"])
        hook_host = urlsplit(manifest["hook_attributes"]["url"]).hostname
        back, _ = manifest["redirect_url"], manifest["url"]
    except (KeyError, ValueError) as error:
        return Reply(
            f"Invalid GitHub App configuration: {html.escape(repr(error))}".encode(), 422, dict(HTML)
        )
    if hook_host in (None, "localhost", "127.0.0.1", "::1"):
        return Reply(b"Hook url is not reachable over the public Internet", 422, dict(HTML))
    code = secrets.token_hex(20)
    request.hub.manifests[code] = manifest | {"owner": org or "mona"}
    state = {"state": request.query["state"]} if "state" in request.query else {}
    link = html.escape(f"{back}{'&' if '?' in back else '?'}{urlencode({'code': code} | state)}")
    page = (
        f'<!doctype html><title>Create GitHub App</title><a id="create" href="{link}">Create GitHub App</a>'
    )
    return Reply(page.encode(), headers=dict(HTML))


@route("POST", "/app-manifests/{code}/conversions")
def convert_manifest(request, code):
    app, manifest = request.hub.app, request.hub.manifests.pop(code, None)
    if manifest is None:
        raise not_found()
    app.name, app.owner = manifest.get("name", app.name), manifest["owner"]
    app.webhook_url = manifest["hook_attributes"]["url"]
    app.permissions = {"metadata": "read"} | manifest.get("default_permissions", {})
    app.events = manifest.get("default_events", [])
    credentials = {
        "pem": app.private_key,
        "webhook_secret": app.webhook_secret,
        "client_secret": secrets.token_hex(20),
    }
    return Reply(request.shapes.app() | credentials, 201)


@route("GET", "/apps/{slug}/installations/new")
def show_installation_page(request, slug):
    return Reply(f"<!doctype html><h1>Install {html.escape(slug)}</h1>".encode(), headers=dict(HTML))
