import hmac
import json
from urllib.parse import urlencode

import pytest
from aiohttp import web

from bot.server.events import InstallationChange
from bot.server.webhook import MAX_DELIVERY_BYTES, Webhook

SECRET = "shared with GitHub"
HEAD, BASE = "a" * 40, "b" * 40
QUEUE_BRANCH = f"gh-readonly-queue/main/pr-7-{BASE}"
ENVELOPE = {"installation": {"id": 5}, "repository": {"id": 9, "full_name": "acme/shop"}}
PULL = {**ENVELOPE, "pull_request": {"number": 7, "head": {"sha": HEAD}, "base": {"sha": BASE}}}
OPENED = {**PULL, "action": "opened"}
COMMENTED = {**ENVELOPE, "action": "created", "issue": {"number": 7, "pull_request": {}}}


@pytest.fixture
def accepted():
    return []


@pytest.fixture
async def deliver(aiohttp_client, accepted):
    async def accept(work):
        accepted.append(work)

    application = web.Application(client_max_size=MAX_DELIVERY_BYTES)
    application.router.add_post("/", Webhook(42, SECRET, accept).handle)
    client = await aiohttp_client(application)

    async def deliver(event, payload, changed_headers=()):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        headers = {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": "d-1",
            "X-Hub-Signature-256": "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest(),
            **dict(changed_headers),
        }
        return (await client.post("/", data=body, headers={k: v for k, v in headers.items() if v})).status

    return deliver


@pytest.mark.parametrize("signature", [None, "sha256=" + "0" * 64, "sha256=é", "sha1=" + "0" * 40])
async def test_a_delivery_that_is_not_rightly_signed_is_refused(deliver, accepted, signature):
    assert await deliver("pull_request", OPENED, {"X-Hub-Signature-256": signature}) == 401
    assert accepted == []


@pytest.mark.parametrize(
    ("event", "payload"),
    [
        (None, OPENED),
        ("pull_request", b"{"),
        ("pull_request", b"\xff"),
        ("pull_request", b"[" * 100_000),
        ("pull_request", []),
        ("pull_request", {**ENVELOPE, "action": "opened"}),
        ("pull_request", {**OPENED, "installation": None}),
        ("pull_request", {**OPENED, "repository": {"id": 9, "full_name": "a/b/../c"}}),
        ("pull_request", {**OPENED, "pull_request": {"number": "seven"}}),
    ],
    ids=range(9),
)
async def test_a_malformed_delivery_is_refused(deliver, accepted, event, payload):
    assert await deliver(event, payload) == 400
    assert accepted == []


async def test_form_encoding_and_large_payloads_are_taken(deliver, accepted):
    form = urlencode({"payload": json.dumps({**OPENED, "padding": "é" * 500_000})}).encode()
    assert await deliver("pull_request", form, {"Content-Type": "application/x-www-form-urlencoded"}) == 202
    assert [(job.number, job.head, job.base, job.delivery) for job in accepted] == [(7, HEAD, BASE, "d-1")]


def rerun(external_id, branch=None):
    run = {
        "head_sha": HEAD,
        "external_id": external_id,
        "check_suite": {"head_sha": HEAD, "head_branch": branch},
    }
    return {**ENVELOPE, "action": "rerequested", "check_run": run}


@pytest.mark.parametrize(
    ("event", "payload", "expected"),
    [
        ("ping", {"zen": "Keep it simple."}, None),
        ("pull_request", {**PULL, "action": "synchronize"}, (7, "push")),
        ("pull_request", {**PULL, "action": "labeled"}, None),
        ("pull_request", {**PULL, "action": "edited", "changes": {"base": {}}}, (7, "edit")),
        ("pull_request", {**PULL, "action": "edited", "changes": {}}, None),
        ("check_run", rerun("7:digest"), (7, "rerun")),
        ("check_run", rerun("queue:digest", QUEUE_BRANCH), (None, "merge_group")),
        ("check_run", {**rerun("7:digest"), "action": "completed"}, None),
        ("issue_comment", {**COMMENTED, "comment": {"body": "/Assay recheck"}}, (7, "comment")),
        (
            "issue_comment",
            {**COMMENTED, "comment": {"body": "x"}, "changes": {"body": {"from": "/assay allow"}}},
            (7, "comment"),
        ),
        (
            "issue_comment",
            {**COMMENTED, "comment": {"body": "/assay", "performed_via_github_app": {"id": 42}}},
            None,
        ),
        ("issue_comment", {**COMMENTED, "comment": {"body": "Thanks!"}}, None),
        ("issue_comment", {**COMMENTED, "comment": {"body": "/assay recheck"}, "issue": {"number": 7}}, None),
        ("pull_request_review_comment", {**PULL, "comment": {"body": "```suggestion\n```"}}, (7, "review")),
        ("pull_request_review", {**PULL, "action": "submitted", "review": {"body": None}}, (7, "review")),
    ],
)
async def test_each_event_asks_for_the_right_job(deliver, accepted, event, payload, expected):
    assert await deliver(event, payload) == (202 if expected else 200)
    assert [(job.number, job.trigger) for job in accepted] == ([expected] if expected else [])


async def test_installation_events_are_passed_on(deliver, accepted):
    await deliver("installation", {"action": "deleted", "installation": {"id": 5}})
    await deliver("installation_repositories", {"action": "added", "installation": {"id": 5}})
    assert accepted == [InstallationChange(5, True, []), InstallationChange(5, False, [], True)]
