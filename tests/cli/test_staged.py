"""`assay check --staged`, and its commands pasted into a shell."""

import os
import subprocess

import pytest

from tests import synthetic
from tests.checking import Project, assay
from tests.repository import Repository


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop", {"shop/cart.py": "cart = 0\n"})


def paste(repository, folder="."):
    repository.git("config", "user.name", "Ada")
    repository.git("config", "user.email", "ada@example.com")
    output = assay("check", "--repo", repository.path, "--staged", "--body", "Work on shop/").output
    command = ["bash", "-c", output.partition("paste:\n")[2]]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "TMPDIR": str(repository.path / ".git")}
    return subprocess.run(
        command, cwd=repository.path / folder, env=environment, start_new_session=True
    ).returncode


def test_staged_reads_only_the_index_also_before_the_first_commit(tmp_path):
    repository = Repository(tmp_path)
    repository.stage({"client.py": "TOKEN = None\n"})
    (tmp_path / "client.py").write_text(f'TOKEN = "{synthetic.github_token()}"\n')
    assert assay("check", "--repo", tmp_path, "--staged").status == 0
    repository.stage({})
    (tmp_path / "client.py").write_text("TOKEN = None\n")
    assert assay("check", "--repo", tmp_path, "--staged").status == 1


def test_the_pasted_commands_leave_out_a_blocked_file(project):
    project.stage(
        {"shop/cart.py": "cart = 1\n", "shop/cart_keys.py": f'TOKEN = "{synthetic.github_token()}"\n'}
    )
    commands = project.check("--staged", "--body", "shop/cart.py shop/cart_keys.py").output.partition(
        "paste:"
    )[2]
    assert ":/shop/cart.py" in commands
    assert ":/shop/cart_keys.py" not in commands


@pytest.mark.parametrize("first_commit", [True, False])
def test_the_pasted_commands_commit_exactly_what_was_staged(tmp_path, first_commit):
    repository = Repository(tmp_path)
    if not first_commit:
        repository.commit("Start", {"shop/old_cart.py": "def cart():\n    return []\n"})
        (tmp_path / "shop/old_cart.py").rename(tmp_path / "shop/cart.py")
    repository.stage({"shop/cart's $(list) [x].py": "cart = 1\n", "shop/cart\n.py": "cart = 2\n"})
    staged = repository.git("write-tree")
    (tmp_path / "shop/cart\n.py").write_text("not staged\n")
    assert paste(repository, "shop") == 0
    assert repository.git("rev-parse", "HEAD^{tree}") == staged
    assert (tmp_path / "shop/cart\n.py").read_text() == "not staged\n"


def test_an_interrupted_commit_leaves_the_index_as_it_was(project):
    project.stage({"shop/cart.py": "cart = 1\n", "shop/.env": "DEBUG=1\n"})
    (project.path / "shop/later.py").write_text("later = 1\n")
    project.git("add", "--intent-to-add", "shop/later.py")
    hook = project.path / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nkill -INT 0\n")  # as Ctrl-C does, to the pasting shell's own group
    hook.chmod(0o755)
    before = project.git("status", "--short")
    assert paste(project) != 0
    assert project.git("status", "--short") == before


def test_a_file_that_became_a_folder_does_not_bring_in_a_blocked_one(project):
    project.commit("Add", {"shop/keys": "see the wiki\n"})
    project.stage({"shop/keys": None, "shop/keys/load.py": "keys = []\n", "shop/keys/.env": "DEBUG=1\n"})
    assert paste(project) == 0
    assert project.git("status", "--short") == "A  shop/keys/.env"


@pytest.mark.skipif(os.uname().sysname == "Darwin", reason="macOS takes only UTF-8 names")
@pytest.mark.parametrize("path", ["_config.yml", "@types/a.ts", "-x.py", ".nvmrc", "#1.md", "a\\xe9.py"])
def test_a_name_that_git_could_take_for_magic_is_committed(project, path):
    project.stage({path: "cart = 1\n"})
    assert paste(project) == 0
    assert project.git("status", "--short") == ""


def test_the_first_commit_needs_no_base_even_if_one_is_named(tmp_path):
    Repository(tmp_path).stage({"cart.py": "cart = 1\n"})
    assert assay("check", "--repo", tmp_path, "--staged", "--base", "main").status == 0


def test_a_name_that_is_not_utf8_is_committed(project):
    project.stage({os.fsdecode(b"shop/caf\xe9.py"): "cart = 1\n"})
    assert paste(project) == 0
    assert project.git("status", "--short") == ""


@pytest.mark.parametrize("operation", ["merge", "cherry-pick", "revert"])
def test_no_commands_are_offered_that_would_abandon(project, operation):
    other = project.commit("Fill the cart", {"shop/cart.py": "cart = 1\n"})
    project.switch("main")
    project.commit("Empty the cart", {"shop/cart.py": "cart = None\n"})
    project.git(operation, other, check=False)
    project.stage({"shop/cart.py": "cart = []\n"})
    output = project.check("--staged").output
    assert "commit this as a whole" in output
    assert "git " not in output


def test_a_branch_without_commits_has_the_default_branchs_settings(tmp_path):
    project = Project(tmp_path, {".github/assay.yml": "allow: {paths: [keys.py]}\n"})
    project.git("switch", "--orphan", "pages")
    project.stage({"keys.py": f'TOKEN = "{synthetic.github_token()}"\n'})
    assert project.report("--staged")["verdict"] == "clean"
    assert project.check("--staged", "--base", "nope").status == 2
