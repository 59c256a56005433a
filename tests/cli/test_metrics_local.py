"""`assay metrics --repo`."""

import json
import os
import pty
import subprocess
import sys

import pytest

from bot.cli.main import main
from tests import synthetic
from tests.history import JANUARY, add_awkward_commits, add_commits, commit_on, document_numstat, git_numstat

DEPENDABOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"


@pytest.fixture
def run(repository, capsys):
    def run(*arguments, path=repository.path):
        status = main(["metrics", "--repo", str(path), *JANUARY, *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def collect(run):
    def collect(*arguments, **options):
        status, out, err = run("--format", "json", *arguments, **options)
        assert status == 0, err
        return json.loads(out)

    return collect


def messages(document):
    return [commit["message"] for commit in document["commits"]]


def commits_by_name(document):
    return {person["name"]: person["commits"] for person in document["contributors"]}


def test_totals_by_type_contributor_and_summary(repository, collect):
    commit_on(
        repository, "2025-01-02", {"src/api/cart.py": "a\nb\n", "tests/test_cart.py": "t\n"}, "feat: cart"
    )
    sha = commit_on(
        repository, "2025-01-03", {"src/api/cart.py": "a\nc\nd\n"}, "fix: sum", "Bo <bo@example.com>"
    )
    document = collect()
    assert document["commits"][1] == {
        "sha": sha,
        "repository": "repository",
        "author": "Bo",
        "automated": False,
        "date": "2025-01-03T12:00:00Z",
        "message": "fix: sum",
        "additions": 2,
        "deletions": 1,
        "files": [{"path": "src/api/cart.py", "additions": 2, "deletions": 1, "type": "api", "status": "M"}],
    }
    assert document["file_changes_by_type"]["api"] == {"files": 1, "additions": 4, "deletions": 1}
    assert document["file_changes_by_type"]["build-config"] == {"files": 0, "additions": 0, "deletions": 0}
    assert [(one["name"], one["additions"], one["files_changed"]) for one in document["contributors"]] == [
        ("Ada Example", 3, 2),
        ("Bo", 2, 1),
    ]
    totals = (
        "total_commits",
        "total_additions",
        "total_deletions",
        "total_files_changed",
        "unique_contributors",
    )
    assert [document["summary"][name] for name in totals] == [2, 5, 1, 2, 2]


def test_counts_equal_gits_whatever_the_settings_say(repository, collect):
    add_awkward_commits(repository)
    expected = git_numstat(repository.path)
    hostile = {"diff.renames": "false", "log.showRoot": "false", "i18n.logOutputEncoding": "utf-16"}
    for setting in (hostile | {"diff.ignoreSubmodules": "all", "diff.relative": "true"}).items():
        repository.git("config", *setting)
    document = collect(path=repository.path / "new")
    assert document_numstat(document) == expected
    assert len(expected) == 6
    assert [(file["path"], file["status"]) for file in document["commits"][1]["files"]] == [
        ("new/name.py", "R")
    ]


def test_many_commits_keep_their_order(repository, run):
    shas = add_commits(repository, 260)
    out = run("--format", "json")[1]
    document = json.loads(out)
    assert out == json.dumps(document, indent=2) + "\n"  # though it is written in pieces
    assert [commit["sha"] for commit in document["commits"]] == shas
    assert document_numstat(document) == git_numstat(repository.path)


def test_both_days_are_included_in_utc(repository, collect, monkeypatch):
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    for moment, message in {
        "2025-01-01T00:59:59+01:00": "early",
        "2025-01-01T00:00:00Z": "first",
        "2025-02-01T08:59:59+09:00": "last",
        "2025-02-01T00:00:00Z": "late",
    }.items():
        commit_on(repository, moment, message=message)
    assert messages(collect()) == ["first", "last"]


def test_commits_behind_wrong_dates_are_found(repository, collect):
    commit_on(repository, "2025-01-05", message="behind")
    for _ in range(7):
        commit_on(repository, "2001-01-01")
    commit_on(repository, "2025-01-04", message="ahead")
    assert messages(collect()) == ["ahead", "behind"]


def test_the_default_branch_is_read_unless_another_is_named(repository, collect):
    commit_on(repository, "2025-01-02", message="landed")
    repository.branch("draft")
    commit_on(repository, "2025-01-03", message="draft")
    assert messages(collect()) == ["landed"]
    assert messages(collect("--branch", "draft")) == ["landed", "draft"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_mailmap_holds_in_a_bare_clone_too(repository, collect, tmp_path, encoding):
    mailmap = "Ada Example <ada@example.com> <al@old.example>\r\n".encode(encoding)
    commit_on(repository, "2025-01-02", by="al <al@old.example>")
    commit_on(repository, "2025-01-03", {".mailmap": mailmap})
    repository.git("clone", "--quiet", "--bare", ".", str(tmp_path / "bare.git"))
    assert (
        commits_by_name(collect())
        == commits_by_name(collect(path=tmp_path / "bare.git"))
        == {"Ada Example": 2}
    )


def test_a_mailmap_need_not_be_committed(repository, collect):
    commit_on(repository, "2025-01-02", {"src/a.py": "a\n", ".mailmap": "Old <ada@example.com>\n"})
    (repository.path / ".mailmap").write_text("New <ada@example.com>\n")
    assert commits_by_name(collect(path=repository.path / "src")) == {"New": 1}


def test_bots_are_counted_apart_and_trailers_count_for_nothing(repository, run):
    commit_on(repository, "2025-01-02", {"a.py": "1\n2\n"}, by=DEPENDABOT)
    commit_on(repository, "2025-01-02", {"b.py": "1\n"}, by="Claude <noreply@anthropic.com>")
    commit_on(repository, "2025-01-02", by="Deploy <deploy@shop.example>")
    commit_on(repository, "2025-01-03", by="Claude Example <claude@shop.example>")
    commit_on(repository, "2025-01-04", message="Work\n\nWhy.\n\nCo-Authored-By: Cy <cy@example.com>")
    _, out, err = run("--format", "json", "--bot", "Deploy@shop.example")
    document = json.loads(out)
    assert commits_by_name(document) == {"Ada Example": 1, "Claude Example": 1}
    assert document["summary"]["unattributed"] == {
        "prs_merged": 0,
        "commits": 3,
        "additions": 3,
        "deletions": 0,
    }
    assert document["summary"]["total_commits"] == 5
    assert messages(document)[-1] == "Work\n\nWhy."
    assert "dependabot[bot] (1)" in err


@pytest.mark.parametrize("output_format", ["text", "json", "html"])
def test_secrets_are_masked(repository, run, output_format):
    token = synthetic.github_token()
    commit_on(repository, "2025-01-02", {f"{token}.txt": "x\n"}, f"Use {token}", f"{token} <a@example.com>")
    repository.git("remote", "add", "origin", f"https://me:{token}@example.com/acme/shop.git")
    status, out, err = run("--format", output_format)
    assert status == 0
    assert "acme/shop" in out
    assert token[4:] not in out + err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_override_types(repository, collect, encoding):
    settings = "types:\r\n  'checks/**': test\r\n".encode(encoding)
    commit_on(repository, "2025-01-02", {".github/assay.yml": settings, "checks/cart.py": "a\n"})
    assert collect()["file_changes_by_type"]["test"]["additions"] == 1


def test_an_empty_period_is_no_error(repository, collect):
    assert collect()["summary"]["total_commits"] == 0  # no commit at all
    commit_on(repository, "2024-05-01", {"a.py": "a\n"})
    document = collect()
    assert document["prs"] == document["commits"] == document["contributors"] == []
    assert document["summary"]["message"] == "No commits found in the specified period"


def test_a_shallow_clone_must_reach_past_the_start(repository, run, collect, tmp_path):
    for day in ("2024-12-01", "2024-12-30", "2025-01-02", "2025-01-03"):
        commit_on(repository, day, {f"{day}.py": "a\n"})
    for depth in "23":
        repository.git("clone", "--quiet", "--depth", depth, repository.path.as_uri(), str(tmp_path / depth))
    status, out, err = run(path=tmp_path / "2")
    assert (status, out) == (2, "")
    assert "git fetch --unshallow" in err
    assert collect(path=tmp_path / "3")["summary"]["total_additions"] == 2


def test_a_missing_file_is_an_error_and_no_smaller_count(repository, run):
    commit_on(repository, "2025-01-02", {"a.py": "a\n"})
    blob = repository.git("rev-parse", "HEAD:a.py")
    (repository.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (repository.path / ".git/config").unlink()
    (repository.path / "a.py").unlink()  # or git would read it from there
    status, out, err = run()
    assert (status, out) == (2, "")
    assert "partial or damaged" in err
    assert blob in err


def test_a_partial_clone_is_not_filled_in(repository, run, tmp_path):
    commit_on(repository, "2025-01-02", {"a.py": "a\n"})
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.git(
        "clone", "-q", "--bare", "--filter=blob:none", repository.path.as_uri(), str(tmp_path / "part")
    )
    status, _, err = run(path=tmp_path / "part")
    assert status == 2
    assert "partial clone" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["acme/shop"], "either"),
        (["--branch", "nowhere"], "Unknown revision"),
        (["--output", "no/such/folder/report.html"], "folder does not exist"),
        (["--since", "2025-02-01"], "is after --until"),
    ],
)
def test_wrong_calls_name_the_cause(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_plain_folder_is_no_empty_repository(run, tmp_path):
    status, _, err = run(path=tmp_path)
    assert status == 2
    assert "not a git repository" in err


def test_tables(repository, run):
    commit_on(repository, "2025-01-02", {"src/cart.py": "a\n" * 1200})
    commit_on(repository, "2025-01-03", {"README.md": "a\n"}, by="山田 \x1b[31mred <y@example.com>")
    assert run()[1].splitlines() == [
        "repository, 2025-01-01 to 2025-01-31",
        "2 commits, +1,201 -0 lines in 2 files, 2 contributors.",
        "A local clone has no record of pull requests or reviews.",
        "",
        "Type           Files  Added  Deleted",
        "Logic              1  1,200        0",
        "Documentation      1      1        0",
        "",
        "Contributor       Commits  Added  Deleted  Files",
        "Ada Example             1  1,200        0      1",
        "山田 \\x1b[31mred        1      1        0      1",
    ]


def test_the_format_follows_the_files_ending(repository, run, tmp_path):
    commit_on(repository, "2025-01-02")
    assert run("--output", tmp_path / "January.JSON")[:2] == (0, "")
    assert json.loads((tmp_path / "January.JSON").read_text())["summary"]["total_commits"] == 1


def test_progress_goes_to_a_terminal_and_the_json_to_classify(repository):
    commit_on(repository, "2025-01-02", {"tests/test_a.py": "a\n", "a.py": "a\nb\nc\n"}, "feat: a")
    commit_on(repository, "2025-01-03", by=DEPENDABOT)
    assay = (sys.executable, "-m", "bot")
    screen, terminal = pty.openpty()
    command = [*assay, "metrics", "--repo", repository.path, *JANUARY, "--format", "json"]
    environment = os.environ | {"TERM": "xterm"}
    collected = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, check=True)
    assert b"repository: commits" in os.read(screen, 65_536)
    os.close(screen), os.close(terminal)

    classified = subprocess.check_output(
        [*assay, "classify", "-", "--format", "json"], input=collected.stdout
    )
    document = json.loads(classified)
    assert document["test_coverage"]["test_percentage"] == 25
    assert list(document["by_developer"]) == ["Ada Example"]
