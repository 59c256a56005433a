"""File types by path."""

import re
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis import file_types
from bot.analysis.file_types import classify_path
from bot.analysis.file_types.paths import TYPE_RULES
from bot.analysis.file_types.rulebook import Rulebook
from bot.model.config import Config
from bot.model.files import FileType, Origin

RULES = Path(file_types.__file__).parent
_LINES = Path(__file__).with_name("type_examples.txt").read_text(encoding="utf-8").splitlines()
EXAMPLES = [line.split() for line in _LINES if not line.startswith("#")]


@pytest.mark.parametrize("file_type", get_args(FileType))
def test_paths_have_the_type_that_a_maintainer_expects(file_type):
    expected = {path: (kind, rule) for kind, rule, *paths in EXAMPLES if kind == file_type for path in paths}
    assert expected
    assert {path: (classify_path(path).type, classify_path(path).rule) for path in expected} == expected


def test_every_type_rule_has_an_example():
    assert {rule.name for rule in Rulebook.load(*TYPE_RULES).rules} <= {rule for _, rule, *_ in EXAMPLES}


@pytest.mark.parametrize(
    ("path", "impact", "rule"),
    [
        ("src/Button.tsx", "user_facing", "component"),
        ("site.css", "user_facing", "stylesheet"),
        ("src/tax.py", "internal", "source"),
        ("schema.sql", "infrastructure", "query-language"),
        ("uv.lock", "infrastructure", "lock-file"),
        ("notes.xyz", "mixed", "no-rule"),
    ],
)
def test_a_result_has_an_impact_and_names_its_rule(path, impact, rule):
    kind = classify_path(path)
    assert (kind.impact, kind.rule) == (impact, rule)


def test_the_last_matching_setting_wins_and_keeps_the_origin():
    config = Config(types={"engine/": "database", "engine/*.pb.go": "api_route"})
    assert classify_path("engine/core.go", config).type == "database"
    kind = classify_path("engine/core.pb.go", config)
    assert (kind.type, kind.impact, kind.rule, kind.origin) == (
        "api_route",
        "user_facing",
        "settings",
        "generated",
    )
    assert classify_path("engine/core.go").type == "service"


@pytest.mark.parametrize(("names", "results"), [(TYPE_RULES, FileType), (["origins"], Origin)])
def test_every_rule_has_a_known_result_and_a_name_of_its_own(names, results):
    rules = Rulebook.load(*names).rules
    assert {rule.result for rule in rules} <= set(get_args(results))
    assert len({rule.name for rule in rules}) == len(rules)


def test_every_list_that_a_rule_names_is_defined():
    for names in (TYPE_RULES, ["origins"]):
        text = "\n".join((RULES / f"{name}.rules").read_text(encoding="utf-8") for name in names)
        assert set(re.findall(r" (\$\w+)", text)) <= set(re.findall(r"^\$\w+", text, re.MULTILINE))


def test_the_first_rule_whose_conditions_all_hold_wins():
    rulebook = Rulebook(
        "$c py go\na one\n  dir x\n  ext $c\n  not-stem skip\nb two\n  near x y\nc three\n  near z"
    )
    found = {path: rulebook.first_match(path) for path in ("X/f.GO", "x/skip.py", "x/z/f.rs", "f.py")}
    assert [rule and rule.name for rule in found.values()] == ["one", "two", "three", None]


def test_a_nearer_folder_whose_rule_does_not_fit_hides_no_outer_one():
    rulebook = Rulebook("a outer\n  near x\nb inner\n  near y\n  ext py")
    assert [rulebook.first_match(path).name for path in ("x/y/f.py", "x/y/f.go")] == ["inner", "outer"]


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="/._-aZ9 é\n\\", max_size=20))
def test_any_path_gets_a_type(path):
    assert classify_path(path).type in get_args(FileType)
