"""Labels and reviewers."""

import pytest

from bot.analysis.routing import route
from bot.model.code import CodeProfile
from bot.model.config import Condition, Config, Route
from bot.model.report import FileReport, Report, Routing


def file(file_type, code=None):
    return FileReport(
        "a", "added", 1, 0, file_type, "internal", "", "authored", "in-context", (), False, code=code
    )


BACKTEST = CodeProfile("backtest", "high", "backtest", (), None, 600, 3, 12, 0)
REPORT = Report(
    base="a",
    head="b",
    verdict="attention",
    purpose="feature",
    impact="internal",
    files=(file("service", BACKTEST), file("database")),
)


def test_routing_is_off_by_default():
    assert route(REPORT, Config()) == Routing()


@pytest.mark.parametrize(
    ("when", "matches"),
    [
        (Condition(), True),
        (Condition(type=("styling", "database")), True),
        (Condition(type=("styling",)), False),
        (Condition(purpose=("feature",), impact=("internal",), verdict=("attention",)), True),
        (Condition(purpose=("feature",), verdict=("blocked",)), False),
        (Condition(impact=("user_facing",)), False),
        (Condition(pattern=("backtest",), complexity=("high",)), True),
        (Condition(pattern=("other",)), False),
        (Condition(type=("database",), complexity=("high",)), False),
    ],
)
def test_every_key_must_match(when, matches):
    routing = route(REPORT, Config(routing=(Route(when, ("look",), ("ada",)),)))
    assert routing == (Routing(("look",), ("ada",), ("look",)) if matches else Routing((), (), ("look",)))


def test_names_are_given_once_whatever_their_spelling():
    routes = (Route(Condition(), ("DB",), ("@Ada",)), Route(Condition(), ("db",), ("ada", "acme/data")))
    assert route(REPORT, Config(routing=routes)) == Routing(("DB",), ("Ada", "acme/data"), ("DB",))
