"""The classification document, and a change's overall impact."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.classification import Work, classification_document, overall_impact
from bot.analysis.file_types import classify_path
from bot.model.files import FileStat


def edit(path, additions, deletions=0):
    return FileStat(path, "modified", additions, deletions)


def document_of(work, net_files=None):
    return classification_document(work, classify_path, {}, net_files)


WORK = [
    Work(
        "a",
        "Ada",
        "feature",
        [edit("src/cart.py", 50, 4), edit("tests/test_cart.py", 20), edit("uv.lock", 900)],
    ),
    Work("b", "Ben", "bug_fix", [edit("src/cart.py", 10, 1), edit("README.md", 15)]),
    Work("c", "Ada", "feature", [edit("tests/test_cart.py", 5)]),
]


def test_sections():
    document = document_of(WORK)
    assert document["by_code_type"]["service"] == {
        "files": 1,
        "commits": 2,
        "additions": 60,
        "deletions": 5,
        "excluded_additions": 0,
        "percentage_of_total": 60.0,
        "top_contributor": "Ada",
    }
    assert document["by_purpose"]["feature"] == {"commits": 2, "additions": 75, "percentage": 66.7}
    assert document["by_impact"]["internal"]["percentage"] == 85.0
    assert document["by_developer"]["Ben"] == {
        "primary_focus": "documentation",
        "code_types": {"documentation": 15, "service": 10},
        "purpose_breakdown": {"bug_fix": 100.0},
    }
    assert document["test_coverage"]["test_to_code_ratio"] == "1:4.0"
    assert document["summary"] == {
        "total_files_classified": 4,
        "total_lines_classified": 100,
        "total_lines_excluded": 900,
        "total_lines_unattributed": 0,
        "most_common_type": "service",
        "most_common_purpose": "feature",
        "most_common_impact": "internal",
        "test_coverage_assessment": "Good (25.0%)",
        "documentation_percentage": 15.0,
    }


@pytest.mark.parametrize(
    ("tests", "band"), [(0, "None"), (9, "Low"), (10, "Moderate"), (49, "Good"), (50, "High")]
)
def test_bands_of_the_test_share(tests, band):
    document = document_of([], [edit("tests/a.py", tests), edit("a.py", 100 - tests)])
    assert document["test_coverage"]["assessment"] == band


def test_the_net_diff_is_shared_among_the_commits_that_made_it():
    document = document_of(WORK, [edit("src/cart.py", 30)])
    assert list(document["by_code_type"]) == ["service"]
    assert {name: row["additions"] for name, row in document["by_purpose"].items()} == {
        "feature": 25,
        "bug_fix": 5,
    }


def test_the_same_path_in_two_repositories_is_two_files():
    work = [Work("a", "Ada", "feature", [edit("a.py", 1)], repository) for repository in ("x/one", "x/two")]
    assert document_of(work)["summary"]["total_files_classified"] == 2


FILES = st.lists(
    st.builds(edit, st.sampled_from(["a.py", "tests/a.py", "go.sum", "a.md", "a.png"]), st.integers(0, 99)),
    min_size=1,
    unique_by=lambda file: file.path,
)
COMMITS = st.builds(
    Work, st.just("a"), st.sampled_from(["", "Ada"]), st.sampled_from(["feature", "test"]), FILES
)


@settings(derandomize=True, deadline=None)
@given(st.lists(COMMITS, min_size=1, max_size=4), st.none() | FILES)
def test_totals_agree(work, net_files):
    document = document_of(work, net_files)
    summary = document["summary"]
    total = summary["total_lines_classified"]
    counted = net_files or [file for commit in work for file in commit.files]
    assert total + summary["total_lines_excluded"] == sum(file.additions for file in counted)
    assert document["test_coverage"]["total_lines_added"] == total
    for section in ("by_code_type", "by_purpose", "by_impact"):
        assert sum(row["additions"] for row in document[section].values()) == total
    for section in ("by_code_type", "by_impact"):
        assert sum(row["files"] for row in document[section].values()) == summary["total_files_classified"]
    by_people = sum(sum(row["code_types"].values()) for row in document["by_developer"].values())
    assert by_people + summary["total_lines_unattributed"] == total


@pytest.mark.parametrize(
    ("lines", "impact"),
    [
        ({"Button.tsx": 10, "Button.test.tsx": 200, "yarn.lock": 900}, "user_facing"),
        ({"a.py": 10, "README.md": 90}, "internal"),
        ({"a.py": 50, "a.sql": 50}, "mixed"),
        ({"README.md": 0}, "user_facing"),
        ({"yarn.lock": 9}, "infrastructure"),
        ({}, "mixed"),
    ],
)
def test_overall_impact(lines, impact):
    files = [edit(path, count) for path, count in lines.items()]
    assert overall_impact(files, {path: classify_path(path) for path in lines}) == impact
