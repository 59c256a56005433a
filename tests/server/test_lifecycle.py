"""Starting, sweeping, stopping and uninstalling, in a real server process."""

import json
import signal
import time

import pytest

from benchmarks.deployment import generated
from benchmarks.deployment.server import Server, wait_until
from tests import synthetic
from tests.checking import assay

PATIENCE = 90


@pytest.fixture
def propose(github, repository):
    generated.start_project(repository)
    shop = github.add_repository("acme/shop", repository.path)

    def propose(name):
        generated.import_commits(repository, name, "main", generated.usual_change(name))
        return shop.open_pull(name)

    return propose


def conclusion(pull):
    return pull.check_run and pull.check_run.conclusion


def test_sweeps_make_up_for_lost_events(github, propose, tmp_path):
    active, idle = propose("active"), propose("idle")
    idle.updated_at = "2020-01-01T00:00:00Z"
    with Server(github, tmp_path / "server", {"ASSAY_SWEEP_SECONDS": "1"}):
        wait_until(
            lambda: conclusion(idle) and conclusion(active) and active.app_comments, PATIENCE, "both checks"
        )
        time.sleep(2)  # GitHub tells the time of an edit in whole seconds
        active.edit(title=f"Use {synthetic.github_token()}")
        wait_until(lambda: conclusion(active) == "failure", PATIENCE, "the edit to be noticed")
    assert idle.app_comments == []
    assert len(idle.repository.runs_on(idle.head, latest=False)) == 1


def test_sigterm_lets_a_run_finish_and_uninstalling_forgets_it(github, propose, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "server/data"))

    def stored():
        return json.loads(assay("totals", "acme/shop", "--format", "json").output)["pull_requests"]

    with Server(github, tmp_path / "server") as server:
        pull = propose("work")
        github.latency = 0.3
        github.events.pull_request(pull).send(server.webhook_url)
        wait_until(lambda: "/compare/" in str(github.log.calls), PATIENCE, "the run to begin")
        assert server.kill(signal.SIGTERM) == 0
        assert (conclusion(pull), len(pull.app_comments), stored()) == ("success", 1, 1)
        assert "acme" in server.log
        server.start()
        github.events.installation(pull.repository.installation, "deleted").send(server.webhook_url)
        assert stored() == 0


def test_a_dead_replicas_job_is_taken_over(github, propose, tmp_path, postgres_url):
    settings = {"DATABASE_URL": postgres_url, "ASSAY_HEARTBEAT_SECONDS": "0.5"}
    with Server(github, tmp_path / "first", settings) as first:
        pull = propose("work")
        github.latency = 1
        github.events.pull_request(pull).send(first.webhook_url)
        wait_until(lambda: first.metric("assay_runs_in_progress"), PATIENCE, "the run to begin")
    github.latency = 0
    github.faults.add("GET .*/app/installations", 403, times=100)  # so that no sweep stands in for the job
    with Server(github, tmp_path / "second", settings) as second:
        wait_until(lambda: conclusion(pull), PATIENCE, "the check")
        assert "took over" in second.log
        assert second.metric("assay_verdicts_total") >= 1
