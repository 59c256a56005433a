import json

import pytest

from bot.cli.main import main
from tests.synthetic import github_token


@pytest.fixture
def pull(github, repository, monkeypatch):
    repository.commit("Start", {"README.md": "# Shop\n"})
    repository.branch("feature")
    repository.commit("Add a cart", {"cart.py": f"token = '{github_token()}'\n"})
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token())
    return github.add_repository("acme/shop", repository.path).open_pull("feature")


def test_it_finds_what_a_local_check_finds_and_posts_nothing(github, repository, pull, capfd):
    options = ["--format", "json", "--title", "Add a cart", "--body", github_token(1)]
    assert main(["check", "--pr", f"{pull.html_url}/files?w=1#top", *options]) == 1
    remote = json.loads(capfd.readouterr().out)
    main(["check", "--repo", str(repository.path), *options])
    local = json.loads(capfd.readouterr().out)
    assert len(remote["findings"]) == 2
    assert (remote["findings"], remote["files"]) == (local["findings"], local["files"])
    assert not any(call.is_write for call in github.log.calls)


@pytest.mark.parametrize("field", ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"])
def test_both_readers_find_a_token_in_a_commits_names(repository, pull, capfd, field):
    head = repository.commit("Tidy", **{f"GIT_{field}": github_token(1)})
    pull.push()
    for source in (["--pr", pull.html_url], ["--repo", str(repository.path)]):
        main(["check", "--format", "json", *source])
        output = capfd.readouterr().out
        assert (head, None) in [(each["commit"], each["path"]) for each in json.loads(output)["findings"]]
        assert github_token(1) not in output


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("http://127.0.0.1:1/acme/shop/pull/1", "the only host that gets your token"),
        ("{}/acme/shop/issues/1", "such as"),
        ("http://[", "such as"),
    ],
)
def test_a_wrong_address_makes_no_call(github, pull, capfd, url, complaint):
    assert main(["check", "--pr", url.format(github.url)]) == 2
    assert complaint in capfd.readouterr().err
    assert github.log.calls == []


def test_an_unknown_pull_request(pull, capfd):
    assert main(["check", "--pr", f"{pull.html_url}9"]) == 2
    assert "no such" in capfd.readouterr().err


@pytest.mark.parametrize(("logged_in", "status"), [(True, 1), (False, 2)])
def test_the_gh_login_stands_in_for_the_variable(
    github, pull, monkeypatch, tmp_path, capfd, logged_in, status
):
    gh = tmp_path / "gh"
    gh.write_text(f"#!/bin/sh\necho {github.personal_token()}\nexit {int(not logged_in)}\n")
    gh.chmod(0o755)
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert main(["check", "--pr", pull.html_url]) == status
    assert ("gh auth login" in capfd.readouterr().err) != logged_in
