import json
import subprocess
import sys

import pytest

from benchmarks.deployment.server import PROJECT
from tests import synthetic
from tests.checking import Project


def replay(*options):
    command = [sys.executable, "-m", "benchmarks.replay", *map(str, options)]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


def test_a_bare_repository_is_replayed_and_left_as_it_was(tmp_path):
    project, bare = Project(tmp_path / "project"), tmp_path / "bare.git"
    project.commit("Add a client", {"client.py": f'TOKEN = "{synthetic.github_token()}"\n'})
    project.git("clone", "--mirror", ".", str(bare))
    before = {path: path.stat().st_mtime_ns for path in bare.rglob("*")}
    done = replay("--repo", bare, "--base", "work~1", "--head", "work", "--title", "Add a client")
    printed = json.loads(done.stdout)
    assert list(printed) == ["check_run", "comment", "calls", "rounds", "seconds"]
    assert (printed["check_run"]["conclusion"], printed["check_run"]["head_sha"]) == ("failure", project.head)
    assert "client.py" in printed["comment"]
    assert {path: path.stat().st_mtime_ns for path in bare.rglob("*")} == before


@pytest.mark.parametrize(
    ("folder", "head", "cause"), [("project", "nowhere", "nowhere"), ("absent", "work", "absent")]
)
def test_a_wrong_call_names_its_cause(tmp_path, folder, head, cause):
    Project(tmp_path / "project")
    done = replay("--repo", tmp_path / folder, "--base", "main", "--head", head)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)
