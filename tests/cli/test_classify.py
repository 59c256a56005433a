"""`assay classify`."""

import io
import json

import pytest

from bot.cli.main import main
from tests import synthetic


def commit(message="feat: coupons", path="src/cart.py", **fields):
    files = [{"path": path, "additions": 30, "deletions": 2}]
    return {"sha": "a1b2c3d4e5", "author": "Zoë", "message": message, "files": files} | fields


METRICS = {
    "metadata": {"repository": "acme/shop", "start_date": "2025-01-01", "end_date": "2025-01-31"},
    "commits": [commit(), commit("Cover refunds", "tests/test_cart.py", sha="f6a7b8c9d0")],
}


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "metrics.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return main(["classify", str(path), *options]), *capsys.readouterr()

    return run


@pytest.fixture
def classify(run):
    def classify(content):
        status, out, err = run(content, "--format", "json", "--details")
        assert status == 0, err
        document = json.loads(out)
        assert document["metadata"].pop("classified_at").endswith("Z")
        return document

    return classify


def test_text(run):
    assert run(METRICS, "--details")[1] == (
        """\
acme/shop, 2025-01-01 to 2025-01-31
60 lines added in 2 files. Test share: High (50.0%).

Type   Most by  Files  Commits  Added  Deleted  Share
Tests  Zoë          1        1     30        2  50.0%
Logic  Zoë          1        1     30        2  50.0%

Purpose   Commits  Added  Share of commits
Features        1     30             50.0%
Tests           1     30             50.0%

Impact    Files  Added   Share
Internal      2     60  100.0%

Developer  Main type  Main purpose  Added
Zoë        Logic      Features         60

Commits
a1b2c3d  feature
  service        internal        src/cart.py
f6a7b8c  test
  test           internal        tests/test_cart.py
"""
    )


def test_types_are_worked_out_afresh(classify):
    document = classify({"commits": [commit(files=[{"path": "a.sql", "type": "ui"}])]})
    file = {"path": "a.sql", "type": "database", "impact": "infrastructure", "rule": "query-language"}
    assert document["commits"] == [{"sha": "a1b2c3d4e5", "purpose": "feature", "files": [file]}]


def test_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(METRICS).encode())))
    assert main(["classify", "-"]) == 0
    assert "60 lines added" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(classify, encoding):
    text = json.dumps(METRICS, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert classify(text.encode(encoding)) == classify(METRICS)


def test_other_collectors_habits(classify):
    files = [
        {"filename": "a.py", "additions": "7", "deletions": None, "status": "added"},
        {"path": "a.png", "additions": "-", "deletions": "-", "status": "R100"},
    ]
    entry = commit(author={"login": "ada"}, files=files, date=None)
    document = classify({"metadata": None, "prs": [{"labels": [{}]}], "commits": [entry]})
    assert document["by_developer"]["ada"]["code_types"] == {"service": 7, "other": 0}


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("src/{cart.js => cart.css}", "src/cart.css"),
        ("src/{old => }/cart.css", "src/cart.css"),
        ("{docs => src}/cart.css", "src/cart.css"),
        ("cart.md => cart.css", "cart.css"),
        ("{{{name}} => src}/cart.css", "src/cart.css"),
        ("{{name}}/cart.md => web/{{name}}/cart.css", "web/{{name}}/cart.css"),
        (r'"src/caf\303\251.css"', "src/café.css"),
        (r'cart.md => "caf\303\251.css"', "café.css"),
    ],
)
def test_paths_as_numstat_writes_them(classify, written, path):
    [file] = classify({"commits": [commit(path=written)]})["commits"][0]["files"]
    assert (file["path"], file["type"]) == (path, "styling")
    own = classify({"schema_version": 1, "commits": [commit(path=written)]})
    assert own["commits"][0]["files"][0]["path"] == written


def test_a_path_that_only_looks_quoted_is_kept(classify):
    written = '"cart\\"'
    assert classify({"commits": [commit(path=written)]})["commits"][0]["files"][0]["path"] == written


def test_merges_are_not_counted_and_bots_are_no_developers(classify):
    merges = [commit("Merge pull request #7 from ada/coupons"), commit("Catch up", parents=["a", "b"])]
    document = classify({"commits": [*merges, commit(author="renovate[bot]"), commit(author=None)]})
    assert document["by_purpose"] == {"feature": {"commits": 2, "additions": 60, "percentage": 100.0}}
    assert (document["by_developer"], document["summary"]["total_lines_unattributed"]) == ({}, 60)


@pytest.mark.parametrize("commits", [[], [commit(files=[])]])
def test_no_files(classify, run, commits):
    document = classify({"commits": commits})
    assert document["by_code_type"] == {}
    assert document["summary"] == {
        "total_files_classified": 0,
        "message": "No file changes found in input data",
    }
    assert "No file changes" in run({"commits": commits})[1]
    assert run({"commits": commits}, "--format", "html")[0] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"acme/shop, January", "--format json"),
        pytest.param(b"[" * 100_000, "nested", id="deep"),
        ([], "not a JSON object"),
        ({"prs": []}, "`commits`"),
        ({"error": "rate_limit", "commits": []}, "rate_limit"),
        ({"commits": [7]}, "$.commits[0]"),
        ({"commits": [commit(files=[{"additions": 1}])]}, "`path`"),
        ({"commits": [commit(files=[{"path": "a", "additions": "many"}])]}, "files[0].additions"),
        ({"commits": [commit(files=[{"path": "a", "additions": -1}])]}, "negative"),
    ],
)
def test_invalid_input_names_its_cause(run, content, cause):
    status, out, err = run(content, "--format", "json")
    assert status == 2
    assert json.loads(out)["error"] == "invalid_input"
    assert json.loads(out)["expected_fields"] == ["commits", "file_changes_by_type", "contributors"]
    assert cause in err


def test_a_missing_file(tmp_path, capsys):
    assert main(["classify", str(tmp_path / "none.json")]) == 2
    assert "No such file" in capsys.readouterr().err


@pytest.mark.parametrize("output_format", ["text", "json", "html"])
def test_secrets_and_control_characters_never_reach_the_output(run, output_format):
    token = synthetic.github_token()
    metrics = {
        "metadata": {"repository": token},
        "prs": [{"title": f"Use {token}", "author": token}],
        "commits": [commit(token, f"keys/{token}.txt", author=token, sha=token), commit(author="\x1b[2JEve")],
    }
    status, out, _ = run(metrics, "--details", "--format", output_format)
    assert status == 0
    assert "Eve" in out
    assert token[4:20] not in out
    assert "\x1b" not in out
