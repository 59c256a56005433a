"""The profile of one source file."""

from typing import TYPE_CHECKING

from bot.analysis.code.complexity import HIGH_LOOKBACK_DAYS, grade
from bot.analysis.code.languages import PYTHON, Language
from bot.analysis.code.lookback import lookback_days, may_look_back
from bot.analysis.code.source import Source
from bot.model.code import CodeProfile

if TYPE_CHECKING:
    from bot.analysis.code.patterns import Match

# No pattern can do without one of these, and most Python has none.
_CLUES = (
    *(
        "pandas",
        "numpy",
        "df[",
        ".iloc[",
        ".iat[",
        ".loc[",
        ".rolling(",
        ".groupby(",
        ".iterrows(",
        ".itertuples(",
    ),
    *('lose"]', "lose']", '"c"]', "'c']", "dates:", "backt", "Backtest", "handle_data", "handlebar"),
    *("zipline", "vectorbt", "yfinance", "talib", "akshare", "tushare", "baostock", "ccxt"),
    *("QCAlgorithm", "candle", "polars", "tradingview", "on_bar", ".high", 'lose")', "lose')", "收盘"),
    *(
        "price",
        "closes",
        "stock",
        "ticker",
        "ohlc",
        "macd",
        "rsi_",
        "ullish",
        "reakout",
        "_pct",
        "策略",
        "股",
    ),
)
_SCAN_TERMS = ("ticker", "stock", "price", "volume", "gap", "close", "moving average", "breakout")


def profile(text: str, language: Language, path: str = "") -> CodeProfile:
    source = Source(text, language, path)
    days = lookback_days(source.code, daily_rows=False) if may_look_back(source.text) else 0
    broken_line = source.first_broken_line() if language is PYTHON else None
    match = _match(source, days, broken=broken_line is not None)
    if match and match.source_type == "daily-scanner":
        days = lookback_days(source.code, daily_rows=True)

    notes = list(match.notes) if match else []
    if match and days >= HIGH_LOOKBACK_DAYS:
        notes.append(f"Looks back {days:,} days")
    if broken_line:
        outcome = "so it is judged by generic patterns" if match else "and no generic pattern fits it"
        notes.append(f"Does not parse near line {broken_line}, {outcome}")

    lines, nested_loops, functions = (
        source.count_lines(),
        source.count_nested_loops(),
        source.count_functions(),
    )
    return CodeProfile(
        pattern_type=match.pattern if match else "other",
        complexity=grade(lines=lines, nested_loops=nested_loops, lookback_days=days, functions=functions),
        source_type=match.source_type if match else "custom",
        special_notes=tuple(notes),
        recommended_skill=_skill(source, match),
        lines=lines,
        nested_loops=nested_loops,
        functions=functions,
        lookback_days=days,
        evidence=match.evidence if match else (),
    )


def _skill(source: Source, match: "Match | None") -> str | None:
    if match:
        return f"transform-{match.pattern}"
    return "transform-scan-from-scratch" if _only_describes_scan(source) else None


def _only_describes_scan(source: Source) -> bool:
    """Requirements for a scanner, in a Python file that has no code yet."""
    if source.language is not PYTHON or "\ndef " in source.text:
        return False
    text = source.text.lower()
    is_about_scan = ("scan" in text or "screen" in text) and sum(word in text for word in _SCAN_TERMS) >= 3
    return is_about_scan and not source.code.strip()


def _match(source: Source, days: int, *, broken: bool) -> "Match | None":
    if source.language is not PYTHON or not any(clue in source.text for clue in _CLUES):
        return None
    # Its regular expressions take longer to compile than ten files take to parse.
    from bot.analysis.code.patterns import match_pattern

    return match_pattern(source, long_lookback=days >= HIGH_LOOKBACK_DAYS, broken=broken)
