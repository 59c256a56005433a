"""What each comparison in a file is about.

A value's subjects come from the columns and methods that it was computed from, and pass on through
assignments. A variable's own name only adds to them, which helps with parameters.
"""

import re
from functools import lru_cache

from msgspec import Struct

from bot.analysis.code.patterns.program import Program, Step, names_in
from bot.analysis.code.patterns.vocabulary import FOREIGN_CLOSE, words_in

Subjects = frozenset[str]

_WORDS = {
    "price": "close closes high highs low lows open opens price prices px ltp candle bar "
    f"收盘 收盤 종가 終値 最高 最低 开盘 最新 {FOREIGN_CLOSE} apertura abertura hoch tief haut",
    "volume": "volume volumes vol rvol turnover 成交 换手 거래",
    "indicator": "rsi ema sma ma macd atr adx vwap bb bband bbands stoch cci mfi obv kdj supertrend "
    "rolling ewm talib ta indicator indicators band zscore slope momentum",
    "move": "gap change chg body wick shadow breakout pullback 涨跌",
    "company": "pe roe eps mcap growth revenue debt",
    "exit": "stop sl tp trail trailing entry exit",
    "money": "cash capital equity pnl profit balance drawdown dd shares qty quantity trades",
    "score": "score confidence",
    "cell": "iloc loc iat shift tail df",
}
_SUBJECT_OF = {word: subject for subject, words in _WORDS.items() for word in words.split()}
_BY_PRECEDENCE = ("exit", "money", "score", "company", "move", "indicator", "volume", "price", "cell")
_MARKET = frozenset({"price", "volume", "indicator", "move", "company"})
_ACCOUNT = frozenset({"exit", "money"})

_IDENTIFIER = re.compile(r"""[^\W\d]\w+|["'][ohlcv]["']\]|\.[ohlcv]\b""")
_OPERATOR = re.compile(r"[<>]|==")
# Splits gains from losses, or guards a division.
_AGAINST_ZERO = re.compile(r"[<>]=? *0(?:\.0)?$")
_AGAINST_NUMBER = re.compile(r"[<>=] *-?[\d.]+$")
_HANDLES_DATA = re.compile(
    r"fetch|load|valid_?(?:ate|data)|clean|save|store|cache|normali|pars|summary|report"
)
_FINDS_SIGNAL = re.compile(r"pattern|signal|score|setup|scan|screen")
_COMPUTES_INDICATOR = re.compile(
    r"_*(?:(?:calc|comput|add|get)\w*?_)?"
    r"(?:rsi|obv|atr|adx|mfi|[es]ma|macd|supertrend|p?sar|vwap|indicators?|drawdown)"
)


class Condition(Struct, frozen=True, gc=False):
    step: Step
    left: Subjects
    right: Subjects
    against_zero: bool
    in_helper: bool  # in a function that loads, checks or computes data, by its name

    @property
    def subjects(self) -> Subjects:
        return self.left | self.right

    @property
    def on_market(self) -> bool:
        return not _MARKET.isdisjoint(self.subjects)

    @property
    def on_account(self) -> bool:
        return not _ACCOUNT.isdisjoint(self.subjects)

    @property
    def is_rule(self) -> bool:
        """It could be what picks a symbol or a date."""
        return self.on_market and not (self.on_account or self.against_zero or self.in_helper)

    @property
    def relates_values(self) -> bool:
        return bool(self.left & _MARKET and self.right & _MARKET)

    @property
    def sides(self) -> str:
        """What it compares, as in `price~indicator`."""
        right = main_subject(self.right)
        if _AGAINST_NUMBER.search(self.step.text):
            right = "zero" if self.against_zero else "number"
        return f"{main_subject(self.left)}~{right}"

    @property
    def kind(self) -> str:
        if self.is_rule:
            return "rule"
        return "account" if self.on_account else "helper" if self.in_helper else "test"


def find_conditions(program: Program) -> list[Condition]:
    upcoming = program.functions[::-1]
    helper_end = 0
    known: dict[str, Subjects] = {}
    conditions = []
    for step in program.steps:
        while upcoming and upcoming[-1].start < step.start:
            function = upcoming.pop()
            if _is_helper(function.name.lower()):
                helper_end = max(helper_end, function.end)
        if step.kind == "assign" and "[" not in step.target:
            known.update(dict.fromkeys(names_in(step.target), _subjects(step.text, step.names, known)))
        elif step.kind == "compare" and len(sides := _OPERATOR.split(step.text, 1)) > 1:
            left, right = (_subjects(side, names_in(side), known) for side in sides)
            against_zero = bool(_AGAINST_ZERO.search(step.text))
            conditions.append(Condition(step, left, right, against_zero, step.start < helper_end))
    return conditions


def main_subject(subjects: Subjects) -> str:
    return next((subject for subject in _BY_PRECEDENCE if subject in subjects), "")


def _is_helper(name: str) -> bool:
    handles_data = _HANDLES_DATA.search(name) and not _FINDS_SIGNAL.search(name)
    return bool(handles_data or _COMPUTES_INDICATOR.fullmatch(name))


def _subjects(text: str, names: frozenset[str], known: dict[str, Subjects]) -> Subjects:
    if text.startswith("len("):
        return frozenset()
    inherited = (known[name] for name in names if name in known)
    return frozenset().union(*map(named_subjects, _IDENTIFIER.findall(text)), *inherited)


@lru_cache(maxsize=4096)
def named_subjects(identifier: str) -> Subjects:
    # Data vendors shorten the columns of a bar to their initials.
    if identifier.endswith("]") or identifier.startswith("."):
        return frozenset({"price"})
    return frozenset(_SUBJECT_OF[word] for word in words_in(identifier) if word in _SUBJECT_OF)
