"""Ids and times in GitHub's form."""

import itertools
import zlib
from datetime import UTC, datetime

# Past 32 bits, as GitHub's are by now.
next_id = itertools.count(5_000_000_000).__next__


def stable_id(name):
    return zlib.crc32(name.lower().encode()) % 1_000_000_000 + 1


def now():
    return timestamp(datetime.now(UTC))


def timestamp(moment):
    """From a datetime, seconds since 1970 or ISO text. A time without a zone is UTC."""
    if moment is None:
        return None
    if isinstance(moment, int | float):
        moment = datetime.fromtimestamp(moment, UTC)
    elif isinstance(moment, str):
        moment = datetime.fromisoformat(moment)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
