"""Loops that go through a table row by row."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal

from msgspec import Struct

from bot.analysis.code.patterns.conditions import Condition
from bot.analysis.code.patterns.program import Block, Program, Step, names_in

Role = Literal["date", "index"] | None
RoleIn = Callable[[str, Block], Role]

_OVER_ROWS = re.compile(
    r"""\.iter(?:_?rows|tuples)\(|\.to_dict\(.*records|\[["'](?:adj )?close["']\]"""
    r"""|(?<!ticker)(?<!symbol)(?<!code)["']\]\.(?:values\b(?!\()|to_numpy\()"""
    r"|\bzip\(([\w.]+)(?:\[:-\d\])?, *\1\[1:|\W(?:high|low)\b.{0,60}\.items\(",
    re.I,
)
_NEIGHBOUR = re.compile(r"[\w (-]+[-+][\w )]+")
_OVER_DATES = re.compile(r"\.index\b(?!\()|(?:\b|_)(?:dates|days|sessions|date_range)\b")
_OVER_POSITIONS = re.compile(r"\b(?:a?range|enumerate)\(|\[\w+ *\+ *1 *:")
# `stock_data` may well be one symbol's history, and `stocks` is not.
_NOT_ROWS = re.compile(
    r"(?:ticker|symbol|stock|instrument)(?:s|_?list)|codes|column|file|batch|param|result|retr|attempt|simul"
    r"|epoch|trial",
    re.I,
)
_COUNTED = re.compile(r"len\(([^()]*)\)[^(),]*\)$")
_IN_STEPS = re.compile(r"range\(0, *[^,]+, *([\w.]+)\)")
_FETCHES = re.compile(
    r"(?:await )?[\w.]*(?:download|fetch|load_|read_(?:csv|sql)|DataReader|Ticker|\.(?:history|\w*bars?)\()"
)
_OVER_LEVELS = re.compile(
    r"(?:\b|_)(?:pivots|peaks|troughs|swings|levels|zones|clusters)\b(?![.(])|(?:pivot|peak|swing)\w*\("
)
_GIVES_KEYS = re.compile(r"range\(|\.items\(")
_BAR_FIELD = re.compile(r"""\b(\w+)(?:\.|\[["'])(?:[Hh]igh|[Ll]ow|[Cc]lose)\b(?!\(|["']\][.\[]|[.\[])""")
_SYMBOL_FIELD = re.compile(r"""\b(\w+)(?:\.|\[["']|\.get\(["'])(?i:symbol|ticker|(?:ts_)?code|代码)\b""")
_SUBSCRIPT = re.compile(r"(\b\w+|[\])])\[(?=([^\[\]]{1,60}))")
_ROW_NUMBER = re.compile(r"\.iloc\[([^\[\]:,]{1,60})[\],]")
_ROW_OR_EARLIER = re.compile(r"(?:\.i(?:loc|at)\[|\[(?=\w+ *- *\d\]))(\w+)(?: *- *\d)?[\],]")
_ROW_LABEL = re.compile(r"""\.(?:loc|at)\[(\w+), *["'](?i:open|high|low|close)["']""")
_WHOLE_ROWS = re.compile(r"(?:[\w.]+\.iloc\[[\w +-]+\](?:, *)?)+")
_CALLS_FUNCTION = re.compile(r"(?:self\.)?\w+\([^(),]+,")
_DRAWS = re.compile(r"\b(?:plt|ax\w{0,3})\.\w+\(")
_MOVED_BACK = re.compile(r"\b(\w+) *- *(?:\w+\.)?(?:[Tt]imedelta|DateOffset)\(")


class Gives(Struct, frozen=True):
    """What a loop's variable stands for."""

    rows: bool
    row_numbers: bool
    dates: bool
    symbols: bool  # its rows are a list of symbols, not a history


class Walk(Struct, frozen=True):
    """A loop over rows."""

    loop: Block
    cursor: frozenset[str]  # the loop's variables
    positions: frozenset[str]  # those, and what is computed from them alone
    derived: frozenset[str]  # variables that hold something of the current row
    reads: tuple[Step, ...]  # the steps that use the current row
    looks_back: bool  # it also reads a neighbouring row
    gives: Gives

    @property
    def tests(self) -> list[Step]:
        return [step for step in self.reads if step.kind == "compare"]

    @property
    def takes_neighbours(self) -> bool:
        """It holds a row and its neighbour side by side, as `iloc[i]` and `iloc[i - 1]`."""
        taken = [step.text for step in self.reads if _WHOLE_ROWS.fullmatch(step.text)]
        return self.looks_back and "".join(taken).count(".iloc[") > 1


def find_walks(program: Program) -> list[Walk]:
    # Many loops may call one long function.
    role_in = cache(lambda name, block: _role(name, program.text_of(block)))
    return [walk for loop in program.loops if (walk := _as_walk(program, loop, role_in))]


def scanning_walks(program: Program, walks: list[Walk], conditions: list[Condition]) -> list[Walk]:
    """The walks that weigh each row's values, themselves or through a helper."""
    weighing = {condition.step.start for condition in conditions if _weighs(condition)}
    # A helper that fetches its own table is given a symbol, not a row.
    fetchers = program.functions_reaching(step.start for step in program.steps if _fetches(step))
    testers = program.functions_reaching(weighing) - fetchers
    return [
        walk
        for walk in walks
        if not _DRAWS.search(program.text_of(walk.loop))
        and (
            walk.takes_neighbours
            or any(test.start in weighing for test in walk.tests)
            or any(helper in testers for _, helper in calls_with_row(program, walk))
        )
    ]


def share_by_row(program: Program, scans: list[Walk], conditions: list[Condition]) -> float:
    """Of the file's tests, those that these loops make. Few, if they only find a level for the real rule."""
    helpers = program.functions_called(
        helper for walk in scans for _, helper in calls_with_row(program, walk)
    )
    by_row = {test.start for walk in scans for test in walk.tests}
    by_row |= {step.start for helper in helpers for step in program.steps_in(helper)}
    inside = sum(condition.step.start in by_row for condition in conditions if _weighs(condition))
    inside = max(inside, bool(scans))
    outside = sum(condition.step.start not in by_row for condition in conditions if condition.is_rule)
    return inside / (inside + outside or 1)


def given_rows(program: Program, conditions: list[Condition]) -> list[int]:
    """Where a rule is written for whichever row its caller names."""
    rulers = {program.function_at(condition.step.start) for condition in conditions if condition.is_rule}
    return sorted(
        function.start
        for function in filter(None, rulers)
        if not set(function.parameters).isdisjoint(_ROW_OR_EARLIER.findall(program.text_of(function)))
    )


def _weighs(condition: Condition) -> bool:
    """Testing a flag for equality only reads a decision that was made elsewhere."""
    if condition.in_helper or condition.on_account or condition.subjects == {"score"}:
        return False
    text = condition.step.text
    return (condition.on_market or not condition.against_zero) and any(
        sign in text for sign in ("<", ">", "max", "min")
    )


def calls_with_row(program: Program, walk: Walk) -> list[tuple[Step, Block]]:
    row = walk.positions | walk.derived
    return [(call, helper) for call, helper in program.calls_in(walk.loop) if call.names & row]


def _as_walk(program: Program, loop: Block, role_in: RoleIn) -> Walk | None:
    steps = program.steps_in(loop)
    if loop.kind == "while":
        cursor = names_in(loop.over) & {step.target for step in steps if step.kind == "update"}
    else:
        cursor = names_in(loop.name) - {"_"}
    if not cursor or _runs_over_other_things(loop.over):
        return None
    if _takes_batches(loop, program.text_of(loop)):
        return None

    gives = _what_it_gives(program, loop, cursor, role_in)
    walk = _follow_cursor(loop, cursor, steps, gives)
    counts = loop.kind == "while" or bool(_OVER_POSITIONS.search(loop.over))
    if gives.dates or (walk.reads and (gives.rows or counts)):
        return walk
    # Any other collection, such as a list of candidates, must hold row numbers.
    numbered = (index for step in walk.reads for index in _ROW_NUMBER.findall(step.text))
    return walk if any(names_in(index) & walk.positions for index in numbered) else None


def _runs_over_other_things(over: str) -> bool:
    """In `range(params.window, len(table))`, only the length says what is counted."""
    counted = _COUNTED.search(over)
    return bool(_NOT_ROWS.search(counted[1] if counted else over)) and not _OVER_ROWS.search(over)


def _fetches(step: Step) -> bool:
    return step.kind == "assign" and bool(_FETCHES.match(step.text))


def _takes_batches(loop: Block, body: str) -> bool:
    stride = _IN_STEPS.search(loop.over)
    return stride is not None and f"[{loop.name}:{loop.name}+{stride[1]}]" in body.replace(" ", "")


def _what_it_gives(program: Program, loop: Block, cursor: frozenset[str], role_in: RoleIn) -> Gives:
    """Told by what the loop runs over, or by what is done with its variable, here or in a helper."""
    body = program.text_of(loop)
    roles_in_helpers = {role_in(name, helper) for name, helper in _receivers(program, loop)}
    gives_items = loop.kind == "for" and not _GIVES_KEYS.search(loop.over)
    gives_bars = gives_items and not cursor.isdisjoint(_BAR_FIELD.findall(body))
    return Gives(
        rows=bool(
            _OVER_ROWS.search(loop.over) or gives_bars or (gives_items and _OVER_LEVELS.search(loop.over))
        ),
        dates=bool(_OVER_DATES.search(loop.over))
        or (gives_items and loop.name in _ROW_LABEL.findall(body))
        or "date" in {role_in(loop.name, loop), *roles_in_helpers},
        row_numbers="len(" in loop.over
        or ".shape[0]" in loop.over
        or ("range(" in loop.over and "index" in roles_in_helpers),
        symbols=not cursor.isdisjoint(_SYMBOL_FIELD.findall(body)),
    )


def _role(name: str, text: str) -> Role:
    """A date has a period taken from it, and an index stands in brackets."""
    if ("imedelta(" in text or "DateOffset(" in text) and name in _MOVED_BACK.findall(text):
        return "date"
    uses = (f"[{name}]", f"[{name} ", f":{name}]", f": {name} + 1]", f":{name}+1]")
    return "index" if any(use in text for use in uses) else None


def _receivers(program: Program, loop: Block) -> Iterator[tuple[str, Block]]:
    """Each function that is given the loop's variable, with its name for it."""
    for call, helper in program.calls_in(loop):
        arguments = [argument.strip() for argument in call.text.strip("()").split(",")]
        for name, given in zip(helper.parameters, arguments, strict=False):
            keyword, _, value = given.rpartition("=")
            if value == loop.name:
                yield keyword or name, helper


def _follow_cursor(loop: Block, cursor: frozenset[str], steps: list[Step], gives: Gives) -> Walk:
    """Traces the loop's variables through its body. A position is no row until something is looked up."""
    positions = set(cursor)
    derived = set(cursor) if gives.rows else set()
    reads = []
    looks_back = False
    for step in steps:
        # What is fetched at each turn is a new table: a symbol's history, or a day's market.
        if _fetches(step):
            continue
        indexes = _indexes(step.text, positions) if step.names & positions else []
        calls = step.kind == "call" or (gives.dates and _CALLS_FUNCTION.match(step.text))
        hands_over = (gives.row_numbers or gives.dates) and calls and step.names & cursor
        uses_row = indexes or hands_over or step.names & derived
        if uses_row:
            reads.append(step)
            looks_back |= any(map(_NEIGHBOUR.fullmatch, indexes))
        if step.kind == "assign" and "[" not in step.target and (uses_row or step.names & positions):
            (derived if uses_row else positions).update(names_in(step.target))
    return Walk(loop, cursor, frozenset(positions), frozenset(derived), tuple(reads), looks_back, gives)


def _indexes(text: str, positions: set[str]) -> list[str]:
    """The subscripts in `text` that depend on the loop's position."""
    return [
        index
        for table, index in _SUBSCRIPT.findall(text)
        if names_in(index) & positions and not _NOT_ROWS.search(table)
    ]
