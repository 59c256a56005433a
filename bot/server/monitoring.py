"""Prometheus metrics. No label names a repository, an installation or a person."""

from prometheus_client import Counter, Gauge, Histogram

deliveries = Counter("assay_deliveries", "Webhook deliveries, by HTTP status.", ["status"])
delivery_seconds = Histogram("assay_delivery_seconds", "Time to answer a webhook.")
runs = Counter("assay_runs", "Runs of a job: done, postponed or dropped.", ["outcome"])
run_seconds = Histogram(
    "assay_run_seconds", "Time of a run.", buckets=(0.25, 0.5, 1, 2, 5, 10, 30, 60, 180, 600)
)
running = Gauge("assay_runs_in_progress", "Runs under way, or waiting for their turn on this replica.")
verdicts = Counter("assay_verdicts", "Verdicts reached.", ["verdict"])
swept = Counter("assay_swept_pull_requests", "Pull requests that a sweep queued.")
