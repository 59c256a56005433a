import difflib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.change import FileChange
from bot.sources.hunks import left_unread, with_blobs, with_patch

FILE = FileChange("notes.txt", "modified", 0, 0)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)

# Lines that look like diff syntax, or like line breaks to a careless split.
lines = st.lists(
    st.sampled_from(["", "a", "b", "+", "-- x", "@@ -1 +1 @@", "\\", "c\r", "d\x0c", "é"]), max_size=30
)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def added(file):
    return [(number, line.decode()) for hunk in file.hunks for number, line in hunk.added_lines()]


def text(items):
    return "".join(f"{line}\n" for line in items).encode()


@seeded
@given(lines, lines)
def test_a_patch_gives_each_added_line_its_number_in_the_new_file(old, new):
    patch = text(difflib.unified_diff(old, new, lineterm=""))
    file = with_patch(FILE, patch)
    assert all(new[number - 1] == line for number, line in added(file))
    assert set(new) - set(old) <= {line for _, line in added(file)}
    assert file.additions - file.deletions == len(new) - len(old)


@seeded
@given(lines, lines)
def test_blobs_give_each_added_line_its_number_in_the_new_file(old, new):
    file = with_blobs(FILE, text(new), [text(old)])
    assert all(new[number - 1] == line for number, line in added(file))
    assert set(new) - set(old) <= {line for _, line in added(file)}
    assert file.additions - file.deletions == len(new) - len(old)


def test_a_missing_last_line_break_is_not_a_line():
    file = with_patch(
        FILE, b"@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file"
    )
    assert added(file) == [(1, "a"), (2, "b")]


def test_a_merge_adds_only_what_no_parent_has():
    assert added(with_blobs(FILE, b"ours\ntheirs\nnew\n", [b"ours\n", b"theirs\n"])) == [(3, "new")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_diffed_as_text(encoding):
    file = with_blobs(FILE, "one\ntwo\n".encode(encoding), ["one\n".encode(encoding)])
    assert (file.content, added(file)) == ("text", [(2, "two")])


def test_wide_text_in_another_script_is_text():
    content = "密码是这个不要告诉别人这是很长的一句话\nkey\n"
    assert (2, "key") in added(with_blobs(FILE, content.encode("utf-16"), []))


@pytest.mark.parametrize("front", [b"\xff\xfe", b"\xff\xfea\0", b"\0", b"a\0", PNG])
def test_no_opening_bytes_hide_the_text_behind_them(front):
    file = with_blobs(FILE, front + b"\nplain words here\n", [])
    assert any(b"plain words here" in hunk.text for hunk in file.hunks)


def test_only_real_media_may_go_unread():
    assert left_unread(FILE, 10**9, PNG, "too large").unread is None
    assert left_unread(FILE, 10**9, b"GIF89a is how this text starts", "too large").unread == "too large"
    assert left_unread(FILE, 10**9, b"\0\1\2", "too large").unread == "too large"
