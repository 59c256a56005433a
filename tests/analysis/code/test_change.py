import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.code import budget, isolation, profiled_paths, profiling
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.profile import profile
from bot.model.change import FileChange, Hunk
from bot.model.files import FileKind

SOURCE = FileKind("service", "internal", "source")
SCANNER = "# naïve\ndef up(df):\n    return df[df['close'] > df['open']]\n"


def profile_files(*arguments):
    with profiling(*arguments) as (profiles, remarks):
        pass
    return profiles, tuple(remarks)


def changed(path, additions=1, status="modified", **fields):
    return FileChange(path, status, additions, 0, **fields)


def as_source(files):
    return {file.path: SOURCE for file in files}


def profile_contents(contents):
    files = [changed(path) for path in contents]
    return profile_files(files, as_source(files), contents)


def test_only_authored_source_that_still_exists_is_read():
    files = [
        changed("a.py"),
        changed("gone.py", status="removed"),
        changed("README.md"),
        changed("clip.ts", content="binary"),
        changed("api.pb.go"),
    ]
    kinds = as_source(files) | {"api.pb.go": FileKind("service", "internal", "source", "generated")}
    assert profiled_paths(files, kinds) == ["a.py"]
    profiles, remarks = profile_files(files, kinds, {"a.py": b"", "README.md": b""})
    assert (list(profiles), remarks) == (["a.py"], ())


def test_a_huge_change_keeps_likely_scanners_and_says_what_it_left_out():
    scanner = changed("z.py", hunks=(Hunk(1, b"import pandas\n", ((1, 2),)),))
    files = [*(changed(f"{number}.go", 50) for number in range(150)), scanner]
    paths = profiled_paths(files, as_source(files))
    assert (len(paths), paths[0]) == (budget.MAX_FILES, "z.py")
    assert paths == profiled_paths(files[::-1], as_source(files))

    profiles, remarks = profile_files(files, as_source(files), {file.path: b"" for file in files})
    assert list(profiles) == paths
    assert remarks == (
        "Code pattern and complexity are left out for 51 of 151 source files: "
        "past the budget of 100 files, 50,000 added lines and 3 MB.",
    )


def test_smaller_files_fill_what_is_left_of_the_budget(monkeypatch):
    files = [changed("a.py", 30_000), changed("b.py", 25_000), changed("c.py", 10)]
    assert profiled_paths(files, as_source(files)) == ["a.py", "c.py"]
    monkeypatch.setattr(budget, "MAX_BYTES", 10)
    profiles, remarks = profile_contents({"a.py": b"a = 1\n", "b.py": b"b = 2\n", "c.py": b"c\n"})
    assert list(profiles) == ["a.py", "c.py"]
    assert "1 of 3 source files: past the budget" in remarks[0]


def test_a_file_that_was_too_large_to_read_is_mentioned():
    files = [changed("a.py")]
    profiles, remarks = profile_files(files, as_source(files), {})
    assert profiles == {}
    assert "1 of 1 source file: larger than 500 kB" in remarks[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_a_file_was_saved_makes_no_difference(encoding):
    saved = SCANNER.replace("\n", "\r\n").encode(encoding)
    profiles, _ = profile_contents({"a.py": SCANNER.encode(), "b.py": saved})
    assert profiles["a.py"] == profiles["b.py"]
    assert (profiles["a.py"].pattern_type, profiles["a.py"].evidence) == ("model-a", (3,))


def test_deep_nesting_is_counted():
    python = "".join(f"{' ' * depth}for i in range(len(df['close'])):\n" for depth in range(200))
    profiles, remarks = profile_contents(
        {
            "a.js": b"for (;;) {\n" * 5000 + b"}\n" * 5000,
            "a.py": f"{python}{' ' * 200}x = {'(' * 5000}1{')' * 5000}\n".encode(),
        }
    )
    assert (profiles["a.js"].nested_loops, profiles["a.py"].nested_loops, remarks) == (4999, 199, ())


def test_a_file_that_stalls_the_parser_is_given_up(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_SECONDS_PER_FILE", 0.2)
    stalling = b"def f():\n  a = 1\n" + b"  #\n" * 100_000 + b"  b = 2\n"
    profiles, remarks = profile_contents({"a.py": b"a = 1", "b.py": stalling, "c.py": b"c = 1"})
    assert list(profiles) == ["a.py", "c.py"]
    assert "1 of 3 source files: parsing failed or took too long" in remarks[0]


def test_after_three_failures_the_rest_is_left_out():
    def crash_on_capitals(path):
        return os._exit(1) if path.isupper() else profile("", PYTHON)

    with isolation.isolated("aBcDEf", crash_on_capitals) as profiles:
        pass
    assert list(profiles) == ["a", "c"]


PIECES = [
    *(
        "for i in range(len(df)):",
        "for _, r in df.iterrows():",
        "while i < n:",
        "def f(df):",
        "if ",
        ":",
        "\n",
    ),
    *(
        "\n    ",
        "df['close']",
        ".iloc[i - 1]",
        " > ",
        " = ",
        " += ",
        "f(r)",
        "(",
        ")",
        '"""',
        "#",
        " * ",
        "é",
    ),
    *(
        "timedelta(days=",
        "lookback = ",
        "1_0.5",
        "²",
        "$",
        "@",
        ".",
        "i",
        ".shift(1)",
        ".append(",
        ".rolling(",
    ),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gets_a_profile_whose_evidence_is_in_the_file(text):
    found = profile(text, PYTHON)
    assert all(1 <= line <= found.lines for line in found.evidence)
