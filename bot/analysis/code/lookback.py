"""How many days of history a file reaches back for."""

import re
from functools import cached_property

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
    ("back", rf"""(?:look_?back|days_?back)(?P<rest>\w*)["']?(?:{_IS_SET_TO}| +(?=\d)){_AMOUNT}"""),
)
# On daily bars a row is a day.
_ROW_WINDOW = (".rolling(", rf"\.rolling\((?:window *= *)?{_AMOUNT} *[,)]")

_CLUES = ("day", "week", "month", "year", "back", "date", "delta(", "period")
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


def may_look_back(text: str) -> bool:
    """A quick test that spares most files the search for their comments."""
    lowered = text.lower()
    return any(clue in lowered for clue in _CLUES) and _longest(lowered, _IDIOMS) > 0


def lookback_days(code: str, *, daily_rows: bool) -> int:
    """The longest period that is written in `code`, or that follows from its constants."""
    return _longest(code.lower(), (*_IDIOMS, _ROW_WINDOW) if daily_rows else _IDIOMS)


def _longest(code: str, idioms: tuple[tuple[str, str], ...]) -> int:
    constants = _Constants(code)
    longest = 0.0
    for clue, idiom in idioms:
        for line in _lines_with(clue, code):
            for match in re.finditer(idiom, line):
                if not _looks_ahead(line[: match.start()]):
                    longest = max(longest, constants.evaluate(match["amount"]) * _days_per_unit(match))
    return int(longest)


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

    @cached_property
    def _values(self) -> dict[str, float]:
        """The largest number given to each name, as a variable, a key or a default."""
        values: dict[str, float] = {}
        product = rf"{_NUMBER}(?: *\* *{_NUMBER}){{0,2}}"
        binding = rf"""\b(\w{{1,60}})(?=["']?{_IS_SET_TO}({product})\b)"""
        for name, amount in re.findall(binding, self._code):
            values[name] = max(values.get(name, 0), self.evaluate(amount))
        return values

    def evaluate(self, amount: str) -> float:
        """A sum of products. A name whose value is not in the file counts as zero."""
        total = 0.0
        for product in amount.split("+"):
            value = 1.0
            for term in product.split("*"):
                value *= self._value_of(term.strip())
            total += value
        return total

    def _value_of(self, term: str) -> float:
        # The last word is the number itself, a `get` call's default, or the key or attribute.
        word = re.findall(r"\d[\d_]*(?:\.\d+)?(?!\w)|\w+|^[$@]", term)[-1]
        digits = word.replace("_", "")
        return float(digits[:12]) if digits.replace(".", "").isdecimal() else self._values.get(word, 0)
