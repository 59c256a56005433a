import pytest

from bot.analysis.verdict import decide
from bot.model.change import Change
from bot.model.config import Allowed, Config
from bot.model.finding import INCOMPLETE, Allowance, Finding, Place, Unscanned
from bot.model.report import Report

GAP = (Unscanned("big.txt", "too large"),)
DEFAULTS = Config()


def finding(level, kind="secret", paths=("a.py",)):
    return Finding(
        kind, level, "a-rule", "Found.", "Act.", "f1", places=tuple(Place(path=path) for path in paths)
    )


def decided(*findings, unscanned=(), config=DEFAULTS, **fields):
    report = Report(base="b", head="h", verdict="incomplete", findings=findings, unscanned=unscanned)
    return decide(report, Change("b", "h", (), **fields), config)


@pytest.mark.parametrize(
    ("level", "unscanned", "verdict"),
    [
        ("block", GAP, "blocked"),
        ("warn", GAP, "incomplete"),
        ("warn", (), "attention"),
        ("note", (), "clean"),
    ],
)
def test_the_first_row_that_applies_wins(level, unscanned, verdict):
    assert decided(finding(level), unscanned=unscanned).verdict == verdict


def test_a_rule_outranks_its_kind_and_a_kind_leaves_notes_alone():
    assert decided(finding("warn"), config=Config(levels={"secret": "block"})).verdict == "blocked"
    assert decided(finding("note"), config=Config(levels={"secret": "block"})).verdict == "clean"
    assert (
        decided(finding("warn"), config=Config(levels={"secret": "block", "a-rule": "note"})).verdict
        == "clean"
    )


def test_an_allowed_path_does_not_cover_the_same_value_elsewhere():
    config = Config(allow=Allowed(paths=("tests/",)))
    assert decided(finding("block", paths=["tests/a.py"]), config=config).verdict == "clean"
    assert decided(finding("block", paths=["tests/a.py", "a.py"]), config=config).verdict == "blocked"


def test_allowing_an_incomplete_scan_allows_no_finding():
    allowances = (Allowance(INCOMPLETE, "mona", "read by hand"), Allowance("other", "mona", "stale"))
    assert decided(unscanned=GAP, allowances=allowances).verdict == "clean"
    report = decided(finding("block"), unscanned=GAP, allowances=allowances)
    assert (report.verdict, report.allowances) == ("blocked", allowances[:1])


def test_a_force_pushed_secret_stays_a_note_until_it_is_allowed():
    first = decided(earlier_findings=(finding("block"),))
    second = decided(earlier_findings=first.findings, config=Config(levels={"a-rule": "block"}))
    assert second.verdict == "clean"
    assert [item.force_pushed for item in second.findings] == [True]
    rotated = (Allowance("f1", "mona", "rotated"),)
    assert decided(earlier_findings=first.findings, allowances=rotated).findings == ()
