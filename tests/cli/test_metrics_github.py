"""`assay metrics OWNER/REPO`, against the stand-in GitHub."""

import json
import os
import time
from datetime import datetime, timedelta

import pytest

from bot.cli import period_github
from bot.cli.main import main
from bot.github.pacing import Patience
from bot.sources.history import remote_commits
from bot.sources.history.checkpoint import checkpoints_folder
from tests import synthetic
from tests.history import (
    JANUARY,
    NEW_YEAR,
    add_awkward_commits,
    add_commits,
    add_merged_pulls,
    commit_on,
    document_numstat,
    git_numstat,
)
from tests.repository import Repository

AGENT = "Claude <noreply@anthropic.com>"
LATER = NEW_YEAR + timedelta(days=40)


@pytest.fixture(autouse=True)
def _signed_in(github, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(period_github, "COMMAND_PATIENCE", Patience(attempts=2, first_pause=0))


@pytest.fixture
def shop(github, repository):
    return github.add_repository("acme/shop", repository.path)


@pytest.fixture
def collect(capsys):
    def collect(*arguments, status=0):
        actual = main(["metrics", *(arguments or ["acme/shop"]), *JANUARY, "--format", "json"])
        out, err = capsys.readouterr()
        assert actual == status, err
        return json.loads(out)

    return collect


def merged(shop, *landed, at="2025-01-10T12:00:00Z", created_at="2025-01-09T12:00:00Z", **details):
    pull = shop.open_pull("main", counts=(10, 2, 3), created_at=created_at, **details)
    pull.merge(*landed, at=at)
    return pull


def by_name(document, field):
    return {person["name"]: person[field] for person in document["contributors"]}


def numbers(document):
    return sorted(pr["number"] for pr in document["prs"])


def queries(github, name):
    return [call for call in github.log.api_calls if name in call.graphql]


def test_a_pull_request_with_its_reviews(github, repository, shop, collect):
    github.add_user("ada", "ada@example.com")
    sha = commit_on(repository, "2025-01-12", {"cart.py": "a\n"})
    times = {"created_at": "2025-01-10T09:00:00Z", "at": "2025-01-12T14:30:00Z"}
    pull = merged(shop, sha, title="Add a cart", author="ada", labels=["feature"], **times)
    for reviewer, state in [
        *[("ada", "COMMENTED")] * 60,
        ("bo", "CHANGES_REQUESTED"),
        ("bo", "APPROVED"),
        ("cy", "PENDING"),
        ("reviewer[bot]", "COMMENTED"),
        (None, "APPROVED"),
    ]:
        pull.review(reviewer, state)
    document = collect()
    assert document["prs"] == [
        {
            "number": 1,
            "repository": "acme/shop",
            "title": "Add a cart",
            "author": "ada",
            "automated": False,
            "created_at": "2025-01-10T09:00:00Z",
            "merged_at": "2025-01-12T14:30:00Z",
            "cycle_time_days": 2.23,
            "additions": 10,
            "deletions": 2,
            "files_changed": 3,
            "labels": ["feature"],
            "reviews": 1,
            "reviewers": ["bo"],
        }
    ]
    assert by_name(document, "reviews_given") == {"ada": 0, "bo": 1}
    assert by_name(document, "commits") == {"ada": 1, "bo": 0}
    assert by_name(document, "avg_pr_cycle_time_days") == {"ada": 2.23, "bo": None}
    assert "message" not in document["summary"]


def test_only_those_merged_on_the_periods_days(repository, shop, collect):
    commit_on(repository, "2024-01-01")
    for at in (
        "2024-12-31T23:59:59Z",
        "2025-01-01T00:00:00Z",
        "2025-01-31T23:59:59Z",
        "2025-02-01T00:00:00Z",
    ):
        merged(shop, at=at, created_at="2024-12-01").comment("Touched much later")
    shop.open_pull("main", created_at="2025-01-05").close(at="2025-01-06")
    assert numbers(collect()) == [2, 3]


def test_line_counts_equal_gits_over_several_fetches(repository, shop, collect, monkeypatch):
    monkeypatch.setattr(remote_commits, "COMMITS_A_FETCH", 2)
    add_awkward_commits(repository)
    assert document_numstat(collect()) == git_numstat(repository.path)


def test_a_squashed_commit_counts_once(repository, shop, collect):
    commit_on(repository, "2024-12-01", {"old.py": "a\n"})
    repository.branch("feature")
    commit_on(repository, "2025-01-02", {"cart.py": "a\n"})
    commit_on(repository, "2025-01-03", {"cart.py": "a\nb\n"})
    pull = shop.open_pull("feature", created_at="2025-01-03")
    repository.switch("main")
    pull.merge(commit_on(repository, "2025-01-04", {"cart.py": "a\nb\n"}), at="2025-01-04")
    summary = collect()["summary"]
    assert (summary["total_prs_merged"], summary["total_commits"], summary["total_additions"]) == (1, 1, 2)


def test_one_person_with_several_addresses(github, repository, shop, collect):
    github.add_user("ada", "ada@example.com", "a@work.example")
    commit_on(repository, "2025-01-02", {".mailmap": "<ada@example.com> <me@laptop.example>\n"})
    for author in ("A. E. <a@work.example>", "me <me@laptop.example>", "x <7+ada@users.noreply.github.com>"):
        commit_on(repository, "2025-01-03", by=author)
    commit_on(repository, "2025-01-04", by="No Account <bo@example.com>")
    merged(shop, author="ada")
    assert by_name(collect(), "commits") == {"ada": 4, "No Account": 1}


def test_an_agents_commit_goes_to_whoever_opened_the_pull_request(repository, shop, collect):
    helped, alone, orphaned, _pushed = (commit_on(repository, f"2025-01-0{day}", by=AGENT) for day in "2345")
    merged(shop, helped, author="ada")
    merged(shop, alone, author="dependabot[bot]")
    merged(shop, orphaned, author=None)
    merged(shop, helped, alone, author="releaser", at="2025-02-20")
    document = collect()
    assert [(commit["author"], commit["automated"]) for commit in document["commits"]] == [
        ("ada", True),
        *[(None, True)] * 3,
    ]
    assert [(pr["author"], pr["automated"]) for pr in document["prs"]] == [
        ("ada", False),
        (None, True),
        (None, False),
    ]
    assert by_name(document, "commits") == {"ada": 1}
    assert document["summary"]["unattributed"]["prs_merged"] == 2


@pytest.mark.parametrize("merged_since", [0, 700])
def test_200_pull_requests_and_500_commits_take_few_calls(github, repository, shop, collect, merged_since):
    add_merged_pulls(shop, 200, landed=add_commits(repository, 500, bot_share=0.5))
    add_merged_pulls(shop, merged_since, start=LATER)
    summary = collect()["summary"]
    assert (summary["total_prs_merged"], summary["total_commits"]) == (200, 500)
    assert len(github.log.api_calls) <= 20


@pytest.mark.parametrize("merged_since", [0, 150])
def test_complete_past_a_thousand(github, repository, shop, collect, merged_since):
    commit_on(repository, "2024-01-01")
    add_merged_pulls(shop, 1050)
    add_merged_pulls(shop, merged_since, start=LATER)
    assert numbers(collect()) == list(range(1, 1051))
    assert bool(queries(github, "MetricsSearch")) == bool(merged_since)


def test_a_search_that_falls_short_is_made_up_for(github, repository, shop, collect):
    commit_on(repository, "2024-01-01")
    add_merged_pulls(shop, 60)
    add_merged_pulls(shop, 150, start=LATER)
    github.limits.search_results = 40
    assert numbers(collect()) == list(range(1, 61))


def test_one_that_is_touched_during_the_walk_is_not_lost(github, repository, shop, collect):
    commit_on(repository, "2024-01-01")
    oldest = add_merged_pulls(shop, 120)[0]
    github.faults.before("MetricsList", lambda: oldest.comment("Thanks"), skip=1)
    assert numbers(collect()) == list(range(1, 121))


def test_pages_shrink_when_github_times_out(github, repository, shop, collect):
    commit_on(repository, "2024-01-01")
    add_merged_pulls(shop, 30)
    github.faults.add("MetricsList", 502, times=2)
    assert len(collect()["prs"]) == 30
    assert queries(github, "MetricsList")[-1].body["variables"]["size"] == 20


def test_several_repositories_each_with_its_settings(github, repository, shop, collect, tmp_path, capsys):
    blog, shared = Repository(tmp_path / "blog"), Repository(tmp_path / "shared")
    commit_on(repository, "2025-01-02", {"checks/a.py": "a\n"})
    settings = "types: {'checks/**': test}".encode("utf-16")
    commit_on(blog, "2025-01-03", {"checks/a.py": "a\nb\n", ".github/assay.yml": settings})
    commit_on(shared, "2024-01-01", {".github/assay.yml": "types: {'checks/**': database}"})
    github.add_repository("acme/.github", shared.path)
    github.add_repository("acme/old-blog", blog.path).rename("acme/blog")
    merged(shop)
    document = collect("ACME/Shop", f"{github.url}/acme/blog/pulls", "acme/old-blog")
    assert document["metadata"]["repositories"] == ["acme/shop", "acme/blog"]
    assert [document["file_changes_by_type"][name]["additions"] for name in ("database", "test")] == [1, 2]
    assert document["summary"]["total_files_changed"] == 3

    assert main(["metrics", "acme/shop", "acme/blog", *JANUARY]) == 0
    tables = capsys.readouterr().out.splitlines()
    assert "acme/shop     1        1      1        0" in tables
    assert tables[-1] == "shop#1 Update the project  mona    2025-01-10  1.0 days"


def test_an_empty_repository(shop, collect):
    document = collect()
    assert document["prs"] == document["commits"] == []
    assert document["summary"]["total_prs_merged"] == 0
    assert document["summary"]["message"] == "No merged PRs found in the specified period"


def test_one_unreadable_repository_fails_the_whole(github, repository, shop, collect, tmp_path):
    commit_on(repository, "2025-01-02")
    github.add_repository("acme/vault", repository.path, private=True)
    (earlier := tmp_path / "earlier.json").write_text("{}")
    document = collect("acme/shop", "acme/vault", "--output", str(earlier), status=2)
    assert (document["error"], document["repository"]) == ("access_denied", "acme/vault")
    assert earlier.read_text() == "{}"


@pytest.mark.parametrize("token", ["expired", ""])
def test_no_usable_token(shop, collect, monkeypatch, token):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    assert collect(status=2)["error"] == "access_denied"


@pytest.mark.parametrize("permission", ["contents", "pull_requests"])
def test_a_missing_permission_is_no_empty_period(github, repository, collect, monkeypatch, permission):
    commit_on(repository, "2025-01-02")
    shop = github.add_repository("acme/shop", repository.path, private=True)
    shop.installation.permissions.pop(permission)
    monkeypatch.setenv("GITHUB_TOKEN", github.installation_token(shop.installation))
    assert collect(status=2)["error"] == "access_denied"


def test_a_failed_fetch_is_no_empty_period(github, repository, shop, collect):
    commit_on(repository, "2025-01-02")
    github.faults.add("info/refs", 500, times=None)
    assert collect(status=2)["error"] == "unavailable"


def test_with_the_login_of_gh(github, repository, collect, monkeypatch, tmp_path):
    commit_on(repository, "2025-01-02")
    github.add_repository("mona/shop", repository.path, private=True)
    (tmp_path / "gh").write_text(f"#!/bin/sh\necho {github.personal_token('mona')}\n")
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("GITHUB_TOKEN")
    assert collect("mona/shop")["summary"]["total_commits"] == 1


def test_as_the_app(github, repository, collect, monkeypatch):
    commit_on(repository, "2025-01-02", {"a.py": "a\n"})
    github.add_repository("acme/shop", repository.path, private=True)
    github.add_repository("other/shop", repository.path, private=True, installed=False)
    monkeypatch.delenv("GITHUB_TOKEN")
    for name, value in github.environment().items():
        monkeypatch.setenv(name, value)
    assert collect()["summary"]["total_additions"] == 1
    assert collect("other/shop", status=2)["error"] == "access_denied"


def test_a_short_rate_limit_is_waited_out(github, repository, shop, collect):
    merged(shop, commit_on(repository, "2025-01-02"))
    fault = github.faults.add("MetricsList", "secondary-limit", seconds=1)
    assert numbers(collect()) == [1]
    assert fault.hits == 1


def test_after_a_long_rate_limit_the_next_run_goes_on(github, repository, shop, collect):
    commit_on(repository, "2024-01-01")
    add_merged_pulls(shop, 300)
    github.faults.add("MetricsList", "rate-limit", skip=5, seconds=1800)
    error = collect(status=2)
    assert error["error"] == "rate_limit"
    assert datetime.fromisoformat(error["retry_after"]).timestamp() == pytest.approx(
        time.time() + 1800, abs=30
    )

    merged(shop).comment("Merged between the runs")
    github.log.clear()
    assert numbers(collect()) == list(range(1, 302))
    assert len(queries(github, "MetricsList")) <= 3  # the end of the list, and its front for what has changed
    assert not list(checkpoints_folder().iterdir())


def test_what_is_over_a_day_old_is_fetched_again(github, repository, shop, collect):
    commit_on(repository, "2025-01-02")
    github.faults.add("MetricsAccounts", "rate-limit", seconds=1800)
    collect(status=2)
    for path in checkpoints_folder().glob("*/*"):
        os.utime(path, (0, time.time() - 25 * 3600))
    github.log.clear()
    assert collect()["summary"]["total_commits"] == 1
    assert github.log.matching("info/refs")


def test_commits_are_kept_without_secrets_and_not_fetched_again(github, repository, shop, collect):
    token = synthetic.github_token()
    commit_on(repository, "2025-01-02", {"a.py": "a\n"}, f"Use {token}")
    merged(shop, title=f"Use {token}", labels=[token])
    github.faults.add("MetricsAccounts", "rate-limit", seconds=1800)
    collect(status=2)
    kept = b"".join(path.read_bytes() for path in checkpoints_folder().glob("*/*"))
    assert b"a.py" in kept
    assert token[4:].encode() not in kept

    github.log.clear()
    document = collect()
    assert document["summary"]["total_additions"] == 1
    assert token[4:] not in json.dumps(document)
    assert not github.log.matching("info/refs")
