"""The `github` fixture holds every test's traffic against the description. This adds a call to each route."""

import json
from urllib.request import Request, urlopen

import pytest

from tests.contract import openapi, published
from tests.standin.log import Call
from tests.standin.rest.routing import ROUTES

pytestmark = published.needed

ANNOTATION = {
    "path": "cart.py",
    "start_line": 1,
    "end_line": 1,
    "annotation_level": "notice",
    "message": "Hm",
}
OUTPUT = {"title": "Clean", "summary": "Fine", "annotations": [ANNOTATION]}


def test_every_route_of_the_stand_in_answers_as_described(github, repository):
    repository.commit("Start", {"README.md": "# Shop\n", "old.txt": "old\n"})
    repository.branch("feature")
    repository.commit("Add a cart", {"cart.py": "items = []\n", "old.txt": None, "new.txt": "old\n"})
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{repository.head},vendor")
    repository.git("commit", "--message=Add a submodule")
    shop = github.add_repository("acme/shop", repository.path)
    shop.collaborators["hubot"] = "write"
    shop.installation.permissions["members"] = "read"
    shop.teams.add("core")
    pull = shop.open_pull("feature", labels=["bug"])
    pull.review_comment("cart.py", 1, "Why?").reply("Because.")
    run = shop.add_check_run("Assay", pull.head)
    github.delivery_statuses.append(202)
    github.manifests["code"] = {"owner": "acme", "hook_attributes": {"url": "https://assay.example/webhook"}}
    values = {
        **dict.fromkeys(["ref", "commit_sha", "tree_sha"], pull.head),
        **dict.fromkeys(["pull_number", "issue_number"], pull.number),
        "owner": "acme",
        "repo": "shop",
        "basehead": "main...feature",
        "file_sha": repository.git("rev-parse", "HEAD:cart.py"),
        "path": "README.md",
        "username": "hubot",
        "name": "bug",
        "code": "code",
        "comment_id": pull.comment("Hello").id,
        "check_run_id": run.id,
        "check_suite_id": run.suite_id,
        "installation_id": shop.installation.id,
    }
    bodies = {
        "check-runs": {"name": "Assay", "head_sha": pull.head, "conclusion": "success", "output": OUTPUT},
        "check-runs/{check_run_id}": {"output": OUTPUT},
        "comments": {"body": "Hello"},
        "comments/{comment_id}": {"body": "Hello again"},
        "reactions": {"content": "+1"},
        "{repo}/labels": {"name": "new"},
        "{issue_number}/labels": {"labels": ["docs"]},
        "requested_reviewers": {"reviewers": ["hubot"], "team_reviewers": ["core"]},
        "hook/config": {"content_type": "json"},
    }
    token = github.installation_token(shop.installation)
    routes = [route for route in ROUTES if not openapi.WEB_PAGE.fullmatch(route.template)]
    for route in sorted(routes, key=lambda route: ["POST", "PATCH", "GET", "DELETE"].index(route.method)):
        body = next((body for end, body in bodies.items() if route.template.endswith(end)), {})
        request = Request(
            github.enterprise_url + route.template.format_map(values),
            json.dumps(body).encode() if route.method in ("POST", "PATCH") else None,
            {"Authorization": f"Bearer {github.app.jwt() if route.needs == 'app' else token}"},
            method=route.method,
        )
        urlopen(request).close()
    assert {call.route for call in github.log.calls} == {route.template for route in routes}
    assert openapi.violations(github.log.calls) == []


@pytest.mark.parametrize(
    ("query", "body", "reply", "complaint"),
    [
        ({"colour": "red"}, {}, None, "unknown parameter colour"),
        ({}, {"conclusion": "fine"}, None, "request at"),
        ({}, {"output": OUTPUT | {"sumary": "Fine"}}, None, "unknown field sumary"),
        ({}, {}, {"id": 1}, "is a required property"),
    ],
)
def test_a_departure_is_noticed(query, body, reply, complaint):
    body = {"name": "Assay", "head_sha": "0" * 40} | body
    route = "/repos/{owner}/{repo}/check-runs"
    call = Call(
        "POST", "/repos/acme/shop/check-runs", query, {}, route=route, body=body, status=201, reply=reply
    )
    [violation] = openapi.violations([call])
    assert complaint in violation
