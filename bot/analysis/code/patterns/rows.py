"""Loops that go through a table row by row, and those that search it again at every row."""

import re

from msgspec import Struct

from bot.analysis.code.patterns.program import Block, Program, Step, names_in

_OVER_ROWS = re.compile(
    r"""\.iter(?:rows|tuples)\(|\.to_dict\(.*records|\[["'](?:adj )?close["']\]"""
    r"""|(?<!ticker)(?<!symbol)(?<!code)["']\]\.(?:values\b(?!\()|to_numpy\()""",
    re.I,
)
_NEIGHBOUR = re.compile(r"[\w (-]+[-+][\w )]+")
_OVER_DATES = re.compile(r"\.index\b(?!\()|(?:\b|_)(?:dates|days|sessions|date_range)\b")
_OVER_POSITIONS = re.compile(r"\b(?:a?range|enumerate)\(")
_NOT_ROWS = re.compile(
    r"ticker|symbol|stock|instrument|codes|column|file|batch|param|result|retr|attempt|simul|epoch|trial",
    re.I,
)
_SUBSCRIPT = re.compile(r"(\b\w+|[\])])\[(?=([^\[\]]{1,60}))")
_ROW_NUMBER = re.compile(r"\.iloc\[([^\[\]:,]{1,60})[\],]")
_WHOLE_ROWS = re.compile(r"(?:[\w.]+\.iloc\[[\w +-]+\](?:, *)?)+")
_CALLS_FUNCTION = re.compile(r"(?:self\.)?\w+\([^(),]+,")
_FEW_TURNS = re.compile(r"range\((?:-?\d, *)?-?\d\)|.*\[:\d\]")
_DRAWS = re.compile(r"\b(?:plt|ax\w{0,3})\.\w+\(")
_PICKS_POINT = re.compile(r"\.(?:idx|arg)(?:max|min)\(|find_peaks\(|argrel\w+\(")
_DATE_WINDOW = re.compile(r"[Tt]imedelta\(|DateOffset\(")
_MOVED_BACK = re.compile(r"\b(\w+) *- *(?:\w+\.)?(?:[Tt]imedelta|DateOffset)\(")
_LEVEL_FINDER = re.compile(r"(?:\b|_)(?:levels?|pivots?|significance|swing|support|resistance)(?:\b|_)")
_HISTORY_SLICE = re.compile(r"\[[^\[\]:]{0,40}:[^\[\]]{0,40}\]|\.index *[<>]")


class Walk(Struct, frozen=True):
    """A loop over rows."""

    loop: Block
    cursor: frozenset[str]  # the loop's variables
    positions: frozenset[str]  # those, and what is computed from them alone
    derived: frozenset[str]  # variables that hold something of the current row
    reads: tuple[Step, ...]  # the steps that use the current row
    looks_back: bool  # it also reads a neighbouring row
    over_dates: bool

    @property
    def tests(self) -> list[Step]:
        return [step for step in self.reads if step.kind == "compare"]

    @property
    def takes_neighbours(self) -> bool:
        """It holds a row and its neighbour side by side, as `iloc[i]` and `iloc[i - 1]`."""
        taken = [step.text for step in self.reads if _WHOLE_ROWS.fullmatch(step.text)]
        return self.looks_back and "".join(taken).count(".iloc[") > 1


def find_walks(program: Program) -> list[Walk]:
    return [walk for loop in program.loops if (walk := _as_walk(program, loop))]


def scanning_walks(program: Program, walks: list[Walk]) -> list[Walk]:
    """The walks that weigh each row's values, themselves or through a helper."""
    testers = program.functions_reaching(step.start for step in program.steps if _weighs(step))
    return [
        walk
        for walk in walks
        if not _DRAWS.search(program.text_of(walk.loop))
        and (
            walk.takes_neighbours
            or any(map(_weighs, walk.tests))
            or any(helper in testers for _, helper in _calls_with_row(program, walk))
        )
    ]


def _weighs(step: Step) -> bool:
    """Testing a flag for equality only reads a decision that was made elsewhere."""
    return step.kind == "compare" and ("<" in step.text or ">" in step.text)


def repeated_searches(program: Program, walks: list[Walk], *, long_lookback: bool) -> list[int]:
    """Where a walk starts a second search of the history, and where that search is."""
    # Without a sign of levels, rows within dates are more likely one day's symbols than its history.
    about_levels = long_lookback or bool(_LEVEL_FINDER.search(program.code))
    if about_levels:
        searching = [*scanning_walks(program, walks), *(walk for walk in walks if walk.tests)]
    else:
        searching = [walk for walk in scanning_walks(program, walks) if not _OVER_ROWS.search(walk.loop.over)]
    inner_loops = {walk.loop.start for walk in searching if not _FEW_TURNS.fullmatch(walk.loop.over)}
    searches = sorted(inner_loops | {match.start() for match in _PICKS_POINT.finditer(program.code)})
    searchers = program.functions_reaching(searches)
    # Taking the extreme of a long window is a search too, unless it is one filter in a comparison of rows.
    windows = [match.start() for match in _DATE_WINDOW.finditer(program.code)] if long_lookback else []
    window_readers = program.functions_reaching(windows)

    for walk in walks:
        loop = walk.loop
        if _FEW_TURNS.fullmatch(loop.over):
            continue
        found = [start for start in searches if loop.start < start < loop.end]
        found += [call.start for call, helper in _calls_with_row(program, walk) if helper in searchers]
        if not found and not walk.looks_back and walk.over_dates:
            found = _window_searches(program, walk, windows, window_readers)
        if found:
            return [loop.start, *found]
    return []


def level_lookups(program: Program, walks: list[Walk]) -> list[int]:
    """Where a walk hands each row to a level finder that is defined in another file."""
    defined = {function.name for function in program.functions}
    for walk in walks:
        calls = [
            step.start
            for step in walk.reads
            if step.kind == "call"
            and step.target not in defined
            and step.names & walk.cursor
            and len(step.names) > 1
            and not step.target.endswith(".append")
            and _LEVEL_FINDER.search(step.target)
        ]
        if calls:
            return [walk.loop.start, *calls]
    return []


def _window_searches(program: Program, walk: Walk, windows: list[int], readers: set[Block]) -> list[int]:
    loop = walk.loop
    places = [(start, loop) for start in windows if loop.start < start < loop.end]
    places += [(call.start, helper) for call, helper in _calls_with_row(program, walk) if helper in readers]
    return [start for start, block in places if _takes_extreme(program.text_of(block))]


def _takes_extreme(text: str) -> bool:
    return (".max(" in text or ".min(" in text) and bool(_HISTORY_SLICE.search(text))


def _calls_with_row(program: Program, walk: Walk) -> list[tuple[Step, Block]]:
    row = walk.positions | walk.derived
    return [(call, helper) for call, helper in program.calls_in(walk.loop) if call.names & row]


def _as_walk(program: Program, loop: Block) -> Walk | None:
    steps = program.steps_in(loop)
    if loop.kind == "while":
        cursor = names_in(loop.over) & {step.target for step in steps if step.kind == "update"}
    else:
        cursor = names_in(loop.name) - {"_"}
    counts = loop.kind == "while" or bool(_OVER_POSITIONS.search(loop.over))
    gives_rows = bool(_OVER_ROWS.search(loop.over))
    if not cursor or (not gives_rows and _NOT_ROWS.search(loop.over)):
        return None

    over_dates = bool(_OVER_DATES.search(loop.over)) or _gives_dates(program, loop)
    walk = _follow_cursor(loop, cursor, steps, gives_rows=gives_rows, over_dates=over_dates)
    if over_dates or (walk.reads and (gives_rows or counts)):
        return walk
    # Any other collection, such as a list of candidates, must hold row numbers.
    numbered = (index for step in walk.reads for index in _ROW_NUMBER.findall(step.text))
    return walk if any(names_in(index) & walk.positions for index in numbered) else None


def _gives_dates(program: Program, loop: Block) -> bool:
    """The loop's variable has a period taken from it, in the loop or in a function that it is handed to."""
    places = [(loop.name, loop)]
    for call, helper in program.calls_in(loop):
        arguments = [argument.strip() for argument in call.text.strip("()").split(",")]
        places += [
            (name, helper)
            for name, given in zip(helper.parameters, arguments, strict=False)
            if given == loop.name
        ]
    return any(name in _MOVED_BACK.findall(program.text_of(block)) for name, block in set(places))


def _follow_cursor(
    loop: Block, cursor: frozenset[str], steps: list[Step], *, gives_rows: bool, over_dates: bool
) -> Walk:
    """Traces the loop's variables through its body. A position is no row until something is looked up."""
    spans_table = "len(" in loop.over or ".shape[0]" in loop.over or over_dates
    positions = set(cursor)
    derived = set(cursor) if gives_rows else set()
    reads = []
    looks_back = False
    for step in steps:
        indexes = _indexes(step.text, positions) if step.names & positions else []
        calls = step.kind == "call" or (over_dates and _CALLS_FUNCTION.match(step.text))
        hands_over = spans_table and calls and step.names & cursor
        uses_row = indexes or hands_over or step.names & derived
        if uses_row:
            reads.append(step)
            looks_back |= any(map(_NEIGHBOUR.fullmatch, indexes))
        if step.kind == "assign" and "[" not in step.target and (uses_row or step.names & positions):
            (derived if uses_row else positions).update(names_in(step.target))
    return Walk(loop, cursor, frozenset(positions), frozenset(derived), tuple(reads), looks_back, over_dates)


def _indexes(text: str, positions: set[str]) -> list[str]:
    """The subscripts in `text` that depend on the loop's position."""
    return [
        index
        for table, index in _SUBSCRIPT.findall(text)
        if names_in(index) & positions and not _NOT_ROWS.search(table)
    ]
