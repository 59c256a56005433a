"""How many days of history a file reaches back for."""

import re
from collections.abc import Iterator
from math import prod

_NUMBER = r"\d[\d_]{0,9}(?:\.\d+)?"
_TERM = rf"""(?:{_NUMBER}|[A-Za-z_$@][\w.$]*(?:\[["']\w+["']\]|\(["']\w+["'](?:, *\d+)?\))?)"""
_AMOUNT = rf"(?:int\()?(?P<amount>{_TERM}(?: *[*+] *{_TERM}){{0,3}})"
_IS_SET_TO = r"(?:(?: *: *| )\w+ *=| *(?::=|=>|[:=])) *"
_UNIT = "(?P<unit>day|week|month|year)"

# Each is tried only on lines that hold its clue, and so compiled only for files that have one.
_IDIOMS = (
    # Python, then JavaScript, the JVM, .NET, Go, Rust and C++, Swift, Ruby, PHP and Elixir.
    ("delta(", rf"delta\((?:{_UNIT}s *= *)?-?{_AMOUNT} *[,)]"),
    ("dateoffset(", rf"dateoffset\({_UNIT}s *= *-?{_AMOUNT}"),
    ("delta(", r"""delta\(["'](?P<amount>\d+) ?(?P<unit>d|w)"""),
    ("bday(", rf"bday\({_AMOUNT}"),
    ("period", r"""period *= *["'](?P<amount>\d+)(?P<unit>d|mo|y)["']"""),
    ("subtract(", rf"""subtract\({_AMOUNT}, *["']{_UNIT}"""),
    ("sub", rf"\bsub{_UNIT}s\((?:[^,]{{1,40}}, *)?{_AMOUNT}\)"),
    ("getdate()", rf"getdate\(\) *- *{_AMOUNT}"),
    ("minus", rf"minus(?:\({{ *)?{_UNIT}s(?:\(|: *){_AMOUNT}"),
    (".add", rf"\.add{_UNIT}s\(-{_AMOUNT}"),
    ("adddate(", rf"adddate\(0, *0, *-{_AMOUNT}"),
    ("adddate(", rf"adddate\(-{_AMOUNT}, *0, *0\)(?P<years>)"),
    ("days(", rf"- *[\w:.]*(?:::|\.of|\.from)days\({_AMOUNT}"),
    ("byadding", rf"byadding: *\.{_UNIT}, *value: *-{_AMOUNT}"),
    (".ago", rf"\b{_AMOUNT}\.{_UNIT}s?\.ago"),
    ("'-", rf"'-(?P<amount>\d+) {_UNIT}"),
    ('"-', rf'"-(?P<amount>\d+) {_UNIT}'),
    ("date.add(", rf"date\.add\((?:[^,]{{1,40}}, *)?-{_AMOUNT}"),
    # A setting that says what it is, in any language.
    *(
        (name, rf"""{name}(?P<rest>\w*)["']?(?:{_IS_SET_TO}| +(?=\d)){_AMOUNT}""")
        for name in ("lookback", "look_back", "daysback", "days_back")
    ),
)
# On daily bars a row is a day.
_ROW_WINDOW = (".rolling(", rf"\.rolling\((?:window *= *)?{_AMOUNT} *[,)]")

_BINDING = rf"""\b(\w{{1,60}})(?=["']?{_IS_SET_TO}({_NUMBER}(?: *\* *{_NUMBER}){{0,2}})\b)"""

_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}
_OTHER_UNITS = (
    "hour",
    "minute",
    "mins",
    "sec",
    "milli",
    "_ms",
    "byte",
    "char",
    "line",
    "token",
    "block",
    "size",
)
_MAX_LINE = 300
_MAX_DAYS = 1_000_000


def may_look_back(text: str) -> bool:
    """A quick test that spares most files the search for their comments."""
    return any(_periods(text.lower(), _IDIOMS))


def lookback_days(code: str, *, daily_rows: bool) -> int:
    """The longest period that is written in `code`, or that follows from its constants."""
    code = code.lower()
    constants = _Constants(code)
    periods = _periods(code, (*_IDIOMS, _ROW_WINDOW) if daily_rows else _IDIOMS)
    days = (constants.evaluate(period["amount"]) * _days_per_unit(period) for period in periods)
    return int(min(max(days, default=0), _MAX_DAYS))


def _periods(code: str, idioms: tuple[tuple[str, str], ...]) -> Iterator[re.Match[str]]:
    for clue, idiom in idioms:
        for line in _lines_with(clue, code):
            for match in re.finditer(idiom, line):
                if not _looks_ahead(line[: match.start()]):
                    yield match


def _lines_with(clue: str, code: str) -> set[str]:
    lines = set()
    position = code.find(clue)
    while position >= 0:
        start = max(code.rfind("\n", max(position - _MAX_LINE, 0), position) + 1, position - _MAX_LINE)
        line = code[start : position + _MAX_LINE].partition("\n")[0]
        lines.add(line)
        position = code.find(clue, start + len(line))
    return lines


def _looks_ahead(before: str) -> bool:
    return before.rstrip("abcdefghijklmnopqrstuvwxyz._").rstrip().endswith(("+", "+="))


def _days_per_unit(match: re.Match[str]) -> int:
    groups = match.groupdict()
    rest = groups.get("rest") or ""
    if any(unit in rest for unit in _OTHER_UNITS):
        return 0
    named = next((unit for unit in ("day", "week", "month", "year") if unit in rest), "day")
    return _DAYS_IN[("year" if "years" in groups else groups.get("unit") or named)[0]]


class _Constants:
    def __init__(self, code: str) -> None:
        self._code = code
        self._values: dict[str, float] = {}

    def evaluate(self, amount: str) -> float:
        """A sum of products. A name whose value is not in the file counts as zero."""
        return sum(prod(map(self._value_of, product.split("*"))) for product in amount.split("+"))

    def _value_of(self, term: str) -> float:
        # The last word is the number itself, a `get` call's default, or the key or attribute.
        word = re.findall(r"\d[\d_]*(?:\.\d+)?(?!\w)|\w+|[$@](?!\w)", term)[-1]
        digits = word.replace("_", "")
        if digits.replace(".", "").isdecimal():
            return float(digits[:12])
        if word not in self._values:
            self._values[word] = max(map(self.evaluate, self._numbers_given_to(word)), default=0)
        return self._values[word]

    def _numbers_given_to(self, name: str) -> Iterator[str]:
        """As a variable, a key or a default."""
        for line in _lines_with(name, self._code):
            yield from (number for target, number in re.findall(_BINDING, line) if target == name)
