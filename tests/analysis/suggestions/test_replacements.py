import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.suggestions import judge, suggested_paths
from bot.model.change import Change, Commit, FileChange
from bot.model.suggestion import ReviewComment
from tests.analysis.suggestions.building import CART, PATH, changed, classes, comment_on, fenced, items

ROUNDED = "    return round(amount, 2)\n"
EDITS = {
    "one line that stands twice": (16, 16, ROUNDED),
    "one word": (15, 15, "        amount += math.floor(parcel.grams / 500)\n"),
    "several lines": (5, 7, "    amount = sum(line.total for line in lines)\n"),
    "deletion": (8, 8, ""),
    "deletion of a line that stands twice": (13, 13, ""),
    "deletion of a blank line": (3, 3, ""),
    "deletion of the last of its lines": (7, 8, "        amount += line.price * line.quantity\n"),
    "deletion of the first of its lines": (8, 9, "    return amount\n"),
    "insertion below": (1, 1, "import math\nimport os\n"),
    "insertion above": (12, 12, "@cache\ndef shipping(parcels):\n"),
    "a copy of another line": (8, 8, "    amount = 0\n"),
    "indentation": (8, 8, '        print("subtotal is", amount)\n'),
    "spacing": (7, 7, "        amount += line.price*line.quantity\n"),
    "quotes": (8, 8, "    print('subtotal is', amount)\n"),
    "a blank line": (8, 8, '    print("subtotal is", amount)\n\n'),
}


def applied(first, last, code, text=CART):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[: first - 1], code, *lines[last:]])


@pytest.mark.parametrize("header", ["", "# Licence\n" * 25], ids=["in place", "moved"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(("first", "last", "code"), EDITS.values(), ids=EDITS)
def test_open_until_applied(first, last, code, header, ending):
    comment = comment_on(first, last, fenced(code).replace("\n", ending))
    assert classes([comment], (header + CART).replace("\n", ending)) == ["PN"]
    assert classes([comment], (header + applied(first, last, code)).replace("\n", ending)) == ["PA"]


def test_result_gives_lines_link_and_author():
    comment = comment_on(9, 9, fenced(ROUNDED), url="https://example.com/c/1", author="mira")
    [item] = items([comment], "# Cart\n" + applied(9, 9, ROUNDED))
    assert (item.similarity, item.lines, item.path) == (1.0, (10,), PATH)
    assert (item.url, item.author) == ("https://example.com/c/1", "mira")


def test_same_text_applied_at_another_place_does_not_count():
    comments = [comment_on(9, 9, fenced(ROUNDED)), comment_on(16, 16, fenced(ROUNDED))]
    assert classes(comments, applied(16, 16, ROUNDED)) == ["PN", "PA"]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("    log.debug(\n        'subtotal is %s',\n        amount,\n    )\n", "PA"),
        ('\tlog.debug("subtotal is %s", amount);\n', "PA"),
        ('    log.debug("subtotal is %s", rounded)\n', "PA"),
        ('    log.info("subtotal is %s", amount)\n', "PN"),
        ('    # log.debug("subtotal is %s", amount)\n', "PN"),
        ("", "PN"),
    ],
    ids=["rewrapped", "reindented", "edited elsewhere", "another fix", "commented out", "removed"],
)
def test_what_came_after(now, expected):
    comment = comment_on(8, 8, fenced('    log.debug("subtotal is %s", amount)\n'))
    assert classes([comment], applied(8, 8, now)) == [expected]


def test_reworded_line_is_not_a_deleted_one():
    assert classes([comment_on(8, 8, fenced(""))], CART.replace("subtotal is", "the subtotal is")) == ["PN"]


def test_line_put_in_above_does_not_hide_the_line_to_delete():
    text = CART.replace("    print(", "    amount = max(amount, 0)\n    print(")
    assert classes([comment_on(8, 8, fenced(""), line=9)], text) == ["PN"]


def test_block_with_an_empty_line_deletes():
    assert classes([comment_on(8, 8, fenced("\n"))], applied(8, 8, "")) == ["PA"]
    assert classes([comment_on(3, 3, fenced("\n"))], applied(3, 3, "")) == ["PA"]
    assert classes([comment_on(3, 3, fenced("\n"))]) == ["PN"]


@pytest.mark.parametrize("code", ["    return amount\n", "    return amount\n\n"])
def test_final_newline(code):
    comment = comment_on(16, 16, fenced(code), original_commit_id="earlier")
    assert classes([comment], CART.rstrip()) == ["PN"]
    assert classes([comment], CART) == ["PA"]


def test_nothing_is_applied_before_a_push():
    comment = comment_on(1, 1, fenced("import math\n\n"), original_commit_id="head")
    assert classes([comment]) == ["PN"]


@pytest.mark.parametrize("shape", [{"diff_hunk": ""}, {"hunk_from": 7}], ids=["no hunk", "short hunk"])
def test_hunk_that_lacks_the_old_lines(shape):
    first, last, code = EDITS["several lines"]
    comment = comment_on(first, last, fenced(code), **shape)
    assert classes([comment]) == ["PN"]
    assert classes([comment], "# Cart\n" + applied(first, last, code)) == ["PA"]


def test_deletion_of_unknown_lines_cannot_be_told():
    assert classes([comment_on(8, 8, fenced(""), diff_hunk="")]) == ["CC"]


def test_comment_without_line_numbers_is_placed_by_its_hunk():
    comment = comment_on(16, 16, fenced(ROUNDED), original_line=None)
    assert classes([comment], applied(9, 9, ROUNDED)) == ["PN"]
    assert classes([comment], applied(16, 16, ROUNDED)) == ["PA"]


def test_line_number_decides_among_equal_lines():
    text = "retry()\n" * 500
    comments = [comment_on(n, n, fenced("retry(2)\n"), text=text) for n in (100, 400)]
    assert classes(comments, applied(400, 400, "retry(2)\n", text)) == ["PN", "PA"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(encoding):
    content = applied(1, 1, "import cmath\n").encode(encoding)
    assert classes([comment_on(1, 1, fenced("import cmath\n"))], contents={PATH: content}) == ["PA"]


@pytest.mark.parametrize(
    ("contents", "expected"), [({PATH: None}, "NE"), ({}, "CC"), ({PATH: b"\x89PNG\r\n\0\0\0"}, "CC")]
)
def test_file_that_cannot_be_read(contents, expected):
    [item] = items([comment_on(9, 9, fenced(ROUNDED))], files=(), contents=contents)
    assert item.patch_class == expected
    assert item.reason


def test_renames_are_followed_through_commits():
    def renaming(old, new):
        return Commit(new, "", "", files=(FileChange(new, "renamed", 0, 0, previous_path=old),))

    comments = (comment_on(9, 9, fenced(ROUNDED)), comment_on(9, 9, "No code here.", path="other.py"))
    commits = (renaming(PATH, "b.py"), renaming("b.py", "c.py"))
    assert suggested_paths(Change("base", "head", (), commits, comments=comments)) == ["c.py"]
    [item] = items(comments, files=(), commits=commits, contents={"c.py": applied(9, 9, ROUNDED).encode()})
    assert (item.patch_class, item.path) == ("PA", "c.py")


def test_rename_hidden_by_a_force_push():
    files = (
        changed("readme.md", "A basket of goods, priced.\n"),
        changed("basket.py", applied(9, 9, ROUNDED)),
    )
    [item] = items([comment_on(9, 9, fenced(ROUNDED))], files=files, contents={PATH: None})
    assert (item.patch_class, item.path) == ("PA", "basket.py")


def test_hidden_rename_is_followed_when_most_lines_seen_were_replaced():
    summed = "    return sum(line.price * line.quantity for line in lines)\n"
    files = (changed("basket.py", applied(5, 9, summed)),)
    comments = [comment_on(5, 9, fenced(summed)), comment_on(15, 15, fenced("        amount += 1\n"))]
    found = items(comments, files=files, contents={PATH: None})
    assert [(item.patch_class, item.path) for item in found] == [("PA", "basket.py"), ("PN", "basket.py")]


def test_one_failure_spoils_no_other_item(monkeypatch):
    def fail(*_):
        raise ValueError("text of the file")

    monkeypatch.setattr(judge, "judge_snippet", fail)
    comments = [
        ReviewComment("", error="unreadable"),
        ReviewComment(fenced("tax = vat_rate(country)\n", "py")),
        comment_on(9, 9, fenced(ROUNDED)),
    ]
    assert classes(comments) == ["ERROR", "ERROR", "PN"]
    assert "text of the file" not in items(comments)[1].reason


_NUMBERS = st.none() | st.integers(-2, 30) | st.just(10**30)
_TEXT = st.lists(st.sampled_from(["a", "b = 1", "}", ",", " ", "\t", "\n", "\n", "\r", "+", "-", "é"])).map(
    "".join
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(_TEXT, _TEXT, _TEXT, _NUMBERS, _NUMBERS, _NUMBERS, st.sampled_from(["suggestion", "py", "diff"]))
def test_any_comment_is_judged_within_the_file(text, code, hunk, line, start, original, language):
    comment = ReviewComment(
        fenced(code + "\n", language),
        path=PATH,
        line=line,
        original_start_line=start,
        original_line=original,
        diff_hunk=hunk,
    )
    for item in items([comment], text):
        assert item.patch_class != "ERROR"
        assert 0 <= item.similarity <= 1
        assert all(1 <= number <= text.count("\n") + 1 for number in item.lines)


@pytest.mark.parametrize("body", [fenced(ROUNDED * 5001), fenced(ROUNDED) * 51], ids=["lines", "blocks"])
def test_limits_are_named(body):
    [item] = items([comment_on(9, 9, body)])
    assert item.patch_class == "CC"
    assert "over the limit" in item.reason
