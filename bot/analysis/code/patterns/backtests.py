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
_POSITION = re.compile(r"pos|sig|weight|holding", re.I)
_RETURN = re.compile(r"ret(?!ry)|pct_change|\.diff\(|'r'|\"r\"", re.I)
_ARITHMETIC = re.compile(r"[\w\])] *[-*/] *[\w(]")
_FLAG_VALUES = {"True", "False", "None", "0", "1", "-1", "0.0"}

# What a simulation keeps track of. Live trading and reports name some of these, but walk no history.
_BOOKKEEPING = {
    "entry": re.compile(r"(?:entry|buy)_?(?:price|px)|^entry$"),
    "exit": re.compile(r"(?:exit|sell)_?(?:price|px|reason)"),
    "holding": re.compile(r"position|shares|^pos$|in_trade"),
    "money": re.compile(r"cash|capital|equity|balance|portfolio|invested"),
    "trades": re.compile(r"trades|trade_log"),
    "result": re.compile(r"pnl|profit(?!_target)|win_?rate|drawdown|sharpe|total_return"),
}
_MIN_BOOKKEEPING = 3


def simulations(program: Program, walks: list[Walk]) -> list[int]:
    """Where trades are simulated: in a framework, on whole columns, or row by row."""
    if _FRAMEWORK.search(program.code) and (uses := list(_USES_FRAMEWORK.finditer(program.code))):
        return [match.start() for match in uses]
    return _strategy_returns(program) or _held_positions(walks, program) or _bookkeeping(program, walks)


def _strategy_returns(program: Program) -> list[int]:
    """Positions times returns, where one of the two is moved by a row so that no trade sees the future."""
    shifted: set[str] = set()
    returns: set[str] = set()
    for step in program.steps:
        if step.kind != "assign":
            continue
        factors = step.text.split("*")
        if len(factors) > 1 and (".shift(" in step.text or any(name in step.text for name in shifted)):
            earning = [bool(_RETURN.search(f)) or any(name in f for name in returns) for f in factors]
            holding = [
                bool(_POSITION.search(f)) or f.strip().endswith((".shift()", ".shift(1)")) for f in factors
            ]
            if any(earning) and any(held and not earns for held, earns in zip(holding, earning, strict=True)):
                return [step.start]
        if ".shift(" in step.text:
            shifted.add(step.target)
        if ".pct_change(" in step.text and len(step.target) > 2:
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
    adds_up = step.kind == "update" or (step.target.endswith(".append") and "{" not in step.text)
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
    """An account that changes from row to row, or a walk beside enough of a simulation's records."""
    for walk in walks:
        kept = _records_kept(walk.reads)
        if "money" in kept and "holding" in kept:
            return [walk.loop.start, *kept.values()]
    kept = _records_kept(program.steps) if walks else {}
    says_so = "backtest" in program.code.lower()
    if ("result" in kept or says_so) and len(kept) + says_so >= _MIN_BOOKKEEPING:
        return list(kept.values())
    return []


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
