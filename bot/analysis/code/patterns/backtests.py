"""Code that takes positions in past prices and works out what they would have earned."""

import re

from bot.analysis.code.patterns.program import Program, Step
from bot.analysis.code.patterns.rows import Walk
from bot.analysis.code.patterns.vocabulary import IN_CODE, RECORDS, count_terms, fold

_FRAMEWORK = re.compile(
    r"(?:import|from) (?:backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|freqtrade)\b"
)
_USES_FRAMEWORK = re.compile(
    r"^class \w+\([\w.]*Strategy\b|\b(?:Cerebro|Backtest|run_algorithm|order_target\w*)\(|Portfolio\.from_",
    re.M,
)
# Hosted platforms import nothing: they call a handler at every bar, and it places orders.
_BAR_HANDLER = re.compile(r"def (?:handle_?(?:data|bar)|initialize)\((?i:context)")
_PLATFORM_ORDER = re.compile(r"\border(?:_(?:target|shares|value|percent)\w*)?\(")
_LAGGED = (".shift()", ".shift(1)")
_POSITION = re.compile(r"position|\bpos\b|signal|\bsig\b|holding|predict|\.shift\(1?\)$", re.I)
_RETURN = re.compile(r"""return|(?:\b|_)rets?(?:\b|_)|pct_change|\.diff\(|\[["']r["']\]""", re.I)
_RUNNING_CASH = re.compile(r"- *\(.*\*.*\)\.cumsum\(")
_ARITHMETIC = re.compile(r"[\w\])] *[-*/] *[\w(]")
_BUILDS_RECORD = re.compile(r"[{=]")
_FLAG_VALUES = {"True", "False", "None", "0", "1", "-1", "0.0"}


def simulations(program: Program, walks: list[Walk]) -> list[int]:
    """The shapes that leave no doubt: trades in a framework, on whole columns, or row by row."""
    return _framework_calls(program) or _strategy_returns(program) or _held_positions(program, walks)


def _framework_calls(program: Program) -> list[int]:
    code = program.code
    uses = _USES_FRAMEWORK.finditer(code) if _FRAMEWORK.search(code) else ()
    orders = _PLATFORM_ORDER.finditer(code) if _BAR_HANDLER.search(code) else ()
    return [match.start() for match in (*uses, *orders)]


def _strategy_returns(program: Program) -> list[int]:
    """A column of positions times a column of returns, or cash less the running cost of orders."""
    positions: set[str] = set()
    returns: set[str] = set()
    for step in program.steps:
        if step.kind != "assign":
            continue
        if ".cumsum(" in step.text and _RUNNING_CASH.search(step.text):
            return [step.start]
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


def _held_positions(program: Program, walks: list[Walk]) -> list[int]:
    """Gains that add up while a flag carries over from row to row, or an account that pays and is paid."""
    for walk in walks:
        gains = [step.start for step in walk.reads if _adds_up_gain(step)]
        if gains and (_carries_flag(program, walk) or _pays_and_is_paid(program, walk)):
            return [walk.loop.start, *gains]
        if swaps := _swaps(walk):
            return [walk.loop.start, *swaps]
    return []


def _adds_up_gain(step: Step) -> bool:
    adds_up = step.kind == "update" or (
        step.target.endswith(".append") and not _BUILDS_RECORD.search(step.text)
    )
    return adds_up and bool(_ARITHMETIC.search(step.text)) and len(step.names) > 1


def _pays_and_is_paid(program: Program, walk: Walk) -> bool:
    products = {step.target for step in walk.reads if step.kind == "update" and "*" in step.text}
    text = program.text_of(walk.loop)
    return any(f"{target} += " in text and f"{target} -= " in text for target in products)


def _swaps(walk: Walk) -> list[int]:
    """Money divided by a price gives shares, and those times a price give the money back."""
    assigns = [step for step in walk.reads if step.kind == "assign"]
    products = {
        (step.target, name): step.start for step in assigns if "*" in step.text for name in step.names
    }
    for step in assigns:
        dividend, divides, _ = step.text.partition("/")
        if divides and dividend.strip() != step.target and (dividend.strip(), step.target) in products:
            return [step.start, products[dividend.strip(), step.target]]
    return []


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


def bookkeeping(program: Program) -> list[int]:
    """Where each of a simulation's records is first written, or else where a backtest is called."""
    first_writes: dict[str, int] = {}
    for step in program.steps:
        if step.writes and count_terms(RECORDS, fold(step.target)):
            first_writes.setdefault(step.target, step.start)
    mentions = re.finditer(IN_CODE["backtest"].replace(" ", "|"), program.code, re.I)
    return list(first_writes.values()) or [match.start() for match in mentions]
