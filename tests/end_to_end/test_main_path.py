"""From a signed delivery to the check run and comment, through one real server process."""

import random

import pytest

from benchmarks.deployment import generated
from benchmarks.deployment.reviewing import review
from benchmarks.deployment.shop import open_shop
from benchmarks.replay_history import differences
from tests import synthetic
from tests.contract import published
from tests.contract.openapi import violations


@pytest.fixture(scope="module")
def shop():
    with open_shop() as shop:
        yield shop
    assert not published.installed or violations(shop.github.log.everything) == []


def test_ten_files_in_three_commits_take_eight_calls_in_three_rounds(shop):
    shop.github.latency = 0.4  # so that a busy machine cannot make parallel calls look sequential
    try:
        outcome = review(shop.server, shop.propose(generated.usual_change("budget")))
    finally:
        shop.github.latency = 0
    assert outcome.check_run["conclusion"] == "success"
    assert outcome.calls <= 8
    assert outcome.rounds <= 3


def test_a_token_added_and_then_removed_blocks_and_is_kept_nowhere(shop):
    token = synthetic.github_token("passing")
    pull = shop.propose(generated.with_passing_secret(generated.usual_change("passing"), token))
    outcome = review(shop.server, pull)
    assert outcome.check_run["conclusion"] == "failure"
    assert pull.commits[0][:7] in outcome.comment
    assert token[4:] not in str([call.body for call in shop.github.log.calls])
    assert shop.server.files_holding(token[4:]) == []
    assert {path.name for path in shop.server.files_holding("acme/shop")} > {"log"}  # the search does work
    assert list(differences(shop.repository.path, pull, outcome)) == []


def test_a_push_edits_the_one_comment_and_a_repeated_event_leaves_it_alone(shop):
    pull = shop.propose(generated.usual_change("pushed"))
    review(shop.server, pull)
    leak = ("Add a client", {"shop/client.py": f'TOKEN = "{synthetic.github_token("pushed")}"\n'})
    pull.push(generated.import_commits(shop.repository, pull.head_ref, pull.head, [leak]))
    delivery = shop.github.events.pull_request(pull, "synchronize")
    for _ in range(2):
        outcome = review(shop.server, pull, delivery)
    [comment] = pull.app_comments
    assert (len(comment.edits), pull.head[:7] in comment.body) == (1, True)
    annotations = outcome.check_run["output"]["annotations"]
    [annotation] = [each for each in annotations if each["annotation_level"] == "failure"]
    assert (annotation["path"], annotation["start_line"]) == ("shop/client.py", 1)


@pytest.mark.parametrize(("files", "commits"), [(350, 3), (60, 60)])
def test_past_the_apis_caps_a_secret_is_found_in_few_calls(shop, files, commits):
    token = synthetic.github_token(files)
    change = generated.large_change(files, files, commits, functions=2)
    pull = shop.propose(generated.with_passing_secret(change, token))
    outcome = review(shop.server, pull)
    assert outcome.check_run["conclusion"] == "failure"
    assert outcome.calls <= 15
    assert shop.server.files_holding(token) == []
    assert list(differences(shop.repository.path, pull, outcome)) == []


def test_a_file_without_a_patch_keeps_gits_line_counts(shop):
    reordered = "".join(reversed(generated.module("order").splitlines(keepends=True)))
    pull = shop.propose([("Reorder", {"shop/order.py": f"{reordered}TOTAL = 0\n"})])
    shop.hosted.withheld_patches.add("shop/order.py")
    try:
        assert list(differences(shop.repository.path, pull, review(shop.server, pull))) == []
    finally:
        shop.hosted.withheld_patches.clear()


def test_commits_that_merge_each_other_are_in_gits_order(shop):
    git, chance = shop.repository.git, random.Random(1)
    commits = [git("rev-parse", "main")]
    for number in range(30):
        parents = dict.fromkeys(chance.choices(commits[-5:], k=chance.randint(1, 2)))
        options = [option for parent in parents for option in ("-p", parent)]
        commits.append(git("commit-tree", "main^{tree}", "-m", f"Step {number}", *options))
    pull = shop.hosted.open_pull(commits[-1])
    assert list(differences(shop.repository.path, pull, review(shop.server, pull))) == []
