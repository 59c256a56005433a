"""A Python file reduced to what patterns are made of: loops, assignments, comparisons and calls."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from ast_grep_py import SgNode
from msgspec import Struct

from bot.analysis.code.languages import kinds
from bot.analysis.code.source import Source, span
from bot.analysis.reachable import reachable

# Longer expressions are cut, so that deep nesting costs no more than flat code.
_MAX_TEXT = 400
_MAX_LOOP_DEPTH = 8

StepKind = Literal["assign", "update", "compare", "call"]

_STEP_FIELDS: dict[str, tuple[StepKind, str, str]] = {
    "assignment": ("assign", "left", "right"),
    "augmented_assignment": ("update", "left", "right"),
    "call": ("call", "function", "arguments"),
}
_NODES = {
    "any": [
        kinds("function_definition for_statement while_statement assignment augmented_assignment"),
        {
            "kind": "comparison_operator",
            "regex": "[<>]|== *(True|-?1|.(?i:buy|sell|long|short).)$|==.*(max|min)",
        },
        {"kind": "call", "has": {"field": "function", "regex": r"^(self\.)?\w+$|\.(append|[gl][te])$"}},
        {"kind": "list_comprehension", "regex": r"(?s)(range|\.iterrows|\.itertuples)\(.*\sif\s"},
    ]
}
_OPERATORS = {".gt": " > ", ".lt": " < ", ".ge": " >= ", ".le": " <= "}
# With a string for its argument, it builds a query or compares dates.
_COMPARING_CALL = re.compile(r"""(.*)(\.[gl][te])\(([^"'].*)\)""", re.S)
# Another object's method that is handed a row. Looking at every call's arguments is slow, so the text is asked first.
_HANDED_ROW = r"[(, ]\w+\.iloc\[\w+\][,)]"
_CALL_WITH_ROW = {"kind": "call", "has": {"field": "arguments", "regex": _HANDED_ROW}}
# Strings, lengths and a row's symbol are skipped: what is fetched for a symbol is a new table, not that row.
_NAME = re.compile(
    r"""["'][^"'\n]*["']|\blen\([^()]*\)"""
    r"""|\b\w+(?:\.|\[["']|\.get\(["'])(?i:symbol|ticker|(?:ts_)?code|代码)\b["']?"""
    r"|((?<![\w.])(?:self\.)?[^\W\d]\w*)"
)
# Functions that show or test results compare values too, but find nothing.
_BYSTANDER = re.compile(
    r"^_*(?:plot|draw|render|print|display|show|format|test)(?:_|$)|_plot$|^setup"
    r"|^_*(?:create|make|build|generate|save)_.*(?:chart|plot|report)"
)
_DEFINITION = re.compile(r"(?:def|class) (\w+)")
_IMPORT = re.compile(r"\n *(?:from|import) ([^\n(]*(?:\([^()]*\))?)")
_PARAMETER = re.compile(r"[(,]\s*(?!self\b|cls\b)(\w+)(?=\s*[,:=)])")
_ROWS_OR_DATES = re.compile(
    r"""range\(|\.index(?:\[.*\])?$|\.iter(?:rows|tuples)\(\)\)?$|^[\w.]*(?:pivot|peak|swing)\w*\("""
    r"""|\[["'](?i:(?:adj )?close)["']\](?:\.values|\.to_?(?:list|numpy)\(\))?$"""
)
_ROW_KEY = re.compile(r"[\[,] *[\w .]+(?=[\]\[,)])")
_TIME_OR_SIZE = re.compile(
    r"(?i:(?<![a-z])(?:date|time|datetime|timestamp|days)(?![a-z])|\.index|\.hour|\.year|日期)"
    r"|\.(?:shape|size|empty|count|notna|isna)\b|^len\("
)
# As in `'green' if close > open else 'red'`.
_PICKS_WORDING = re.compile(r"""["'] +if +\(?$""")


class Step(Struct, frozen=True, gc=False):
    kind: StepKind
    start: int
    target: str  # what is assigned to, or called
    text: str  # the value, the comparison or the arguments
    names: frozenset[str]  # the variables that `text` reads

    @property
    def writes(self) -> bool:
        return self.kind in ("assign", "update") or self.target.endswith(".append")


class Block(Struct, frozen=True, gc=False):
    """A function or a loop."""

    kind: Literal["function", "for", "while"]
    start: int
    end: int
    name: str  # a function's name, or a loop's variables
    over: str = ""  # what a loop runs over, or its condition
    parameters: tuple[str, ...] = ()  # a function's, without `self`


@lru_cache(maxsize=4096)
def names_in(text: str) -> frozenset[str]:
    return frozenset(filter(None, _NAME.findall(text)))


class Program:
    def __init__(self, source: Source) -> None:
        self.code = source.code
        self.steps: list[Step] = []
        self.loops: list[Block] = []
        self.functions: list[Block] = []
        self._values: dict[str, str] = {}
        self._read(source)
        self._starts = [step.start for step in self.steps]

    def steps_in(self, block: Block) -> list[Step]:
        return self.steps[bisect_left(self._starts, block.start) : bisect_left(self._starts, block.end)]

    def function_at(self, position: int) -> Block | None:
        """The function that began last before the position, if it has not ended."""
        index = bisect_left(self.functions, position, key=lambda function: function.start)
        function = self.functions[index - 1] if index else None
        return function if function and position < function.end else None

    def text_of(self, block: Block) -> str:
        return self.code[block.start : block.end]

    def calls_in(self, block: Block) -> Iterator[tuple[Step, Block]]:
        """Each call of one of the file's own functions, with that function."""
        for step in self.steps_in(block):
            if step.kind == "call" and (function := self._by_name.get(step.target.rpartition(".")[2])):
                yield step, function

    def functions_reaching(self, positions: Iterable[int]) -> set[Block]:
        """The functions that hold one of `positions`, or call a function that does, however indirectly."""
        ordered = [*sorted(positions), len(self.code)]
        holders = (f for f in self.functions if ordered[bisect_left(ordered, f.start)] < f.end)
        return reachable(holders, lambda function: self._callers.get(function, set()))

    def functions_called(self, first: Iterable[Block]) -> set[Block]:
        """These functions, and those that they call, however indirectly."""
        return reachable(first, lambda function: {callee for _, callee in self.calls_in(function)})

    @cached_property
    def defined(self) -> list[str]:
        """The names of all classes and functions, those that only show results too."""
        return _DEFINITION.findall(self.code)

    @cached_property
    def imports(self) -> str:
        return " ".join(_IMPORT.findall("\n" + self.code))

    @cached_property
    def _by_name(self) -> dict[str, Block]:
        return {function.name: function for function in self.functions}

    @cached_property
    def _callers(self) -> dict[Block, set[Block]]:
        callers: dict[Block, set[Block]] = {}
        for caller in self.functions:
            for _, function in self.calls_in(caller):
                callers.setdefault(function, set()).add(caller)
        return callers

    def _read(self, source: Source) -> None:
        skip_until = 0
        open_loops: list[int] = []
        hands_rows = ".iloc[" in self.code and re.search(_HANDED_ROW, self.code)
        for node in source.find_all({"any": [*_NODES["any"], _CALL_WITH_ROW]} if hands_rows else _NODES):
            start, end = span(node)
            if start < skip_until:
                continue
            kind = node.kind()
            if kind == "function_definition":
                name = self._field(node, "name")
                if _BYSTANDER.search(name.lower()):
                    skip_until = end
                else:
                    parameters = tuple(_PARAMETER.findall(self._field(node, "parameters")))
                    self.functions.append(Block("function", start, end, name, parameters=parameters))
            elif kind in ("for_statement", "while_statement", "list_comprehension"):
                open_loops = [*(outer_end for outer_end in open_loops if outer_end > start), end]
                if len(open_loops) > _MAX_LOOP_DEPTH:
                    skip_until = end
                else:
                    self.loops.append(self._loop(node, start, end))
            elif kind in _STEP_FIELDS:
                self._read_step(node, kind, start, end)
            elif self._tests_values(start, end):
                self._add("compare", start, "", self._cut(start, end))

    def _read_step(self, node: SgNode, kind: str, start: int, end: int) -> None:
        step_kind, target_field, value_field = _STEP_FIELDS[kind]
        target = self._field(node, target_field)
        if step_kind != "call" or target[-3:] not in _OPERATORS:
            self._add(step_kind, start, target, self._field(node, value_field))
        elif (call := _COMPARING_CALL.fullmatch(self._cut(start, end))) and self._tests_values(start, end):
            self._add("compare", start, "", call[1] + _OPERATORS[call[2]] + call[3])

    def _loop(self, node: SgNode, start: int, end: int) -> Block:
        if node.kind() == "while_statement":
            return Block("while", start, end, "", self._field(node, "condition"))
        header = next((child for child in node.children() if child.kind() == "for_in_clause"), node)
        return Block("for", start, end, self._field(header, "left"), self._iterable(header))

    def _tests_values(self, start: int, end: int) -> bool:
        """False for a comparison that picks a word, guards a division, is only counted, or is about times and sizes."""
        is_counted = self.code.startswith((").sum(", ".sum("), end)
        if is_counted or _PICKS_WORDING.search(self.code, max(start - 10, 0), start):
            return False
        if self.code.endswith(" if ", 0, start) and self.code.startswith("> 0 else", end - 3):
            return False
        # A date that only selects a row, as in `df.at[date, "close"]`, is not what is compared.
        return not _TIME_OR_SIZE.search(_ROW_KEY.sub("[", self._cut(start, end)))

    def _iterable(self, node: SgNode) -> str:
        """What a `for` loop runs over, looked up if it is a variable that holds rows, dates or pivots."""
        over = self._field(node, "right")
        value = self._values.get(over, "")
        return value if _ROWS_OR_DATES.search(value) else over

    def _field(self, node: SgNode, name: str) -> str:
        child = node.field(name)
        return self._cut(*span(child)) if child else ""

    def _cut(self, start: int, end: int) -> str:
        return self.code[start : min(end, start + _MAX_TEXT)]

    def _add(self, kind: StepKind, start: int, target: str, text: str) -> None:
        if kind == "assign":
            self._values[target] = text
        self.steps.append(Step(kind, start, target, text, names_in(text)))
