import os

import pytest

from bot.sources.git import contents, reader
from bot.sources.git.reader import GitReader
from tests.checking import Project

BODY = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop", {"a.txt": BODY, "b.txt": "b\n", "sub/c.txt": "c\n"})


def read(project):
    return GitReader(project.path).read_branch("main", "work")


def added(files):
    return {file.path: [line for hunk in file.hunks for _, line in hunk.added_lines()] for file in files}


def test_every_kind_of_entry_is_read(project):
    (project.path / "link").symlink_to("a.txt")
    (project.path / "sub/c.txt").chmod(0o755)
    project.stage(
        {"a.txt": None, "moved.txt": BODY + "more\n", "b.txt": None, "empty": "", "data.bin": b"\0\1"}
    )
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    project.git("commit", "-qm", "Many things")
    files = {
        file.path: (file.status, file.additions, file.deletions, file.content) for file in read(project).files
    }
    assert files == {
        "moved.txt": ("renamed", 1, 0, "text"),
        "b.txt": ("removed", 0, 1, "text"),
        "empty": ("added", 0, 0, "text"),
        "data.bin": ("added", 0, 0, "binary"),
        "link": ("added", 1, 0, "text"),
        "sub/c.txt": ("modified", 0, 0, "text"),
        "library": ("added", 1, 0, "submodule"),
    }


@pytest.mark.parametrize("name", ["with space", "new\nline", 'quo"te', ":colon", "ünï", "-dash", "a b/x\ty"])
def test_odd_paths_are_kept(project, name):
    project.commit("Add", {name: "one\n"})
    project.commit("Edit", {name: "one\ntwo\n"})
    assert [added(commit.files) for commit in read(project).commits] == [{name: [b"one"]}, {name: [b"two"]}]


def test_a_path_that_is_not_utf8_is_read(project):
    project.commit("Add", {os.fsdecode(b"caf\xe9.txt"): "one\n"})
    assert added(read(project).files) == {"caf\\xe9.txt": [b"one"]}


@pytest.mark.parametrize(("option", "reached"), [("--depth=2", 1), ("--filter=blob:none", 2)])
def test_earlier_authors_are_read_as_far_as_a_clone_goes(project, tmp_path, option, reached):
    project.switch("main")
    project.commit("Go on", GIT_AUTHOR_NAME="Kim")
    project.branch("work")
    project.commit("Add", {"new.txt": "new\n"})
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", option, f"file://{project.path}", tmp_path / "clone")
    change = GitReader(tmp_path / "clone").read_branch("HEAD~", "HEAD")
    assert [name for name, _ in change.earlier_authors] == ["Kim", "Ada Example"][:reached]


def test_earlier_authors_stay_out_of_reports_and_staged_changes(project):
    project.switch("main")
    project.commit("Go on", GIT_AUTHOR_NAME="Quentin", GIT_AUTHOR_EMAIL="quentin@example.com")
    project.branch("work")
    assert read(project).earlier_authors == ()
    project.commit("Add", {"new.txt": "new\n"})
    assert read(project).earlier_authors[0] == ("Quentin", "quentin@example.com")
    assert "quentin" not in str(project.report()).lower()
    assert GitReader(project.path).read_staged("main").earlier_authors == ()


def test_a_merge_holds_only_its_own_lines(project):
    project.commit("Ours", {"a.txt": "ours\n" + BODY})
    project.switch("main")
    project.commit("Theirs", {"a.txt": BODY + "theirs\n", "new.txt": "from main\n"})
    project.switch("work")
    project.git("merge", "--no-commit", "main")
    project.stage({"b.txt": "b\nslipped in\n"})
    assert added(GitReader(project.path).read_staged(None).files) == {"b.txt": [b"slipped in"]}
    project.commit("Merge main")
    change = read(project)
    assert [added(commit.files) for commit in change.commits] == [
        {"a.txt": [b"ours"]},
        {"b.txt": [b"slipped in"]},
    ]
    assert added(change.files) == {"a.txt": [b"ours"], "b.txt": [b"slipped in"]}


def test_an_empty_commit_keeps_the_others_in_step(project):
    project.commit("Nothing")
    project.commit("Something", {"b.txt": "b\nc\n"})
    assert [added(commit.files) for commit in read(project).commits] == [{}, {"b.txt": [b"c"]}]


def test_settings_and_attributes_of_git_change_nothing(project, monkeypatch):
    project.commit("Edit", {"a.txt": BODY.replace("line 9", "changed"), "sub/c.txt": "c\nd\n"})
    expected = read(project)
    for setting in (
        "diff.noprefix=true",
        "diff.context=0",
        "color.ui=always",
        "diff.external=false",
        "diff.relative=true",
        "diff.renames=false",
        "log.showSignature=true",
        "i18n.logOutputEncoding=UTF-16",
        "diff.hide.textconv=true",
        "core.abbrev=5",
    ):
        project.git("config", *setting.split("="))
    (project.path / ".gitattributes").write_text("* diff=hide\n")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    assert GitReader(project.path / "sub").read_branch("main", "work") == expected
    (project.path / ".gitattributes").write_text("* -diff\n")
    assert added(read(project).files) == added(expected.files)


def test_a_replaced_commit_is_read_as_it_really_is(project):
    innocent = project.commit("Innocent")
    project.branch("work", "main")
    project.git("replace", project.commit("Real", {"b.txt": "real\n"}), innocent)
    assert added(read(project).files) == {"b.txt": [b"real"]}


def test_a_missing_blob_is_unread(project):
    project.commit("Edit", {"a.txt": BODY + "more\n", "b.txt": "lost\n"})
    blob = project.git("rev-parse", "HEAD:b.txt")
    project.switch("main")
    (project.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    files = read(project).files
    assert [bool(file.unread) for file in files] == [False, True]
    assert project.report("--head", "work")["verdict"] == "incomplete"


def test_content_past_the_budget_is_unread(project, monkeypatch):
    monkeypatch.setattr(contents, "MAX_CHANGE_BYTES", 100)
    project.commit("Add", {"big.txt": "x" * 20_000, "small.txt": "small\n"})
    big, small = read(project).files
    assert "limit" in big.unread
    assert added([small]) == {"small.txt": [b"small"]}


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_COMMITS"])
def test_a_change_past_a_limit_is_incomplete(project, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 1)
    project.commit("One", {"one": "1\n"})
    project.commit("Two", {"two": "2\n"})
    report = project.report()
    assert report["verdict"] == "incomplete"
    assert "more than 1" in report["unscanned"][0]["reason"]


def test_an_edit_is_read_from_gits_own_patch(project):
    project.stage({"a.txt": BODY.replace("line 0\n", "") + "line 0\n"})
    assert added(GitReader(project.path).read_staged(None).files) == {"a.txt": [b"line 0"]}
    project.commit("Move a line")
    assert added(read(project).files) == {"a.txt": [b"line 0"]}


def test_many_files_keep_their_own_content(project):
    files = {f"many/{number}.txt": f"file {number // 2}\n" for number in range(501)}
    project.commit("Add", files)
    assert added(read(project).files) == {path: [text.strip().encode()] for path, text in files.items()}


def test_a_damaged_blob_is_not_taken_for_whole(project):
    project.commit("Add", {"new.txt": "".join(f"line {number * 7919}\n" for number in range(50_000))})
    blob = project.git("rev-parse", "HEAD:new.txt")
    stored = project.path / ".git/objects" / blob[:2] / blob[2:]
    data = stored.read_bytes()
    stored.unlink()
    stored.write_bytes(data[: len(data) // 2])
    assert project.check().status == 2
