import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.errors import InputError
from bot.model.suggestion import ReviewComment
from bot.sources import suggestion_files
from bot.sources.suggestion_files import read_suggestion_file

FIRST = {
    "body": "Größe?",
    "path": "a.py",
    "line": None,
    "original_line": 4,
    "user": {"login": "mira"},
    "id": 1,
}
SECOND = {"body": "Fine.", "user": None, "diff_hunk": None, "html_url": "https://example.com/c/2"}
COMMENTS = [
    ReviewComment("Größe?", "mira", path="a.py", original_line=4),
    ReviewComment("Fine.", url="https://example.com/c/2"),
]


@pytest.fixture
def read(tmp_path):
    def read(text, name="comments.json", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_suggestion_file(tmp_path / name)

    return read


@pytest.mark.parametrize("name", ["comments.json", "comments.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "layout", ["[%s, %s]", "[%s][%s]", "[%s]\r\n[%s]\r\n", "[[%s], [%s], []]", "%s\n%s\n"]
)
def test_comments_as_gh_writes_them(read, layout, encoding, name):
    text = layout % (json.dumps(FIRST, ensure_ascii=False), json.dumps(SECOND))
    assert read(text, name, encoding) == COMMENTS


def test_empty_list(read):
    assert read("[]", "comments") == []


def test_own_comments_are_skipped(read):
    assert read(json.dumps([{"body": "<!-- assay -->\nClean"}, SECOND])) == COMMENTS[1:]


@pytest.mark.parametrize("bad", [7, None, {}, {"body": "", "line": "four"}, {"body": "\ud83d"}])
def test_bad_item_spoils_no_other(read, bad):
    first, broken, second = read(json.dumps([FIRST, bad, SECOND]))
    assert [first, second] == COMMENTS
    assert broken.error.startswith("item 2 cannot be read")


def test_markdown_may_open_with_a_link(read):
    text = "[chat](https://example.com)\n```py\na = 1\n```\n"
    assert read(text, "chat.md", "utf-16") == [ReviewComment(text, pasted=True)]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("", "c.json", "is empty"),
        ('[{"body": "a"}', "c.json", "not valid JSON.*line 1"),
        ('{"message": "Not Found"}', "c.json", "not a list of GitHub review comments"),
        ("[" * 100_000, "c.json", "nested too deeply"),
        ("a = 1", "c.md", "no fenced code"),
        ("PK\3\4\0\0```", "c.docx", "not a text file"),
        ("```\n" * 600_000, "c.md", "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(read, text, name, cause):
    with pytest.raises(InputError, match=cause):
        read(text, name)


def test_size_limit(read, monkeypatch):
    monkeypatch.setattr(suggestion_files, "MAX_SUGGESTION_FILE_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(json.dumps([SECOND]))


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_suggestion_file(tmp_path / "absent.md")


_VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(sorted(FIRST)), values),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, database=None)
@given(_VALUES)
def test_good_comment_survives_any_neighbour(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "neighbours.json"
    path.write_text(json.dumps([value, SECOND]))
    assert read_suggestion_file(path)[-1] == COMMENTS[1]
