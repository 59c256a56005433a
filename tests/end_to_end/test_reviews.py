"""Suggestions, routing, shared heads and totals together, through one real server process."""

import json

import pytest

from benchmarks.deployment.reviewing import review
from benchmarks.deployment.server import Server, wait_until
from tests import synthetic
from tests.checking import assay

PATIENCE = 90
SETTINGS = """
levels: {open-suggestion: warn}
routing:
  - {when: {verdict: attention}, labels: Waiting, reviewers: maintainer}
  - {when: {verdict: clean}, labels: Ready}
"""
CART = "items = []\ntotal = 0\ntax = 0\nfee = 0\n"
SUGGESTED = {2: "total = sum(items)", 3: "tax = total * RATE", 4: "fee = shipping(items)"}


@pytest.fixture
def server(github, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "server/data"))
    with Server(github, tmp_path / "server") as server:
        wait_until(lambda: github.log.calls and github.log.idle_seconds > 0.2, PATIENCE, "the first sweep")
        yield server


@pytest.fixture
def pull(github, repository, server):
    repository.commit("Start", {"shop/cart.py": "items = []\n", ".github/assay.yml": SETTINGS})
    shop = github.add_repository("acme/shop", repository.path)
    shop.collaborators["maintainer"] = "write"
    repository.branch("feature")
    repository.commit("Add a total to the cart", {"shop/cart.py": CART})
    pull = shop.open_pull("feature", title="Add a total to the cart")
    review(server, pull)
    return pull


def test_a_burst_of_suggestions_causes_one_update_and_shows_in_the_totals(github, repository, server, pull):
    [comment] = pull.app_comments
    assert pull.labels == ["Ready"]
    for line, text in SUGGESTED.items():
        suggestion = pull.review_comment("shop/cart.py", line, f"```suggestion\n{text}\n```")
        assert github.events.review_comment(suggestion).send(server.webhook_url) == 202
    wait_until(lambda: pull.requested_reviewers and github.log.idle_seconds > 2.5, PATIENCE, "the update")
    assert "0 of 3 suggestions applied" in comment.body
    assert f"[no. 3 (`shop/cart.py`)]({pull.html_url}#discussion_r{suggestion.id})" in comment.body
    assert (len(comment.edits), pull.labels, pull.check_run.conclusion) == (1, ["Waiting"], "neutral")

    applied = "\n".join(["items = []", *SUGGESTED.values(), ""])
    pull.push(repository.commit("Apply the suggestions", {"shop/cart.py": applied}))
    review(server, pull, github.events.pull_request(pull, "synchronize"))
    assert "3 of 3 suggestions applied" in comment.body
    assert (pull.labels, len(pull.review_requests)) == (["Ready"], 1)
    totals = json.loads(assay("totals", "acme/shop", "--format", "json").output)
    assert (totals["verdicts"]["clean"], totals["classes"]["PA"], totals["totals"]["total_PA"]) == (1, 1, 3)


def test_a_blocked_pull_request_that_moves_on_frees_the_head_it_shared(github, repository, server, pull):
    blocked = pull.repository.open_pull("feature", title=f"Use {synthetic.github_token()}")
    github.events.pull_request(blocked).send(server.webhook_url)
    wait_until(lambda: blocked.app_comments and github.log.idle_seconds > 2.5, PATIENCE, "the block")
    assert pull.check_run.conclusion == "failure"
    blocked.push(repository.commit("Add a rate", {"shop/cart.py": f"{CART}RATE = 0.2\n"}))
    github.events.pull_request(blocked, "synchronize").send(server.webhook_url)
    wait_until(lambda: pull.check_run.conclusion == "success", PATIENCE, "the other one to be freed")
    assert blocked.check_run.conclusion == "failure"
    assert '"warning"' not in server.log
