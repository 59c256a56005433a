"""The structure of one source file."""

from typing import Literal

from msgspec import Struct

Pattern = Literal["model-a", "model-b", "model-c", "backtest", "other"]
Complexity = Literal["low", "medium", "high"]
SourceType = Literal["daily-scanner", "backtest", "intraday", "custom"]


class CodeProfile(Struct, frozen=True):
    pattern_type: Pattern
    complexity: Complexity
    source_type: SourceType
    special_notes: tuple[str, ...]
    recommended_skill: str | None
    lines: int
    nested_loops: int
    functions: int
    lookback_days: int
    evidence: tuple[int, ...] = ()  # line numbers
