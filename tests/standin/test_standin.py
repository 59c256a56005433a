"""The stand-in must be as awkward as GitHub, or the tests that rest on it prove nothing."""

import base64
import json

import aiohttp
import jwt
import pytest

from tests.repository import Repository
from tests.standin.log import Call, longest_chain

SHOP = "/repos/acme/shop"


@pytest.fixture
def shop(github, repository):
    repository.commit("Start", {"README.md": "# Shop\n", "run.sh": "true\n", "old.txt": "a\nb\nc\n"})
    repository.branch("feature")
    repository.commit("Add a cart", {"cart.py": "items = []\ntotal = 0\n"})
    return github.add_repository("acme/shop", repository.path, private=True)


@pytest.fixture
async def call(github, shop):
    installation_token = github.installation_token(shop.installation)
    async with aiohttp.ClientSession() as session:

        async def call(method, path, body=None, token=installation_token, **options):
            headers = {"Authorization": f"Bearer {token}"}
            async with session.request(
                method, github.url + path, json=body, headers=headers, **options
            ) as reply:
                content = await reply.read()
                reply.data = json.loads(content) if reply.content_type == "application/json" else content
                return reply

        yield call


async def graphql(call, query, **variables):
    return (await call("POST", "/graphql", {"query": query, "variables": variables})).data


async def compared_files(call):
    reply = await call("GET", f"{SHOP}/compare/main...feature")
    return {file["filename"]: file for file in reply.data["files"]}


async def test_a_token_is_minted_only_for_a_valid_jwt(github, shop, call):
    path = f"/app/installations/{shop.installation.id}/access_tokens"
    minted = await call("POST", path, token=github.app.jwt())
    assert (await call("GET", SHOP, token=minted.data["token"])).status == 200
    too_long = {"iss": str(github.app.id), "iat": 1, "exp": int(github.time()) + 700}
    refused = await call("POST", path, token=jwt.encode(too_long, github.app.private_key, "RS256"))
    assert (refused.status, "'exp'" in refused.data["message"]) == (401, True)
    github.expire_tokens()
    assert (await call("GET", SHOP, token=minted.data["token"])).status == 401


async def test_permissions_and_privacy(github, shop, call):
    assert (await call("GET", SHOP, token=github.personal_token("stranger"))).status == 404
    shop.installation.permissions["checks"] = "read"
    refused = await call("POST", f"{SHOP}/check-runs", {"name": "Assay", "head_sha": shop.resolve("main")})
    assert (refused.status, refused.headers["X-Accepted-GitHub-Permissions"]) == (403, "checks=write")


async def test_unusual_files_look_as_they_do_on_github(repository, call):
    (repository.path / "run.sh").chmod(0o755)
    (repository.path / "README.md").unlink()
    (repository.path / "README.md").symlink_to("cart.py")
    changes = {
        "logo.png": b"\x89PNG\0\0",
        "old.txt": None,
        "new é.txt": "a\nb\nc\n",
        "big.txt": "x" * 110_000,
    }
    repository.commit("Change all kinds", changes)
    files = await compared_files(call)
    assert files["cart.py"]["patch"] == "@@ -0,0 +1,2 @@\n+items = []\n+total = 0"
    assert [name for name, file in files.items() if "patch" in file] == ["README.md", "cart.py"]
    assert (files["big.txt"]["additions"], files["logo.png"]["additions"]) == (1, 0)
    assert (files["run.sh"]["sha"], files["new é.txt"]["previous_filename"]) == (None, "old.txt")


async def test_patches_stop_silently_past_a_megabyte(repository, call):
    repository.commit("Add data", {f"data/{n:02}.txt": f"{n:099}\n" * 900 for n in range(14)})
    compared = list((await compared_files(call)).values())
    assert [("patch" in file, file["additions"]) for file in compared[-4:]] == [
        (True, 900),
        *[(False, 0)] * 3,
    ]
    committed = (await call("GET", f"{SHOP}/commits/feature")).data["files"]
    assert [("patch" in file, file["additions"]) for file in committed[-3:]] == [
        (False, 0),
        *[(False, 900)] * 2,
    ]


async def test_files_stop_at_300_or_are_paged(shop, repository, call):
    repository.commit("Add many", {f"many/{n}.txt": f"{n}\n" for n in range(310)})
    assert len(await compared_files(call)) == 300
    first = await call("GET", f"{SHOP}/commits/feature")
    assert first.links["next"]["url"].path.startswith(f"/repositories/{shop.id}/")
    assert len((await call("GET", first.links["next"]["url"].path_qs)).data["files"]) == 10


async def test_annotations_add_up_and_a_run_stays_completed(shop, call):
    pull = shop.open_pull("feature")
    annotation = {
        "path": "cart.py",
        "start_line": 1,
        "end_line": 1,
        "annotation_level": "notice",
        "message": "Hm",
    }
    output = {"title": "Clean", "summary": "Fine", "annotations": [annotation]}
    run = {"name": "Assay", "head_sha": pull.head, "conclusion": "success", "output": output}
    path = f"{SHOP}/check-runs/{(await call('POST', f'{SHOP}/check-runs', run)).data['id']}"
    await call("PATCH", path, {"status": "in_progress", "output": output})
    assert (pull.check_run.status, len(pull.check_run.annotations)) == ("completed", 2)
    assert (await call("PATCH", path, {"output": {"title": "Long", "summary": "é" * 40_000}})).status == 422


async def test_a_lost_reply_has_still_written(github, shop, call):
    pull = shop.open_pull("feature")
    github.faults.add("POST .*/comments", "lost-reply")
    with pytest.raises(aiohttp.ClientError):
        await call("POST", f"{SHOP}/issues/1/comments", {"body": "Hello"})
    assert [comment.body for comment in pull.app_comments] == ["Hello"]


async def test_a_push_can_lag(shop, repository, call):
    pull = shop.open_pull("feature")
    old, new = pull.head, repository.commit("More", {"more.txt": "more\n"})
    pull.push(lag=1)
    assert [(await call("GET", f"{SHOP}/pulls/1")).data["head"]["sha"] for _ in range(2)] == [old, new]


async def test_the_quota_runs_out(github, call):
    github.limits.requests_an_hour = 1
    replies = [await call("GET", SHOP) for _ in range(2)]
    assert [(each.status, each.headers["x-ratelimit-remaining"]) for each in replies] == [
        (200, "0"),
        (403, "0"),
    ]
    assert "data" in await graphql(call, "{ viewer { login } }")
    assert (await graphql(call, "{ viewer { login } }"))["errors"][0]["type"] == "RATE_LIMITED"


async def test_a_renamed_repository_redirects(shop, call):
    shop.rename("acme/store")
    assert (await call("GET", SHOP, allow_redirects=False)).status == 301
    assert (await call("GET", SHOP)).data["full_name"] == "acme/store"


async def test_graphql_reads_a_pull_request(github, shop, repository, call):
    issue = shop.open_issue("Carts", "- [ ] Add a cart")
    pull = shop.open_pull("feature", body=f"Fixes #{issue.number}")
    pull.comment("Hello", github.app.login)
    pull.review_comment("cart.py", 2, "Why?")
    repository.commit("Explain", {"cart.py": "# A cart.\nitems = []\ntotal = 0\n"})
    pull.push()
    query = """{ viewer { login } repository(owner: "acme", name: "shop") {
        readme: object(expression: "HEAD:README.md") { ... on Blob { text } }
        absent: object(expression: "HEAD:absent") { oid }
        pullRequest(number: 2) {
          comments(first: 9) { nodes { author { login } viewerDidAuthor } }
          closingIssuesReferences(first: 9) { nodes { title } }
          reviewThreads(first: 9) { nodes { line originalLine comments(first: 1) { nodes { diffHunk } } } }
        } } }"""
    data = (await graphql(call, query))["data"]
    assert (data["viewer"]["login"], data["repository"]["readme"]) == ("assay[bot]", {"text": "# Shop\n"})
    assert data["repository"]["absent"] is None
    found = {name: field["nodes"][0] for name, field in data["repository"]["pullRequest"].items()}
    assert found["comments"] == {"author": {"login": "assay"}, "viewerDidAuthor": True}
    assert found["closingIssuesReferences"] == {"title": "Carts"}
    assert (found["reviewThreads"]["line"], found["reviewThreads"]["originalLine"]) == (3, 2)
    assert found["reviewThreads"]["comments"]["nodes"][0]["diffHunk"].endswith("+total = 0")


async def test_graphql_errors_come_with_status_200(github, call):
    query = '{ repository(owner: "acme", name: "shop") { name pullRequests(first: 101) { nodes { id } } } }'
    assert (await graphql(call, query))["errors"][0]["type"] == "EXCESSIVE_PAGINATION"
    github.faults.add("graphql", "partial", field="defaultBranchRef")
    partial = await graphql(
        call, '{ repository(owner: "acme", name: "shop") { name defaultBranchRef { name } } }'
    )
    assert partial["data"]["repository"] == {"name": "shop", "defaultBranchRef": None}
    assert partial["errors"][0]["path"] == ["repository", "defaultBranchRef"]


async def test_search_counts_more_than_it_returns(github, shop, call):
    github.limits.search_results = 2
    for day in (1, 2, 3, 9):
        shop.open_pull("main", counts=(1, 1, 1)).merge(at=f"2025-01-0{day}T12:00:00Z")
    query = """query($terms: String!) { search(type: ISSUE, query: $terms, first: 100) {
        issueCount nodes { ... on PullRequest { number } } } }"""
    found = await graphql(
        call, query, terms="repo:acme/shop is:pr merged:2025-01-01..2025-01-03 sort:created-asc"
    )
    assert found["data"]["search"] == {"issueCount": 3, "nodes": [{"number": 1}, {"number": 2}]}


def test_git_needs_a_token_and_serves_filters_and_bare_shas(github, shop, tmp_path):
    pull, clone = shop.open_pull("feature"), Repository(tmp_path / "clone")
    clone.git("remote", "add", "origin", f"{shop.html_url}.git")
    assert clone.git("ls-remote", check=False, GIT_TERMINAL_PROMPT="0") == ""
    password = base64.b64encode(f"x-access-token:{github.installation_token(shop.installation)}".encode())
    clone.git("config", "http.extraHeader", f"Authorization: Basic {password.decode()}")
    assert f"{pull.head}\trefs/pull/1/head" in clone.git("ls-remote")
    clone.git("fetch", "--filter=blob:none", "--depth=1", "origin", pull.head)
    assert clone.git("rev-list", "--objects", "--missing=print", pull.head).count("?") == 4
    assert clone.git("show", f"{pull.head}:cart.py") == "items = []\ntotal = 0"


def test_rounds_are_the_longest_chain_of_calls():
    spans = [(0, 1), (0, 3), (1.1, 2), (1.2, 2.1), (2.5, 4)]
    assert longest_chain([Call("GET", "/", {}, {}, started, ended) for started, ended in spans]) == 3
