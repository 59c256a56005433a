"""Code that takes positions in past prices and works out what they would have earned."""

import re

from bot.analysis.code.patterns import accounts
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.rows import Walk
from bot.analysis.code.patterns.vocabulary import IN_CODE, RECORDS, count_terms, fold

_FRAMEWORK = re.compile(
    r"(?:import|from) (?:backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|jesse|lumibot)\b"
)
_USES_FRAMEWORK = re.compile(
    r"^class \w+\([\w.]*Strategy\b|\b(?:Cerebro|Backtest|run_algorithm|order_target\w*)\(|Portfolio\.from_",
    re.M,
)
_HOSTED_ALGORITHM = re.compile(r"^class +\w+\((?:QCAlgorithm|CtaTemplate|bt\.Strategy)", re.M)
# Any engine's strategy is a class that is called at every bar, and places orders.
_BAR_METHOD = re.compile(r"def (?:next|on_?(?i:tick|bar|data|candle)s?)\(self")
_OWN_ORDER = re.compile(r"self\.(?:buy|sell|order_target\w*|adjust_position|enter_?(?i:long|short))\(")
# Hosted platforms import nothing: they call a handler at every bar, and it places orders.
_BAR_HANDLER = re.compile(r"def (?:handle_?(?:data|bar)|initialize)\((?i:context)")
_PLATFORM_ORDER = re.compile(r"\border(?:_(?:target|shares|value|percent)\w*)?\(")
_LAGGED = (".shift()", ".shift(1)")
_POSITION = re.compile(
    # Scanners call the place of the close within its bar a position too.
    r"(?<!range_)(?<!close_)(?<!price_)position|\bpos\b|signal|\bsig\b|holding|predict|\.shift\(1?\)$",
    re.I,
)
_TIMES = re.compile(r"\*|\.mul(?:tiply)?\(")
_RETURN = re.compile(r"""return|(?:\b|_)rets?(?:\b|_)|pct_change|\.diff\(|\[["']r["']\]""", re.I)
_RUNNING_CASH = re.compile(r"- *\(.*\*.*\)\.cumsum\(", re.S)
_RUNS_ENGINE = re.compile(
    r"(?:\w+_)?(?:backtest|simulate|walk_?forward)(?:_\w+)?|\w*Backtest(?:er|ing)?(?:Engine|Runner|Service)?"
)
# Read from the bracket backwards, which is several times faster than trying every word.
_CALLED_BACKWARDS = re.compile(r"\((\w{1,80})")
_GAIN = re.compile(r" - [^()]+\) *[*/]|/ [^()]+ - 1\b")
_WHERE_HELD = re.compile(r"\w+\.where\([^,]*\.shift\(1?\)[^,]*,([^,]*), *0(?:\.0)?\)")
_LATER_RETURN = re.compile(r"\.shift\(-\w+\) */")
_TRADE_END = re.compile("entry|exit|buy|sell|purchase")
_COMPOUNDS = re.compile(r"\.cum(?:prod|max)\(|\*= *\(?1(?:\.0)? *\+")
_TRADE_FIELD = re.compile(r"""["']((?i:exit|pnl|equity|win_?rate|trades|sharpe|total_?ret|max_?d))\w*["']""")


def simulations(program: Program, walks: list[Walk]) -> dict[str, list[int]]:
    """Where each shape of a simulation is found, the surest first."""
    return {
        "framework": _framework_calls(program),
        "columns": _strategy_returns(program),
        "positions": accounts.held_positions(program, walks),
        "helpers": accounts.account_in_helpers(program, walks),
        "exits": accounts.profit_after_exit(program, walks),
        "later returns": _later_returns(program),
    }


def _framework_calls(program: Program) -> list[int]:
    code = program.code
    uses = _USES_FRAMEWORK.finditer(code) if _FRAMEWORK.search(code) else ()
    orders = _PLATFORM_ORDER.finditer(code) if _BAR_HANDLER.search(code) else ()
    own_orders = _OWN_ORDER.finditer(code) if _BAR_METHOD.search(code) else ()
    return sorted(match.start() for match in (*uses, *orders, *own_orders, *_HOSTED_ALGORITHM.finditer(code)))


def _strategy_returns(program: Program) -> list[int]:
    """A column of positions times a column of returns, or cash less the running cost of orders."""
    positions: set[str] = set()
    returns: set[str] = set()
    for step in program.steps:
        if step.kind != "assign":
            continue
        if ".cumsum(" in step.text and _RUNNING_CASH.search(step.text):
            return [step.start]
        if (choice := _WHERE_HELD.match(step.text)) and _RETURN.search(choice[1]):
            return [step.start]
        parts = _TIMES.split(step.text) if "*" in step.text or ".mul" in step.text else []
        factors = [part.strip().lstrip("(") for part in parts]
        earned = [f for f in factors if _RETURN.search(f) or f.partition(")")[0] in returns]
        held = [f for f in factors if f not in earned and (_POSITION.search(f) or f in positions)]
        # A scanner may scale one return by a signal. Whole columns are subscripted or moved by a row.
        if earned and held and ("[" in step.text or ".shift(" in step.text or positions.intersection(held)):
            return [step.start]
        if step.text.endswith(_LAGGED):
            positions.add(step.target)
        elif ".pct_change(" in step.text:
            returns.add(step.target)
    return []


def _later_returns(program: Program) -> list[int]:
    """What the price did after each signal, summed up as a win rate."""
    later = [match.start() for match in _LATER_RETURN.finditer(program.code)]
    return later if later and count_terms("winrate hitrate 胜率 勝率", fold(program.code)) else []


def calls_engine(program: Program) -> bool:
    """The file starts a backtest that is defined elsewhere."""
    called = {name[::-1] for name in _CALLED_BACKWARDS.findall(program.code[::-1])}
    return any(map(_RUNS_ENGINE.fullmatch, called.difference(program.defined)))


def habits(program: Program, walks: list[Walk]) -> dict[str, int]:
    """What simulations do. None of it is proof alone."""
    reads = {step for walk in walks for step in walk.reads}
    gains = [step for step in program.steps if step.writes and _GAIN.search(step.text)]
    return {
        "gains": sum(bool(_TRADE_END.search(step.text)) for step in gains),
        "compounding": len(_COMPOUNDS.findall(program.code)),
        "gains by row": len(reads.intersection(gains)),
        "recorded fields": len(set(_TRADE_FIELD.findall(program.code))),
    }


def bookkeeping(program: Program) -> list[int]:
    """Where each of a simulation's records is first written, or else where a backtest or a record is named."""
    first_writes: dict[str, int] = {}
    for step in program.steps:
        if step.writes and count_terms(RECORDS, fold(step.target)):
            first_writes.setdefault(step.target, step.start)
    mentions = re.finditer(IN_CODE["backtest"].replace(" ", "|"), program.code, re.I)
    reads = (step.start for step in program.steps if count_terms(RECORDS, fold(step.text)))
    return list(first_writes.values()) or [match.start() for match in mentions] or list(reads)
