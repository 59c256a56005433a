"""Which pattern of market scanner or backtest a Python file follows."""

import re

from msgspec import Struct

from bot.analysis.code.patterns import market
from bot.analysis.code.source import Source
from bot.model.code import Pattern, SourceType

_MAX_EVIDENCE = 5


class Match(Struct, frozen=True):
    pattern: Pattern
    source_type: SourceType
    notes: tuple[str, ...]
    evidence: tuple[int, ...]


def match_pattern(source: Source, *, long_lookback: bool, broken: bool) -> Match | None:
    code = source.code
    sureness = market.market_of(source)
    if sureness == "no" and not _may_be_unmistakable(code):
        return None
    # Ordinary Python has left by now, without paying for the detectors' regular expressions.
    from bot.analysis.code.patterns.decision import decide

    found = decide(source, market=sureness, long_lookback=long_lookback, broken=broken)
    if not found:
        return None

    pattern, positions, notes = found
    if pattern != "backtest" and re.search(r"\.shift\((?:1|periods=1)?\)", code):
        notes.append("D-1 metric alignment required: columns are shifted to the previous row")
    lines = {source.line_at(position) for position in positions[:_MAX_EVIDENCE]}
    return Match(pattern, _source_type(pattern, code, sureness != "no"), tuple(notes), tuple(sorted(lines)))


def _may_be_unmistakable(code: str) -> bool:
    """A neighbouring row or a loop over dates, which can count without market data."""
    return bool(re.search(r"\.iloc\[\w+ *[-+]", code) or re.search(r" in [^\n]{0,40}dates\b", code))


def _source_type(pattern: Pattern, code: str, on_market: bool) -> SourceType:
    if pattern == "backtest":
        return "backtest"
    if market.is_intraday(code):
        return "intraday"
    return "daily-scanner" if on_market or pattern == "model-c" else "custom"
