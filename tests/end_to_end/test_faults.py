"""A short fault run; `python -m benchmarks.faults` is the long one."""

from benchmarks.faults import Plan, run

SHORT = Plan(events=40, pull_requests=6, kills=2, sweep_seconds=3, settle_seconds=180)


def test_every_pull_request_ends_right_on_sqlite():
    result = run(SHORT)
    assert result.faults == []
    assert result.failed_calls > 0


def test_every_pull_request_ends_right_on_two_postgresql_replicas(postgres_url):
    result = run(SHORT, postgres_url)
    assert result.faults == []
    assert result.failed_calls > 0
