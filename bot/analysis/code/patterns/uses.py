"""What becomes of each comparison: where it is made, and what follows when it holds."""

import re
from collections import defaultdict

from bot.analysis.code.patterns.program import Block, Program
from bot.analysis.code.patterns.shapes import Shapes
from bot.analysis.code.patterns.vocabulary import stems_in
from bot.analysis.code.patterns.wording import Places

_READ_CHARACTERS = 600  # around a comparison
_IN_BRANCH = re.compile(r"(?:el)?if\b|and\b|or\b|\(")
_BRANCH_BODY = re.compile(r": *\n\s*(.{1,80})")
_IN_BODY = re.compile(
    r"(?P<skips>continue)|(?P<stops>break)|(?P<refuses>return *(?:None|False)?$)|(?P<accepts>return True)"
    r"""|(?P<answers>return)|(?P<asks>if )|(?P<says>print|log|st\.)|(?P<keeps>.*\.append\()|(?P<adds>.*[-+]= )"""
    r"""|(?P<flags>.*= (?:True|False|-?1)$)|(?P<names>.*= f?["'])"""
)
_IN_LINE = re.compile(r"(?P<returned>return)|(?P<chooses>.* if )|(?P<column>.*\] *=[^=])|(?P<mask>.*[&|\[])")


def uses(program: Program, shapes: Shapes) -> Places:
    row_tests: dict[int, str] = {}
    for walk in shapes.walks:
        for test in walk.tests:
            row_tests[test.start] = (
                "by symbol" if walk.gives.symbols else "nested" if test.start in row_tests else "by row"
            )
    places: Places = defaultdict(set)
    owners: set[tuple[Block | None, bool]] = set()
    for condition in shapes.conditions:
        start = condition.step.start
        where = row_tests.get(start, "once")
        outcome, body = _outcome(program.code, start)
        sides, kind = condition.sides, condition.kind
        places["uses"] |= {sides, f"{sides} {where}", f"{sides} {outcome}"}
        places["uses"] |= {f"{kind} {where}", f"{kind} {outcome}", f"{kind} {where} {outcome}"}
        places["then"] |= {f"{'rule' if condition.is_rule else 'test'} {stem}" for stem in stems_in(body)}
        if condition.is_rule:
            places["rules"] |= stems_in(condition.step.text)
            owners.add((program.function_at(start), start in row_tests))
    for function, by_row in owners:
        name, parameters = (function.name, function.parameters) if function else ("script", ())
        places["rulers"] |= {f"{'rows' if by_row else 'once'} {stem}" for stem in stems_in(name)}
        places["rulers"] |= {f"takes {stem}" for stem in stems_in(" ".join(parameters))}
    return places


def _outcome(code: str, start: int) -> tuple[str, str]:
    """What is done with the answer, and the first line of the branch that it opens."""
    before = code[max(start - _READ_CHARACTERS, 0) : start].rpartition("\n")[2].lstrip()
    if _IN_BRANCH.match(before) and (body := _BRANCH_BODY.search(code, start, start + _READ_CHARACTERS)):
        line = body[1].rstrip()
        return _name_of(_IN_BODY.match(line), "sets"), line
    return _name_of(_IN_LINE.match(before), "kept"), ""


def _name_of(match: re.Match[str] | None, otherwise: str) -> str:
    return (match and match.lastgroup) or otherwise
