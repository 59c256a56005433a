"""Code that takes positions in past prices and works out what they would have earned."""

import re
from collections.abc import Sequence

from bot.analysis.code.patterns.program import Program, Step
from bot.analysis.code.patterns.rows import Walk

_FRAMEWORK = re.compile(
    r"(?:import|from) (?:backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|freqtrade)\b"
)
_USES_FRAMEWORK = re.compile(
    r"^class \w+\([\w.]*Strategy\)|\b(?:Cerebro|Backtest|run_algorithm|order_target\w*)\(|Portfolio\.from_",
    re.M,
)
_DECLARES_BACKTEST = re.compile(
    r"\b(?:def|class) (?:\w{0,40}back_?test|_?simulate_?\w{0,20}(?:trade|position|portfolio|strategy))", re.I
)
_LAGGED = (".shift()", ".shift(1)")
_POSITION = re.compile(r"position|\bpos\b|signal|\bsig\b|holding|predict|\.shift\(1?\)$", re.I)
_RETURN = re.compile(r"""return|(?:\b|_)rets?(?:\b|_)|pct_change|\.diff\(|\[["']r["']\]""", re.I)
_ARITHMETIC = re.compile(r"[\w\])] *[-*/] *[\w(]")
_BUILDS_RECORD = re.compile(r"[{=]")
_FLAG_VALUES = {"True", "False", "None", "0", "1", "-1", "0.0"}

# What a simulation keeps track of. A scanner that suggests a trade names one or two of these.
_BOOKKEEPING = {
    "entry": re.compile(r"(?:entry|buy)_?(?:price|px)|^entry$"),
    "exit": re.compile(r"(?:exit|sell)_?(?:price|px|reason)"),
    "holding": re.compile(r"position|shares|holding|^pos$|in_trade"),
    "money": re.compile(r"cash|capital|equity|balance|portfolio|invested"),
    "trades": re.compile(r"trades|trade_log"),
    "gain": re.compile(r"pnl|profit(?!_target|_factor)"),
    "score": re.compile(r"win_?rate|profit_factor"),
    "risk": re.compile(r"drawdown|sharpe|total_return"),
}
_MIN_BOOKKEEPING = 3


def simulations(program: Program, walks: list[Walk]) -> list[int]:
    """Where trades are simulated: in a framework, on whole columns, or row by row."""
    if _FRAMEWORK.search(program.code) and (uses := list(_USES_FRAMEWORK.finditer(program.code))):
        return [match.start() for match in uses]
    return _strategy_returns(program) or _held_positions(walks, program) or _bookkeeping(program, walks)


def _strategy_returns(program: Program) -> list[int]:
    """A column of positions times a column of returns."""
    positions: set[str] = set()
    returns: set[str] = set()
    for step in program.steps:
        if step.kind != "assign":
            continue
        factors = [factor.strip() for factor in step.text.split("*")] if "*" in step.text else []
        earned = [f for f in factors if _RETURN.search(f) or f in returns]
        held = [f for f in factors if f not in earned and (_POSITION.search(f) or f in positions)]
        # A scanner may scale one return by a signal. Whole columns are subscripted or moved by a row.
        if earned and held and ("[" in step.text or ".shift(" in step.text or positions.intersection(held)):
            return [step.start]
        if step.text.endswith(_LAGGED):
            positions.add(step.target)
        elif ".pct_change(" in step.text:
            returns.add(step.target)
    return []


def _held_positions(walks: list[Walk], program: Program) -> list[int]:
    """A flag that carries over from row to row, and gains that add up while it changes."""
    for walk in walks:
        gains = [step.start for step in walk.reads if _adds_up_gain(step, walk)]
        if gains and _carries_flag(program, walk):
            return [walk.loop.start, *gains]
    return []


def _adds_up_gain(step: Step, walk: Walk) -> bool:
    adds_up = step.kind == "update" or (
        step.target.endswith(".append") and not _BUILDS_RECORD.search(step.text)
    )
    return adds_up and bool(_ARITHMETIC.search(step.text)) and len(step.names) > 1


def _carries_flag(program: Program, walk: Walk) -> bool:
    text = program.text_of(walk.loop)
    assigned: dict[str, list[Step]] = {}
    for step in program.steps_in(walk.loop):
        if step.kind == "assign":
            for name in step.target.split(","):
                assigned.setdefault(name.strip(), []).append(step)
    for name, steps in assigned.items():
        values = {value.strip(" ()") for step in steps for value in step.text.split(",")}
        if len(steps) > 1 and len(values) > 1 and values & _FLAG_VALUES:
            before_first = text[: steps[0].start - walk.loop.start]
            if re.search(rf"\b(?:if|and|not) {re.escape(name)}(?!\w)", before_first):
                return True
    return False


def _bookkeeping(program: Program, walks: list[Walk]) -> list[int]:
    """An account that changes as prices come in, or enough of a simulation's records."""
    updates = [step for step in program.steps if step.kind == "update" or ".cumsum(" in step.text]
    for steps in (updates, *(walk.reads for walk in walks)):
        kept = _records_kept(steps)
        if "money" in kept and "holding" in kept:
            return list(kept.values())
    if walks and (declared := _DECLARES_BACKTEST.search(program.code)):
        return [declared.start(), walks[0].loop.start]

    kept = _records_kept(program.steps)
    says_so = "backtest" in program.code.lower()
    if walks and says_so and "trades" in kept:
        return list(kept.values())
    measures_walk = walks and (says_so or kept.keys() & {"gain", "score"} or kept.keys() > {"risk", "money"})
    measures = measures_walk or ("score" in kept and "risk" in kept)
    return list(kept.values()) if measures and len(kept) + says_so >= _MIN_BOOKKEEPING else []


def _records_kept(steps: Sequence[Step]) -> dict[str, int]:
    """Where each kind of record is first written."""
    kept: dict[str, int] = {}
    for step in steps:
        if step.kind in ("assign", "update") or step.target.endswith(".append"):
            target = step.target.lower()
            for record, names in _BOOKKEEPING.items():
                if record not in kept and names.search(target):
                    kept[record] = step.start
    return kept
