"""The settings that apply to a change, and what is wrong with them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.findings import file_finding
from bot.model.change import Change
from bot.model.config import SETTINGS_PATH, Config
from bot.model.finding import Finding, Place


class Settings(NamedTuple):
    config: Config
    problems: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def load_settings(files: tuple[bytes, ...]) -> Settings:
    """Lay each file over the ones before it. A bad entry is reported and left out; the others hold."""
    if not files:
        return Settings(Config())
    from bot.analysis.settings_file import parse_settings  # YAML is slow to import

    return Settings(*parse_settings(files))


def settings_findings(change: Change) -> Iterator[Finding]:
    """A change that edits the settings answers for its own version, though it is judged by the old one."""
    if SETTINGS_PATH in change.contents:
        proposed = change.contents[SETTINGS_PATH]
        problems = load_settings((proposed,) if proposed else ()).problems
        place = Place(commit=change.head, path=SETTINGS_PATH)
        advice = "Correct it before merging, or that entry will be ignored."
    else:
        problems = load_settings(change.settings).problems
        place = Place(path=SETTINGS_PATH)
        advice = "That entry is ignored until it is corrected on the default branch."
    for problem in problems:
        yield file_finding("red-flag", "warn", "settings", place, problem, advice, subject=problem)
