"""Dates and repositories, as people type them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from bot.model.errors import InputError
from bot.model.period import Period

Option = Literal["--since", "--until"]

YEARS = range(1970, 2101)
_DAYS_AGO = {"today": 0, "yesterday": 1}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_REPOSITORY = re.compile(r"([A-Za-z0-9_-]{1,100})/([A-Za-z0-9_.-]{1,104})")


def parse_period(since: str, until: str) -> Period:
    period = Period(_day(since, "--since"), _day(until, "--until"))
    if period.first_day > period.last_day:
        raise InputError(f"--since ({period.first_day}) is after --until ({period.last_day}).")
    return period


def _day(text: str, option: Option) -> date:
    text = text.strip()
    if text.lower() in _DAYS_AGO:
        return datetime.now(UTC).date() - timedelta(_DAYS_AGO[text.lower()])
    try:
        day = _year_first(text) if _YEAR_FIRST.fullmatch(text) else _spelled(text, option)
    except (ValueError, OverflowError):
        raise InputError(f"{option}: '{text}' is not a date. Write it as YYYY-MM-DD.") from None
    if day.year not in YEARS:
        raise InputError(f"{option}: '{text}' is not between the years {YEARS[0]} and {YEARS[-1]}.")
    return day


def _year_first(text: str) -> date:
    """Strictly year, month, day: dateutil would read 2025-13-01 as a day in January."""
    match = _YEAR_FIRST.match(text)
    assert match
    return date(*(int(part) for part in match.groups() if part))


def _spelled(text: str, option: Option) -> date:
    """A month or a year stands for its first day with --since, and for its last with --until."""
    from dateutil.parser import parse  # slow to import

    def read(default: datetime, dayfirst: bool = False) -> datetime:
        return parse(text, default=default, dayfirst=dayfirst, tzinfos=_utc_only)

    year = re.search(r"\d{4}", text)
    if year is None or read(datetime(2000, 1, 1)).year != int(year[0]):
        read(datetime(2000, 1, 1))  # raises for what is no date at all, which has its own message
        raise InputError(f"{option}: '{text}' needs a year of four digits. Write it as YYYY-MM-DD.")
    default = datetime(2000, 1, 1) if option == "--since" else datetime(2000, 12, 31)
    moment = read(default)
    if moment.time().replace(microsecond=0) not in _day_edges(option):
        raise InputError(f"{option}: '{text}' has a time of day, but periods are whole days in UTC.")
    if _YEAR_FIRST.match(text):
        return _year_first(text)
    if (other := read(default, dayfirst=True)) != moment:
        raise InputError(
            f"{option}: '{text}' could be {moment.date()} or {other.date()}. Write one of these."
        )
    return moment.date()


def _utc_only(name: str | None, offset: int | None) -> None:
    if offset or name not in (None, "UTC", "GMT", "Z"):
        raise InputError("Periods are whole days in UTC. Leave out the time zone.")


def _day_edges(option: Option) -> tuple[time, ...]:
    return (time(),) if option == "--since" else (time(), time(23, 59), time(23, 59, 59))


def parse_repository(text: str, web_host: str) -> str:
    """OWNER/REPO, from that or from any address of the repository or of a page in it."""
    location = text.strip().partition("?")[0].partition("#")[0]
    scheme, _, rest = location.rpartition("://")
    first, slash, path = rest.partition("/")
    if scheme or "." in first.strip(".") or "@" in first:
        host = first.rpartition("@")[2].lower()  # what stands before the @ may be a token
        if not scheme and ":" in host and "@" in first:  # git@host:owner/repo
            host, _, owner = first.rpartition("@")[2].partition(":")
            path = f"{owner}{slash}{path}"
        if host.lower().removeprefix("www.").partition(":")[0] != web_host.partition(":")[0]:
            raise InputError(f"{host} is not {web_host}. For another GitHub server, set GITHUB_API_URL.")
        location = "/".join(path.split("/")[:2])
    name = location.rstrip("/").removesuffix(".git")
    if not _REPOSITORY.fullmatch(name) or not name.partition("/")[2].strip("."):
        raise InputError("Name each repository as OWNER/REPO or by its address. For a folder, use --repo.")
    return name
