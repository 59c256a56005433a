"""The webhook handler, fed every example payload that GitHub has published."""

import json
from collections import defaultdict

import pytest
from aiohttp import web

from bot.model.job import Job
from bot.server.events import InstallationChange
from bot.server.webhook import MAX_DELIVERY_BYTES, Webhook
from tests.contract import published
from tests.standin import App, Delivery

pytestmark = published.needed


@pytest.fixture(scope="module")
def examples():
    return {event["name"]: event["examples"] for event in json.loads(published.WEBHOOKS.read_bytes())}


@pytest.fixture
async def deliver(aiohttp_client):
    app, accepted = App(), []

    async def accept(work):
        accepted.append(work)

    application = web.Application(client_max_size=MAX_DELIVERY_BYTES)
    application.router.add_post("/webhook", Webhook(app.id, app.webhook_secret, accept).handle)
    client = await aiohttp_client(application)

    async def deliver(event, payload, form=False):
        """The status and the work that was accepted, if any."""
        # Many examples come from a repository's webhook. An App's always names the installation.
        delivery = Delivery(event, {"installation": {"id": 7}} | payload, app.webhook_secret, form)
        async with client.post("/webhook", data=delivery.body, headers=delivery.headers) as reply:
            return reply.status, accepted.pop() if accepted else None

    return deliver


@pytest.mark.parametrize("form", [False, True])
async def test_every_example_is_accepted_and_only_the_right_ones_start_work(examples, deliver, form):
    actions = defaultdict(set)
    for event, payloads in examples.items():
        for payload in payloads:
            status, work = await deliver(event, payload, form)
            assert status == (202 if work else 200), (event, payload.get("action"))
            if isinstance(work, Job):
                actions[event].add(payload["action"])
                assert work.repository == payload["repository"]["full_name"]
            elif event.startswith("installation"):
                assert event == "installation_target" or isinstance(work, InstallationChange)
    assert actions == {
        "pull_request": {"opened", "reopened", "synchronize", "ready_for_review", "closed"},
        "pull_request_review": {"submitted"},
        "check_run": {"rerequested"},
        "check_suite": {"rerequested"},
        "merge_group": {"checks_requested"},
    }


async def test_a_job_carries_the_examples_own_numbers(examples, deliver):
    opened = next(payload for payload in examples["pull_request"] if payload["action"] == "opened")
    _, job = await deliver("pull_request", opened)
    pull = opened["pull_request"]
    assert (job.number, job.head, job.base) == (pull["number"], pull["head"]["sha"], pull["base"]["sha"])
    group = examples["merge_group"][0]["merge_group"]
    _, job = await deliver("merge_group", examples["merge_group"][0])
    assert (job.head, job.base, job.merge_group_ref) == (
        group["head_sha"],
        group["base_sha"],
        group["head_ref"],
    )


async def test_a_command_and_a_suggestion_in_githubs_payloads_start_work(examples, deliver):
    payload = examples["issue_comment"][0]
    issue = payload["issue"] | {"state": "open", "pull_request": {"url": payload["issue"]["url"]}}
    command = payload | {"issue": issue, "comment": payload["comment"] | {"body": "/assay recheck"}}
    assert (await deliver("issue_comment", command))[1].number == issue["number"]
    payload = examples["pull_request_review_comment"][0]
    suggestion = payload | {"comment": payload["comment"] | {"body": "```suggestion\r\nx = 1\r\n```"}}
    assert (await deliver("pull_request_review_comment", suggestion))[1].trigger == "review"


def test_the_stand_in_invents_no_part_of_a_payload(examples, github, repository):
    repository.commit("Start", {"cart.py": "items = []\n"})
    shop, events = github.add_repository("acme/shop", repository.path), github.events
    pull = shop.open_pull("main")
    run, remark = shop.add_check_run("Assay", pull.head), pull.review_comment("cart.py", 1, "Why?")
    for delivery in (
        events.pull_request(pull, "synchronize"),
        events.issue_comment(pull.comment("Hello")),
        events.review(pull, remark.review),
        events.review_comment(remark),
        events.review_thread(remark),
        events.check_run(shop, run),
        events.check_suite(shop, run),
        events.merge_group(shop.queue([pull], "main")),
        events.installation(shop.installation),
        events.installation_repositories(shop),
    ):
        assert set(delivery.payload) <= {name for example in examples[delivery.event] for name in example}
