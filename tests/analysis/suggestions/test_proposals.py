import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.suggestions.proposals import proposals_in
from bot.model.suggestion import ReviewComment
from tests.analysis.suggestions.building import fenced


def found(body, **fields):
    return [proposal.lines for proposal in proposals_in(ReviewComment(body, **fields))]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("```suggestion\r\n\ta = 1\r\n```", [["\ta = 1"]]),
        ("```suggestion\n```", [[]]),
        ("````suggestion\n```sh\nmake\n```\n````", [["```sh", "make", "```"]]),
        ("~~~ Suggestion\na = 1\n~~~", [["a = 1"]]),
        ("```suggestion\na = 1", [["a = 1"]]),
        ("Either\n```suggestion\na = 1\n```\nor\n```suggestion\na = 2\n```", [["a = 1"], ["a = 2"]]),
        ("1. Rename it:\n   ```suggestion\n     a = 1\n   ```", [["  a = 1"]]),
        ("> ```suggestion\n> a = 1\n> ```\n\nAgreed.", []),
        ("<!--\n```suggestion\na = 1\n```\n-->", []),
        ("Write ```suggestion``` to propose code.", []),
    ],
)
def test_suggestion_blocks(body, expected):
    assert found(body) == expected


def test_review_bot_that_repeats_its_block_as_a_diff_proposes_once():
    body = (
        f"{fenced('-a = 1' + chr(10) + '+a = 2' + chr(10), 'diff')}\n<details>\n<summary>Fix</summary>\n\n"
        "```suggestion\na = 2\n```\n\n</details>"
    )
    assert found(body) == [["a = 2"]]


def test_author_proposes_only_with_suggestion_blocks():
    assert found(fenced("retry(3)\n", "py"), by_pull_request_author=True) == []
    assert found(fenced("retry(3)\n"), by_pull_request_author=True) == [["retry(3)"]]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("console", "make test\n"),
        ("bash", "$ make test\nok\n"),
        ("", "dev@laptop:~/shop$ ls\ncart.py\n"),
        ("", "PS C:\\shop> dir\n"),
        ("python", ">>> subtotal([])\n0\n"),
        ("python", 'Traceback (most recent call last):\n  File "cart.py", line 3\nKeyError: 1\n'),
        ("js", "TypeError: cart is undefined\n    at total (cart.js:3:9)\n"),
        ("", "2031-04-02 10:00:01 INFO started(port=80)\n"),
        ("text", "cart.py:12: error: bad call(x)\n"),
        ("diff", "@@   Coverage Diff   @@\n+ Hits   90   92   +2\n"),
        ("", "The totals look wrong on the second page\n"),
        ("python", "\n"),
    ],
)
def test_what_is_not_code(language, text):
    assert found(fenced(text, language)) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("php", "$total = 0;\n"),
        ("", "DEBUG = False\n"),
        ("ts", "error: string | null;\n"),
        ("yaml", "level: INFO\n"),
    ],
)
def test_code_that_looks_like_output(language, text):
    assert found(fenced(text, language)) == [text.splitlines()]


@pytest.mark.parametrize(
    ("introduction", "count"),
    [("**Before:**", 0), ("It currently reads:", 0), ("Output:", 0), ("After:", 1), ("Log the error:", 1)],
)
def test_words_above_a_block(introduction, count):
    assert len(found(f"{introduction}\n```py\nlog(error)\n```")) == count


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("ab `~>\t#-<é", max_size=8), max_size=6), st.sampled_from(["\n", "\r\n"]))
def test_any_lines_come_back_as_written(lines, ending):
    fence = "`" * 9
    assert found(ending.join(["Perhaps:", fence + "suggestion", *lines, fence])) == [lines]
