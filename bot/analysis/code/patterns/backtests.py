"""Code that takes positions in past prices and works out what they would have earned."""

import re

from bot.analysis.code.patterns.program import Program, Step, names_in
from bot.analysis.code.patterns.rows import Walk
from bot.analysis.code.patterns.vocabulary import DEFINITION, IN_CODE, RECORDS, count_terms, fold

_FRAMEWORK = re.compile(
    r"(?:import|from) (?:backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|freqtrade|jesse|lumibot)\b"
)
_USES_FRAMEWORK = re.compile(
    r"^class \w+\([\w.]*Strategy\b|\b(?:Cerebro|Backtest|run_algorithm|order_target\w*)\(|Portfolio\.from_",
    re.M,
)
_HOSTED_ALGORITHM = re.compile(r"^class \w+\((?:QCAlgorithm|CtaTemplate|IStrategy|bt\.Strategy)", re.M)
# Any engine's strategy is a class that is called at every bar, and places orders.
_BAR_METHOD = re.compile(r"def (?:next|on_?(?i:tick|bar|data|candle)s?)\(self")
_OWN_ORDER = re.compile(r"self\.(?:buy|sell|order_target\w*|adjust_position|enter_?(?i:long|short))\(")
# Hosted platforms import nothing: they call a handler at every bar, and it places orders.
_BAR_HANDLER = re.compile(r"def (?:handle_?(?:data|bar)|initialize)\((?i:context)")
_PLATFORM_ORDER = re.compile(r"\border(?:_(?:target|shares|value|percent)\w*)?\(")
_LAGGED = (".shift()", ".shift(1)")
_POSITION = re.compile(r"position|\bpos\b|signal|\bsig\b|holding|predict|\.shift\(1?\)$", re.I)
_RETURN = re.compile(r"""return|(?:\b|_)rets?(?:\b|_)|pct_change|\.diff\(|\[["']r["']\]""", re.I)
_RUNNING_CASH = re.compile(r"- *\(.*\*.*\)\.cumsum\(")
_ARITHMETIC = re.compile(r"[\w\])] *[-*/] *[\w(]")
_BUILDS_RECORD = re.compile(r"[{=]")
_RUNS_ENGINE = re.compile(
    r"(?:\w+_)?(?:backtest|simulate|walk_?forward)(?:_\w+)?|\w*Backtest(?:er|ing)?(?:Engine|Runner|Service)?"
)
# Read from the bracket backwards, which is several times faster than trying every word.
_CALLED_BACKWARDS = re.compile(r"\((\w{1,80})")
_CASH_AND_SHARES = re.compile(r"\(?(\w+) *\+ *\(?(\w+) *\*")
_GAIN = re.compile(r" - [^()]+\) *[*/]|/ [^()]+ - 1\b")
_TRADE_END = re.compile("entry|exit|buy|sell|purchase")
_LATER_ROW = re.compile(r"\.shift\(-|\[\w+ *\+ *(?:[A-Za-z]\w*|1 *:)")
_COMPOUNDS = re.compile(r"\.cum(?:prod|max)\(|\*= *\(?1(?:\.0)? *\+")
_TRADE_FIELD = re.compile(r"""["']((?i:exit|pnl|equity|win_?rate|trades|sharpe|total_?ret|max_?d))\w*["']""")
_FLAG_VALUES = {"True", "False", "None", "0", "1", "-1", "0.0"}


def simulations(program: Program, walks: list[Walk]) -> list[int]:
    """The shapes that leave no doubt: trades in a framework, on whole columns, or row by row."""
    return _framework_calls(program) or _strategy_returns(program) or _held_positions(program, walks)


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
        if growth := [step.start for step in walk.reads if _compounds(step)]:
            return [walk.loop.start, *growth]
        if swaps := _swaps(walk) or _valuations(walk):
            return [walk.loop.start, *swaps]
    return []


def _compounds(step: Step) -> bool:
    """An amount grows by the row's return, as in `worth = worth * (1 + gain)`."""
    return step.kind == "assign" and step.text.replace(" ", "").startswith(f"{step.target}*(1+")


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


def _valuations(walk: Walk) -> list[int]:
    """Shares are bought with the cash at one row's price, and cash plus shares times price is recorded."""
    bought = {
        (step.text.partition("/")[0].strip(), shares): step.start
        for step in walk.reads
        if step.kind == "assign" and "/" in step.text
        for shares in names_in(step.target)
    }
    for step in walk.reads:
        if step.writes and (worth := _CASH_AND_SHARES.match(step.text)) and (worth[1], worth[2]) in bought:
            return [bought[worth[1], worth[2]], step.start]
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


def calls_engine(program: Program) -> bool:
    """The file starts a backtest that is defined elsewhere."""
    called = {name[::-1] for name in _CALLED_BACKWARDS.findall(program.code[::-1])}
    return any(map(_RUNS_ENGINE.fullmatch, called.difference(DEFINITION.findall(program.code))))


def habits(program: Program, walks: list[Walk]) -> dict[str, int]:
    """What simulations do. None of it is proof alone."""
    reads = {step for walk in walks for step in walk.reads}
    gains = [step for step in program.steps if step.writes and _GAIN.search(step.text)]
    return {
        "gains": sum(bool(_TRADE_END.search(step.text)) for step in gains),
        "running totals": sum(step.kind == "update" and _is_amount(step) for step in reads),
        "carried flags": sum(_carries_flag(program, walk) for walk in walks),
        "later rows": len(_LATER_ROW.findall(program.code)),
        "equity curves": ".cumprod(" in program.code and ".cummax(" in program.code,
        "compounding": len(_COMPOUNDS.findall(program.code)),
        "gains by row": len(reads.intersection(gains)),
        "recorded fields": len(set(_TRADE_FIELD.findall(program.code))),
    }


def _is_amount(step: Step) -> bool:
    return bool(step.names) and not step.text.startswith(("f'", 'f"', "'", '"'))


def bookkeeping(program: Program) -> list[int]:
    """Where each of a simulation's records is first written, or else where a backtest is called."""
    first_writes: dict[str, int] = {}
    for step in program.steps:
        if step.writes and count_terms(RECORDS, fold(step.target)):
            first_writes.setdefault(step.target, step.start)
    mentions = re.finditer(IN_CODE["backtest"].replace(" ", "|"), program.code, re.I)
    return list(first_writes.values()) or [match.start() for match in mentions]
