from datetime import UTC, date, datetime

import pytest

from bot.cli.period_arguments import parse_period, parse_repository
from bot.model.errors import InputError
from bot.model.period import Period


@pytest.mark.parametrize(
    "text",
    [
        *("2025-01-15", " 2025-1-15 ", "2025/01/15", "2025.01.15", "20250115"),
        *("15 Jan 2025", "January 15, 2025", "15th of january 2025", "15-JAN-2025", "Wed, 15 Jan 2025"),
        *("15/01/2025", "1/15/2025", "15.01.2025", "2025-01-15T00:00:00Z", "2025-01-15 00:00 +00:00"),
    ],
)
def test_spellings_of_a_day(text):
    assert parse_period(text, text) == Period(date(2025, 1, 15), date(2025, 1, 15))


@pytest.mark.parametrize(
    ("since", "until", "first", "last"),
    [
        ("2024-02", "2024-02", "2024-02-01", "2024-02-29"),
        ("March 2025", "Apr 2025", "2025-03-01", "2025-04-30"),
        ("03/2025", "04/2025", "2025-03-01", "2025-04-30"),
        ("2024", "2024", "2024-01-01", "2024-12-31"),
        ("2025-01-02T00:00:00.000Z", "2025-01-03T23:59:59Z", "2025-01-02", "2025-01-03"),
        ("2025-Jan-02", "3 Feb 2025", "2025-01-02", "2025-02-03"),
        ("1/1/2025", "02.02.2025", "2025-01-01", "2025-02-02"),
    ],
)
def test_spans(since, until, first, last):
    assert parse_period(since, until) == Period(date.fromisoformat(first), date.fromisoformat(last))


def test_today_and_yesterday():
    period = parse_period("Yesterday", "today")
    assert (period.last_day - period.first_day).days == 1
    assert (datetime.now(UTC).date() - period.last_day).days in (0, 1)  # midnight may have passed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2025", "could be 2025-01-02 or 2025-02-01"),
        ("2025-13-01", "not a date"),
        ("2025-13-01T00:00:00Z", "not a date"),
        ("2025-02-30", "not a date"),
        ("last week", "not a date"),
        ("", "not a date"),
        ("15 Jan", "four digits"),
        ("15/01/25", "four digits"),
        ("2025-01-15T10:30", "whole days"),
        ("2025-01-15T00:00:00+02:00", "time zone"),
        ("0001-01-01", "between the years"),
    ],
)
def test_doubtful_dates_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_period(text, "2030-01-01")


@pytest.mark.parametrize(
    "text",
    [
        *("acme/shop.js", "acme/shop.js/", "acme/shop.js.git", "github.com/acme/shop.js"),
        *("https://github.com/acme/shop.js", "http://WWW.GitHub.com/acme/shop.js/pull/3/files?w=1#top"),
        *("git@github.com:acme/shop.js.git", "ssh://git@github.com:22/acme/shop.js.git"),
        "https://me:word@github.com/acme/shop.js.git",
    ],
)
def test_spellings_of_a_repository(text):
    assert parse_repository(text, "github.com") == "acme/shop.js"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("https://me:word@git.example/acme/shop", "^git.example is not github.com"),
        *((text, "OWNER/REPO") for text in ("shop", "./shop", "../shop", "/srv/shop", "a/..", "a/b is:open")),
        ("https://github.com/acme", "OWNER/REPO"),
    ],
)
def test_other_places_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_repository(text, "github.com")
