"""Unix time, and ISO 8601 as GitHub and Assay's documents write it."""

import time
from datetime import datetime


def timestamp(seconds: float | None = None) -> str:
    """In UTC. By default the present moment."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def unix_time(moment: str) -> int:
    return int(datetime.fromisoformat(moment).timestamp())
