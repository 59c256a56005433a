"""What a file does and the words it uses, as named numbers for the model to weigh."""

import re
from math import log1p, sqrt

from bot.analysis.code.patterns import backtests
from bot.analysis.code.patterns.conditions import Condition
from bot.analysis.code.patterns.lines import Line
from bot.analysis.code.patterns.program import Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.patterns.uses import uses
from bot.analysis.code.patterns.vocabulary import (
    IN_CODE,
    IN_DEFINITIONS,
    IN_FILE_NAME,
    IN_HEADER,
    LEVELS,
    count_terms,
    fold,
)
from bot.analysis.code.patterns.wording import Places, wording
from bot.analysis.code.source import Source

Clues = dict[str, float]

_HEADER_CHARACTERS = 300
_SHORT_STEPS = 100
_ENGINE = re.compile(
    r"def _?(?:run_\w*)?(?:backtest|simulate_(?:trad|strat))\w*\(|class \w*Backtest(?:er|Engine)?\b"
)
_SYMBOLS = re.compile("(?i)ticker|symbol|stock|coin")
_AND = re.compile(r"[\s)]*(?:and|&)")
_IDIOMS = {
    "the last row": ("[-1]",),
    "rows before the last": ("[-2]", "[-3]", "[-4]"),
    "the row before": ("-1]", "- 1]"),
    "shifts": (".shift(",),
    "joined masks": (") &", "& ("),
    "peak finders": ("argrel", "find_peaks"),
    "places of extremes": (".idxm", ".argm"),
    "windows": (".rolling(", ".ewm("),
    "yes or no": ("return True", "return False"),
    "no result": ("return None",),
    "runs": (".run(", " run_"),
}
_ROUTE = re.compile(r"@\w+\.(?:route|get|post)\(")


def gather(source: Source, program: Program, shapes: Shapes, lines: list[Line], *, on_market: bool) -> Clues:
    """Counts are damped, so that a long file does not win by length alone."""
    tests = len(shapes.filters) + len(shapes.scans)
    size = len(program.steps) + 1
    calls_engine = backtests.calls_engine(program)
    is_script = "__main__" in program.code or not program.functions
    return {
        "bias": 1,
        f"shaped like {shapes.pattern}": 2,
        "market data": 2 * on_market,
        **{f"simulates by {name}": 2 * bool(found) for name, found in shapes.simulations.items()},
        "rows side by side": 2 * shapes.takes_neighbours,
        "given a row": 2 * bool(shapes.given_rows),
        "share of rules by row": 3 * shapes.share_by_row,
        "second search": 2 * bool(shapes.searches),
        "mainly row tests": 2 * shapes.mainly_scans,
        "loops": log1p(len(program.loops)),
        "row loops": log1p(len(shapes.walks)),
        "testing row loops": log1p(len(shapes.scans)),
        "functions": log1p(len(program.functions)) / 2,
        **{f"uses {idiom}": log1p(sum(map(program.code.count, texts))) for idiom, texts in _IDIOMS.items()},
        **_levels(program, shapes),
        "size": log1p(size) / 2,
        "row loop": bool(shapes.walks),
        "row tests": bool(shapes.scans),
        "neighbouring rows": any(walk.looks_back for walk in shapes.scans),
        "masks": log1p(len(shapes.masks)),
        "value tests": log1p(len(shapes.value_tests)),
        "any test": bool(tests),
        "share of tests": 3 * sqrt(tests / size),
        "groups": bool(shapes.groups),
        "loop over dates": any(walk.gives.dates for walk in shapes.walks),
        "engine calls": calls_engine,
        "short driver": 2 * (calls_engine and is_script and size < _SHORT_STEPS),
        "imports an engine": count_terms("backtest engine simul", program.imports) > 0,
        "own engine": bool(_ENGINE.search(program.code)),
        "loop over symbols": any(_SYMBOLS.search(loop.name + loop.over) for loop in program.loops),
        "candlestick functions": ".CDL" in program.code,
        "script": is_script,
        "pages": bool(_ROUTE.search(program.code)) or "streamlit" in program.code,
        "rankings": bool(shapes.rankings),
        **{name: log1p(count) for name, count in backtests.habits(program, shapes.walks).items()},
        **_comparisons(program, shapes),
        **_words(source, program.defined),
        **_file_name(source.path),
        **_learned(wording(source, program, shapes, lines) | uses(program, shapes)),
    }


def talks_of_results(clues: Clues) -> bool:
    """Without this, a loop over dates could be enough to tip a short file into being a backtest."""
    return any(
        clues[f"{topic} words"]
        for topic in ("backtest", "account", "performance", "trades", "orders", "exits")
    )


def _comparisons(program: Program, shapes: Shapes) -> Clues:
    rules = [condition for condition in shapes.conditions if condition.is_rule]
    in_walks = {test.start for walk in shapes.walks for test in walk.tests}
    exits = [c for c in shapes.conditions if c.on_account and c.on_market and not c.against_zero]
    counts = {
        "rules": len(rules),
        "rules on two values": sum(rule.relates_values for rule in rules),
        "rules on indicators": sum("indicator" in rule.subjects for rule in rules),
        "joined rules": sum(_is_joined(program.code, rule) for rule in rules),
        "rules by row": sum(rule.step.start in in_walks for rule in rules),
        "exits by row": sum(condition.step.start in in_walks for condition in exits),
        "price against price": sum("price" in rule.left & rule.right for rule in rules),
        "tests of scores": sum("score" in condition.subjects for condition in shapes.conditions),
        "tests of accounts": sum(condition.on_account for condition in shapes.conditions),
        "helpers' tests": sum(condition.in_helper for condition in shapes.conditions),
    }
    share = 3 * sqrt(len(rules) / (len(program.steps) + 5))
    return {name: log1p(count) for name, count in counts.items()} | {"share of rules": share}


def _is_joined(code: str, condition: Condition) -> bool:
    return bool(_AND.match(code, condition.step.start + len(condition.step.text)))


def _levels(program: Program, shapes: Shapes) -> Clues:
    places = {
        "tests": " ".join(condition.step.text for condition in shapes.conditions),
        "loops": " ".join(loop.over for loop in program.loops),
        "functions": " ".join(function.name for function in program.functions),
    }
    return {f"levels in {place}": log1p(count_terms(LEVELS, text.lower())) for place, text in places.items()}


def _learned(places: Places) -> Clues:
    """As `place:word`. A place weighs the same however many words it has."""
    clues: Clues = {}
    for place, words in places.items():
        clues |= dict.fromkeys([f"{place}:{word}" for word in words], 1 / sqrt(len(words) + 3))
    return clues


def _file_name(path: str) -> Clues:
    name = path.rpartition("/")[2].lower()
    return {f"{topic} name": 1.5 * bool(count_terms(terms, name)) for topic, terms in IN_FILE_NAME.items()}


def _words(source: Source, defined: list[str]) -> Clues:
    folded = fold(source.code)
    clues = {f"{topic} words": log1p(count_terms(terms, folded)) for topic, terms in IN_CODE.items()}
    names = [fold(name) for name in defined]
    for topic, terms in IN_DEFINITIONS.items():
        named = sum(count_terms(terms, name) > 0 for name in names)
        clues[f"{topic} functions"] = 2 * sqrt(named / (len(names) + 1))
    header = source.prose[:_HEADER_CHARACTERS].lower()
    return clues | {f"{topic} header": count_terms(terms, header) > 0 for topic, terms in IN_HEADER.items()}
