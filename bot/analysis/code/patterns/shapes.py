"""What the syntax tree shows, whatever the variables are called."""

from bot.analysis.code.patterns import backtests, columns, rows, searches
from bot.analysis.code.patterns.conditions import find_conditions
from bot.analysis.code.patterns.program import Program
from bot.model.code import Pattern

# A loop with a smaller share of the tests is a side job.
_MAIN_WORK = 0.2


class Shapes:
    def __init__(self, program: Program, walks: list[rows.Walk], *, long_lookback: bool) -> None:
        self.walks = walks
        self.conditions = find_conditions(program)
        self.masks, self.value_tests = columns.column_filters(program, self.conditions)
        # A mask filters whole columns, even inside a loop over dates.
        masks = set(self.masks)
        on_values = [condition for condition in self.conditions if condition.step.start not in masks]
        self.scans = rows.scanning_walks(program, walks, on_values)
        self.takes_neighbours = any(walk.takes_neighbours for walk in self.scans)
        self.share_by_row = rows.share_by_row(program, self.scans, self.conditions)
        self.mainly_scans = self.takes_neighbours or self.share_by_row >= _MAIN_WORK
        self.given_rows = rows.given_rows(program, self.conditions)
        self.simulations = backtests.simulations(program, walks)
        self.searches = searches.level_lookups(program, walks, on_market=True) or searches.repeated_searches(
            program, walks, self.scans, long_lookback=long_lookback
        )
        self.searches_far_back = long_lookback and bool(self.searches)
        self.rankings = columns.rankings(program)
        self.groups = columns.group_operations(program)

    @property
    def filters(self) -> list[int]:
        return self.masks + self.value_tests + self.groups + self.rankings

    @property
    def pattern(self) -> Pattern:
        """What the shapes alone suggest."""
        if self.searches:
            return "model-c"
        if self.mainly_scans or (self.given_rows and not self.masks):
            return "model-b"
        return "model-a" if self.filters else "other"
