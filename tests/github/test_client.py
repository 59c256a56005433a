"""The client as the App uses it, against the stand-in."""

import asyncio
import time

import pytest
from aiohttp import web

from bot.github import app as app_module
from bot.github.app import GitHubApp
from bot.github.client import Client, open_session
from bot.github.errors import Forbidden, NotFound, RateLimited, Rejected, Unauthorized, Unavailable
from bot.github.hosts import Hosts
from bot.github.pacing import Patience
from bot.github.repository import Repository
from bot.github.user import UserToken
from bot.model.errors import InputError

BINARY = bytes(range(256)) * 100
QUERY = "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { url } }"


@pytest.fixture
def shop(github, repository):
    repository.commit("Start", {"data.bin": BINARY})
    shop = github.add_repository("acme/shop", repository.path, private=True)
    shop.open_pull("main")
    return shop


@pytest.fixture
async def app(github):
    hosts = Hosts.from_api_url(github.enterprise_url)
    async with open_session(hosts) as session:
        yield GitHubApp(
            session, hosts, github.app.id, github.app.private_key, Patience(first_pause=0, timeout=1)
        )


@pytest.fixture
def remote(app, shop):
    return Repository(app.installation(shop.installation.id), "acme/shop")


async def test_one_token_serves_calls_made_at_once(github, remote):
    await asyncio.gather(*(remote.get("/pulls/1") for _ in range(15)), remote.query(QUERY))
    assert len(github.log.matching("access_tokens")) == 1


@pytest.mark.parametrize("settling_seconds", [0, 5])
async def test_an_expired_token_is_replaced(github, remote, monkeypatch, settling_seconds):
    monkeypatch.setattr(app_module, "TOKEN_SETTLING_SECONDS", settling_seconds)
    await remote.get("/pulls/1")
    github.expire_tokens()
    await asyncio.gather(*(remote.get("/pulls/1") for _ in range(5)))
    assert len(github.log.matching("access_tokens")) == 2


async def test_a_new_token_is_given_time_to_spread(github, remote):
    github.faults.add("GET .*/pulls", 401)
    await remote.get("/pulls/1")
    assert len(github.log.matching("access_tokens")) == 1


@pytest.mark.parametrize("skew", [-900, 900])
async def test_a_wrong_clock_is_corrected(github, remote, skew):
    github.clock_skew = skew
    assert (await remote.get("/pulls/1"))["number"] == 1


async def test_a_wrong_app_id_is_not_retried(github, app):
    github.app.id += 1
    with pytest.raises(Unauthorized):
        await app.client.get("/app")
    assert len(github.log.calls) == 1


def test_a_bad_key_is_named_but_not_quoted():
    with pytest.raises(InputError, match=r"^The App's private key is not"):
        GitHubApp(None, None, 1, "not a key")


@pytest.mark.parametrize("fault", [500, 502, 520, "reset", "broken-json", "timeout"])
async def test_passing_faults_are_retried(github, remote, fault):
    github.faults.add("GET .*/pulls", fault, times=2, seconds=0.01)
    github.faults.add("POST /graphql", fault, times=2, seconds=0.01)
    assert (await remote.get("/pulls/1"))["number"] == 1
    assert await remote.query(QUERY)


async def test_a_silent_server_is_given_up_on(github, remote):
    github.faults.add("GET .*/pulls", "slow", seconds=20)
    assert (await asyncio.wait_for(remote.get("/pulls/1"), 10))["number"] == 1


async def test_retries_end(github, remote):
    github.faults.add("GET .*/pulls", 502, times=None)
    with pytest.raises(Unavailable):
        await remote.get("/pulls/1")
    assert len(github.log.api_calls) == Patience().attempts


async def test_a_write_that_may_have_worked_is_not_repeated(github, shop, remote):
    github.faults.add("POST .*/comments", "lost-reply")
    with pytest.raises(Unavailable):
        await remote.post("/issues/1/comments", {"body": "Hello"})
    assert len(shop.pulls[1].comments) == 1


@pytest.mark.parametrize(("status", "error"), [(403, Forbidden), (404, NotFound), (422, Rejected)])
async def test_errors_are_typed_and_hold_no_values(github, remote, status, error):
    github.faults.add("GET .*/commits/", status, times=None)
    with pytest.raises(error) as raised:
        await remote.get("/commits/{ref}", ref="private-words")
    assert "private-words" not in str(raised.value)
    assert len(github.log.api_calls) == 1


async def test_a_short_rate_limit_is_waited_out(github, remote):
    github.faults.add("GET .*/pulls", 429, seconds=1)
    started = time.monotonic()
    await remote.get("/pulls/1")
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize(
    ("fault", "seconds", "wait"),
    [("rate-limit", 600, 600), ("secondary-limit", 90, 90), ("secondary-limit", None, 60)],
)
async def test_a_long_rate_limit_stops_only_its_installation(
    github, repository, app, remote, fault, seconds, wait
):
    other = github.add_repository("other/shop", repository.path)
    github.faults.add("POST /graphql", fault, seconds=seconds)
    for _ in range(2):
        with pytest.raises(RateLimited) as limit:
            await remote.query(QUERY)
        assert limit.value.seconds == pytest.approx(wait, abs=5)
    assert len(github.log.api_calls) == 1
    assert await Repository(app.installation(other.installation.id), "other/shop").query(QUERY)


async def test_partial_data_is_kept_with_its_errors(remote):
    answer = await remote.query_partial(QUERY.replace("{ url }", "{ url pullRequest(number: 9) { title } }"))
    assert answer.data["repository"]["url"]
    assert isinstance(answer.failure(), NotFound)


async def test_pages_and_writes_follow_a_renamed_repository(shop, remote):
    shop.rename("acme/store")
    for number in range(3):
        await remote.post("/issues/1/comments", {"body": str(number)})
    assert [each["body"] async for each in remote.items("/issues/1/comments?per_page=2")] == ["0", "1", "2"]


async def test_a_download_is_exact_and_capped(repository, remote):
    sha = repository.git("rev-parse", "HEAD:data.bin")
    whole = await remote.download("/git/blobs/{sha}", len(BINARY), sha=sha)
    opening = await remote.download("/git/blobs/{sha}", 10, sha=sha)
    assert (whole.body, whole.cut, opening.body, opening.cut) == (BINARY, False, BINARY[:10], True)


async def test_a_name_cannot_climb_the_path(github, remote):
    with pytest.raises(Rejected):
        await remote.delete("/issues/1/labels/{label}", label="..")
    assert github.log.calls == []


async def test_a_redirect_does_not_take_the_token_to_another_host(github, aiohttp_server):
    async def redirect(_):
        raise web.HTTPFound(f"{github.url}/app")

    application = web.Application()
    application.router.add_get("/app", redirect)
    hosts = Hosts.from_api_url(str((await aiohttp_server(application)).make_url("")))
    async with open_session(hosts) as session:
        with pytest.raises(Rejected, match="another host"):
            await Client(session, hosts, UserToken("token")).get("/app")
    assert github.log.calls == []
