import json
from pathlib import Path

import jsonschema
import msgspec
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.settings import load_settings
from bot.model.config import SETTINGS_PATH, Config
from tests import synthetic
from tests.checking import Project

DOCS = Path(__file__).parents[2] / "docs"
SOUND = "comment: findings\nlevels:\n  lock-file: off\nallow:\n  fingerprints: [012345678901]\n"


def load(*texts):
    return load_settings(tuple(text.encode() for text in texts))


@pytest.mark.parametrize(
    "saved",
    [
        SOUND.encode(),
        SOUND.encode("utf-8-sig"),
        SOUND.replace("\n", "\r\n").encode("utf-16"),
        SOUND.upper().encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    config, problems = load_settings((saved,))
    assert (config.comment, config.levels, problems) == ("findings", {"lock-file": "off"}, ())
    assert config.allow.fingerprints == ("012345678901",)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("coment: never", "'coment': did you mean 'comment'"),
        ("levels: {lock-file: loud}", "'loud' for 'levels.lock-file'"),
        ("levels: {lockfile: note}", "Unknown rule 'lockfile'"),
        ("levels: {secret: off}", "'levels.secret' cannot be off"),
        ("levels: [a]", "'levels' must be a map"),
        ("secrets: {block_by_name: maybe}", "'secrets.block_by_name' must be true or false"),
        ("secrets: {rules: [{id: mine, pattern: '(a'}]}", "Bad rule 'mine'"),
        ("secrets: {rules: [{id: mine}]}", "lacks a valid 'pattern'"),
        ("types: {'*.x': widget}", "'widget' for 'types.*.x'"),
        ("allow: {paths: ['[z-a]']}", "Bad path pattern '[z-a]'"),
        ("ignore: [b/]", "'ignore' is given twice"),
    ],
)
def test_a_bad_entry_is_named_and_the_rest_holds(text, named):
    config, problems = load(f"ignore: a/\n{text}\n")
    assert named in problems[0]
    assert config.ignore == ("a/",)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a: [", "not valid YAML at line"),
        ("[" * 50, "nested"),
        ("#" * 300_000, "larger"),
        ("- a", "must be a map"),
    ],
)
def test_an_unreadable_file_leaves_the_defaults(text, named):
    config, [problem] = load(text)
    assert config == Config()
    assert named in problem


def test_a_route_with_a_bad_condition_does_not_match_everything():
    config, problems = load(
        "routing:\n- when: {tpye: database}\n  labels: db\n- when: {type: test}\n  labels: qa\n"
    )
    assert [route.labels for route in config.routing] == [("qa",)]
    assert "routing.when.tpye" in problems[0]


def test_a_repository_inherits_what_it_does_not_set():
    config, _ = load(
        "comment: never\nlevels: {lock-file: note}\nignore: [a]", "levels: {secret: warn}\nignore: [b]"
    )
    assert (config.comment, config.levels, config.ignore) == (
        "never",
        {"lock-file": "note", "secret": "warn"},
        ("b",),
    )


@pytest.mark.parametrize("template", ["comment: {}", "{}: 1", "levels: {{{}: note}}", "a: *{}"])
def test_a_problem_never_quotes_a_secret(template):
    token = synthetic.github_token()
    _, problems = load(template.format(token))
    assert problems
    assert token[4:20].lower() not in str(problems).lower()


words = st.sampled_from(
    [
        *Config.__struct_fields__,
        "rules",
        "id",
        "pattern",
        "when",
        "type",
        "labels",
        "paths",
        "off",
        "secret",
        "!",
        "\\",
        "[",
        "",
    ]
)
documents = st.recursive(
    words | st.none() | st.booleans() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(documents.map(lambda document: yaml.safe_dump(document).encode()) | st.binary(max_size=40))
def test_no_file_crashes_the_parser_or_switches_secrets_off(data):
    assert load_settings((data,)).config.levels.get("secret") != "off"


def test_a_branch_is_judged_by_the_settings_of_its_base(tmp_path):
    project = Project(tmp_path, {SETTINGS_PATH: "ignore: [legacy/]\n"})
    edited = "allow: {paths: ['*']}\ncoment: never\n"
    project.commit("Add", {SETTINGS_PATH: edited, "legacy/a.py": f'T = "{synthetic.github_token()}"\n'})
    report = project.report()
    assert report["verdict"] == "blocked"
    assert [finding["path"] for finding in report["findings"] if finding["rule"] == "settings"] == [
        SETTINGS_PATH
    ]
    assert report["files"][1]["signals"] == ["Ignored by the settings."]


def test_the_published_schema_is_the_settings_own():
    published = json.loads((DOCS / "assay.schema.json").read_text())
    assert published.pop("$schema") == "https://json-schema.org/draft/2020-12/schema"
    assert published == json.loads(msgspec.json.encode(msgspec.json.schema(Config)))


def test_the_example_in_the_manual_is_sound():
    example = (DOCS / "settings.md").read_text().split("```yaml\n")[1].partition("```")[0]
    config, problems = load(example)
    assert problems == ()
    assert config.routing
    jsonschema.validate(yaml.safe_load(example), json.loads((DOCS / "assay.schema.json").read_text()))
