"""Loops that keep a trader's account: what is held, what it cost and what it earned."""

import re
from bisect import bisect_right

from bot.analysis.code.patterns.program import Program, Step, names_in
from bot.analysis.code.patterns.rows import Walk, calls_with_row

# Each costs a pass over the loop's text.
_MAX_TRIPS = 20

_ARITHMETIC = re.compile(r"[\w\])] *[-*/] *[\w(]")
_BUILDS_RECORD = re.compile(r"[{=]")
_CASH_AND_SHARES = re.compile(r"\(?(\w+) *\+ *\(?(\w+) *\*")
_GAIN_ON = re.compile(r"/ *([\w.]+)\)? *- *1\b|- *([\w.]+)\) *[*/]")
_GAIN_TIMES_SIZE = re.compile(r"\([^()]+ - [^()]+\) *\* *[A-Za-z]")
_PROFIT = re.compile(r"""(?i:(?<!take_)(?:pnl|profit))\w{0,20}["']? *[=:] *[\w(]{0,40} *[-/] *[\w(]""")
_GROWTH = re.compile(r"^\(?1(?:\.0)?\+|\]/\w")
_ACCOUNT_NAME = re.compile("(?i)capital|equity|cash|balance|money")
_MARGIN = re.compile(r"\n([ \t]*)\S")
_FLAG_VALUES = {"True", "False", "None", "0", "1", "-1", "0.0"}


def held_positions(program: Program, walks: list[Walk]) -> list[int]:
    """Gains that add up while a flag carries over from row to row, or an account that pays and is paid."""
    for walk in walks:
        worked_out = {step.target for step in walk.reads if _GAIN_TIMES_SIZE.match(step.text)}
        gains = [
            step.start
            for step in walk.reads
            if _adds_up_gain(step) or (step.kind == "update" and step.text in worked_out)
        ]
        if gains and (_carries_flag(program, walk) or _pays_and_is_paid(program, walk)):
            return [walk.loop.start, *gains]
        if growth := [step.start for step in walk.reads if _compounds(program, step)]:
            return [walk.loop.start, *growth]
        if swaps := _stakes(walk) or _swaps(walk) or _valuations(walk) or _round_trips(program, walk):
            return [walk.loop.start, *swaps]
    return []


def account_in_helpers(program: Program, walks: list[Walk]) -> list[int]:
    """A walk calls functions that take the price of shares from an amount, and add it to the same amount."""
    called = (helper for walk in walks for _, helper in calls_with_row(program, walk))
    steps = {step for helper in program.functions_called(called) for step in program.steps_in(helper)}
    updates = [step for step in steps if step.kind == "update" and step.names and "score" not in step.target]
    paying = {step.target for step in updates if program.code.startswith(f"{step.target} -=", step.start)}
    return sorted(
        step.start
        for step in updates
        if step.target in paying
        and "*" in step.text
        and program.code.startswith(f"{step.target} +=", step.start)
    )


def profit_after_exit(program: Program, walks: list[Walk]) -> list[int]:
    """For each trade, a walk goes on until a price is reached, and then the profit is worked out."""
    exits = [walk.loop.start for walk in walks if walk.tests and "break" in program.text_of(walk.loop)]
    exits.append(len(program.code))
    for loop in program.loops:
        search = exits[bisect_right(exits, loop.start)]
        for step in program.steps_in(loop):
            if step.start > search and step.writes and _PROFIT.search(f"{step.target}={step.text}"):
                return [search, step.start]
    return []


def _round_trips(program: Program, walk: Walk) -> list[int]:
    """One branch remembers a price, and another records the gain on it."""
    steps = program.steps_in(walk.loop)
    kept = {name for step in steps if step.writes and step.kind != "assign" for name in step.names}
    remembered = {
        name: step for step in walk.reads if step.kind == "assign" for name in names_in(step.target)
    }
    trips = [
        (remembered[name], step)
        for step in walk.reads
        if step.writes and (step.kind != "assign" or step.target in kept)
        for name in map("".join, _GAIN_ON.findall(step.text))
        if name in remembered
    ]
    for entry, gain in trips[:_MAX_TRIPS]:
        if _in_other_branches(program.code, entry, gain):
            return [entry.start, gain.start] if _carries_flag(program, walk) else []
    return []


def _in_other_branches(code: str, first: Step, second: Step) -> bool:
    depth = first.start - code.rfind("\n", 0, first.start) - 1
    between = code[first.start : second.start + 1]
    return second.start < first.start or any(len(margin) < depth for margin in _MARGIN.findall(between))


def _compounds(program: Program, step: Step) -> bool:
    """An amount grows by the row's return, as in `worth = worth * (1 + gain)`."""
    growth = step.text.replace(" ", "")
    if step.kind == "update":
        return program.code.startswith(f"{step.target} *=", step.start) and bool(_GROWTH.search(growth))
    return step.kind == "assign" and growth.startswith(f"{step.target}*(1+")


def _adds_up_gain(step: Step) -> bool:
    adds_up = step.kind == "update" or (
        step.target.endswith(".append") and not _BUILDS_RECORD.search(step.text)
    )
    return adds_up and bool(_ARITHMETIC.search(step.text)) and len(step.names) > 1


def _pays_and_is_paid(program: Program, walk: Walk) -> bool:
    products = {step.target for step in walk.reads if step.kind == "update" and "*" in step.text}
    text = program.text_of(walk.loop)
    return any(f"{target} += " in text and f"{target} -= " in text for target in products)


def _stakes(walk: Walk) -> list[int]:
    """An account is staked on a return, and gets the gain. Its name counts: volume indexes grow so too."""
    gains = {step.target: step for step in walk.reads if step.kind == "assign" and "/" in step.text}
    return [
        step.start
        for step in walk.reads
        if step.kind == "update"
        and _ACCOUNT_NAME.search(step.target)
        and step.text in gains
        and step.target in gains[step.text].names
    ]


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
