import json
import subprocess
import sys

import pytest

from bot.analysis import description
from tests import synthetic
from tests.checking import Project, assay
from tests.repository import Repository

FORMATS = ["text", "json", "markdown", "sarif"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop")


def test_an_ordinary_branch_is_clean(project):
    base = project.head
    cart = {
        "shop/cart.py": "def total():\n    return 0\n",
        "tests/test_cart.py": "from shop.cart import total\n",
    }
    head = project.commit("feat: add a cart", cart)
    report = project.report()
    assert (report["verdict"], report["base"], report["head"]) == ("clean", base, head)
    assert [(file["type"], file["context"]) for file in report["files"]] == [
        ("service", "in-context"),
        ("test", "in-context"),
    ]
    assert report["commits"] == [{"sha": head, "author": "Ada Example", "purpose": "feature"}]
    assert report["classification"]["test_coverage"]["test_lines_added"] == 1
    assert project.check().status == 0


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_token_blocks_and_is_shown_nowhere(project, format_name):
    token = synthetic.github_token()
    project.commit(
        f"feat: use {token}", {f"{token}/client.py": f'TOKEN = "{token}"\n'}, GIT_AUTHOR_NAME=token
    )
    project.commit("Tidy", {"other.py": "pass\n"})
    outcome = project.check(
        "--format", format_name, "--title", token, "--body", f"- [ ] {token}", "--task", token
    )
    assert outcome.status == 1
    assert token[4:].lower() not in (outcome.output + outcome.errors).lower()


def test_a_removed_token_is_still_in_the_history(project):
    leak = project.commit("Add", {"client.py": f'TOKEN = "{synthetic.github_token()}"\n'})
    project.commit("Remove", {"client.py": "TOKEN = None\n"})
    [finding] = project.findings(kind="secret")
    assert (finding["level"], finding["commit"], finding["path"], finding["line"]) == (
        "block",
        leak,
        "client.py",
        1,
    )
    assert "still in the history" in project.check().output


def test_a_staged_change_takes_its_purpose_from_the_task_or_its_files(project):
    (project.path / "cart.py").write_text("total = 0\n")
    project.git("add", "cart.py")
    assert project.report("--staged")["purpose"] == "feature"
    assert project.report("--staged", "--task", "Fix the cart's total")["purpose"] == "bug_fix"


def test_a_staged_red_flag_says_why_and_what_to_do_before_the_commit(project):
    (project.path / ".env").write_text("DEBUG=1\n")
    project.git("add", "--force", ".env")
    output = project.check("--staged").output
    assert "1 finding to fix before committing" in output
    assert "Unstage it, and add it to .gitignore." in output
    assert "RED FLAG        This adds an environment file." in output


def test_only_secrets_leaves_out_the_rest(project):
    project.commit("Add", {".env": "DEBUG=1\n", "client.py": f'TOKEN = "{synthetic.github_token()}"\n'})
    assert [finding["kind"] for finding in project.findings("--only", "secrets")] == ["secret"]


def test_a_failed_analysis_is_incomplete_and_quotes_nothing(project, monkeypatch):
    def fail(*arguments):
        raise ValueError("private words")

    monkeypatch.setattr(description, "place_files", fail)
    project.commit("Add", {"a.py": "pass\n"})
    outcome = project.check()
    assert outcome.status == 1
    assert "incomplete" in outcome.output
    assert "ValueError" in outcome.output
    assert "private words" not in outcome.output


def test_a_bare_repository_works(project, tmp_path):
    project.commit("Add", {"a.py": "pass\n"})
    project.switch("main")
    project.git("clone", "--bare", ".", tmp_path / "bare.git")
    outcome = assay("check", "--repo", tmp_path / "bare.git", "--head", "work", "--format", "json")
    assert [file["path"] for file in json.loads(outcome.output)["files"]] == ["a.py"]


def test_wrong_calls_name_their_cause(project, tmp_path):
    project.commit("Add", {"a.py": "pass\n"})
    project.git("clone", "--depth=1", "--no-single-branch", f"file://{project.path}", tmp_path / "shallow")
    (tmp_path / "plain").mkdir()
    causes = {
        "not a git repository": ["--repo", tmp_path / "plain"],
        "no commits yet": ["--repo", Repository(tmp_path / "new").path],
        "not a folder": ["--repo", tmp_path / "absent"],
        "Unknown revision 'nope'": ["--repo", project.path, "--base", "nope"],
        "Unknown revision '--output=x'": ["--repo", project.path, "--head=--output=x"],
        "shallow clone": ["--repo", tmp_path / "shallow", "--base", "origin/main"],
    }
    for cause, options in causes.items():
        outcome = assay("check", *options)
        assert (outcome.status, outcome.output) == (2, "")
        assert cause in outcome.errors


def test_arguments_that_are_not_utf8_are_taken(project):
    project.commit("Add", {"a.py": "pass\n"})
    command = [
        sys.executable,
        "-m",
        "bot",
        "check",
        "--repo",
        project.path,
        "--title",
        b"caf\xe9",
        "--format",
        "json",
    ]
    assert json.loads(subprocess.run(command, capture_output=True).stdout)["verdict"] == "clean"


def test_lines_stay_with_their_developer_through_a_rename_and_a_bot_is_none(project):
    code = "".join(f"item_{number} = {number}\n" for number in range(20))
    project.commit("feat: add a cart", {"cart.py": code})
    project.commit("refactor: move it", {"cart.py": None, "shop/cart.py": code}, GIT_AUTHOR_NAME="Ben")
    project.commit("style: tidy", {"shop/tidy.py": "pass\n"}, GIT_AUTHOR_NAME="autofix-ci[bot]")
    report = project.report()
    document = report["classification"]
    added = {name: row["code_types"] for name, row in document["by_developer"].items()}
    assert added == {"Ada Example": {"service": 20}, "Ben": {"service": 0}}
    assert document["by_purpose"]["feature"]["additions"] == 20
    assert document["summary"]["total_lines_unattributed"] == 1
    assert report["commits"][-1]["author"] == "autofix-ci[bot]"


def test_a_forbidden_file_has_one_finding(project):
    project.stage({"shop/cart.py": "cart = 1\n", ".env": "DEBUG=1\n"})
    findings = project.findings("--staged", "--task", "Add shop/cart.py", path=".env")
    assert [finding["rule"] for finding in findings] == ["secret-file"]


def test_open_snippets_can_be_told_apart(project, tmp_path):
    project.commit("Add", {"a.py": "pass\n"})
    chat = tmp_path / "chat.md"
    chat.write_text(
        "Try\n```py\nround_to_cents(total)\n```\n```\n$ ls\n```\nor\n```py\nadd_fee(order)\n```\n"
    )
    assert project.check("--suggestions", chat).output.splitlines()[-2:] == [
        "  1. PN      0%  the snippet at line 2",
        "  2. PN      0%  the snippet at line 9",
    ]
    comment = project.check("--suggestions", chat, "--format", "markdown").output
    assert "Open: no. 1 (the snippet at line 2), no. 2 (the snippet at line 9)." in comment
