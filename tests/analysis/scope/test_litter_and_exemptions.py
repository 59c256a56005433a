import pytest

from bot.model.change import FileChange, PullRequest
from tests.analysis.scope.changes import INVOICE, TITLE, WORK, added, commit, contexts, edited, place, pull

RELEASE = "Part of a release."
SWEEP = "Part of a mechanical change across many files."


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("src/auth/.DS_Store", "operating system"),
        ("src/auth/.login.py.swp", "swap"),
        ("src/auth/login.py.orig", "merge"),
        (".idea/workspace.xml", "editor"),
        ("tests/__pycache__/test_login.cpython-311.pyc", "cache"),
        ("node_modules/left-pad/index.js", "installed"),
        ("server/access.log.20240314", "log"),
        ("app.egg-info/PKG-INFO", "build"),
        ("dist/app.js", "build"),
        ("src/auth/._login.py", "operating system"),
        ("src/auth/.#login.py", "swap"),
        ("src/auth/login.py~HEAD", "merge"),
        ("benchmarks/.ipynb_checkpoints/a-checkpoint.ipynb", "cache"),
        ("cobertura.xml", "report"),
        ("tests/.mypy_cache/a.json", "cache"),
        ("my-changes.patch", "scratch"),
        ("IMPLEMENTATION_PLAN.md", "scratch"),
        ("reproduce_crash.py", "scratch"),
        ("test2.py", "scratch"),
        ("src/auth/login copy.py", "scratch"),
    ],
)
def test_litter_is_out_of_context_even_beside_the_work(path, reason):
    placement = place(pull(TITLE, *WORK, added(path)))[path]
    assert placement.context == "out-of-context"
    assert reason in placement.signals[0]


@pytest.mark.parametrize(
    ("title", "files"),
    [
        ("Share VS Code launch settings", [added(".vscode/launch.json"), added("docs/editors.md")]),
        ("Commit server.log for the parser", [added("server.log"), added("src/parser.py")]),
        ("Parse rotated files", [added("tests/fixtures/rotated.log"), added("src/rotated.py")]),
        ("Tidy", [edited(".idea/misc.xml", "a\n", "b\n")]),
        ("Start", [added("hello.py")]),
        ("Write down the migration plan", [added("MIGRATION_PLAN.md"), added("docs/index.md")]),
    ],
)
def test_litter_that_is_meant_is_left_alone(title, files):
    assert contexts(pull(title, *files))[files[0].path] != "out-of-context"


def test_a_rename_makes_litter_only_of_what_was_none():
    def is_flagged(old, new):
        moved = FileChange(new, "renamed", 0, 0, previous_path=old)
        return "operating system" in place(pull(TITLE, *WORK, moved))[new].signals[0]

    assert is_flagged("docs/notes", "docs/.DS_Store")
    assert not is_flagged("old/.DS_Store", "docs/.DS_Store")


@pytest.mark.parametrize(
    "title",
    [
        "Release 2.4.0",
        "v2.4.0",
        "chore(release): 2.4.0-rc.1",
        "chore(main): release 2.4.0",
        "Bump version to 2.4",
        "Prepare release",
        "Prepare for 2.4.0",
        "Version Packages",
    ],
)
def test_a_release_gets_no_scope_warnings(title):
    assert place(pull(title, *WORK, INVOICE))[INVOICE.path].signals == (RELEASE,)


@pytest.mark.parametrize(
    "title",
    ["Release the lock after login", "Support Python 3.13", "Bump left-pad to 1.2", "Show the version"],
)
def test_other_titles_are_no_release(title):
    assert place(pull(title, *WORK, INVOICE))[INVOICE.path].signals != (RELEASE,)


def test_a_bot_is_known_by_its_commits_or_its_account():
    files = (*WORK, INVOICE)
    by_bot = commit(TITLE, *files, author="renovate[bot]", email="1+renovate[bot]@users.noreply.github.com")
    opened = PullRequest("https://example.org/o/r", 1, author_is_bot=True)
    for fields in ({"commits": (by_bot,)}, {"pull_request": opened}):
        assert set(contexts(pull(TITLE, *files, **fields)).values()) == {"in-context"}
    mixed = pull(TITLE, *files, commits=(commit(TITLE, *files), by_bot))
    assert contexts(mixed)[INVOICE.path] != "in-context"


@pytest.mark.parametrize(
    ("title", "old", "new"),
    [
        ("Update", "x=call{n}(1,2)\n", "x = call{n}(1, 2)\n"),
        ("Update", "value{n} = old_name({n})\n", "value{n} = new_name({n})\n"),
        ("Update", "value{n} = 1\n", "# Licensed under MIT\nvalue{n} = 1\n"),
        ("Fix typos", "# wrod{n}\n", "# word{n}\n"),
    ],
)
def test_a_sweep_is_known_by_its_edits_or_its_title(title, old, new):
    files = [edited(f"part{n}/file{n}.py", old.format(n=n), new.format(n=n)) for n in range(12)]
    assert {placement.signals for placement in place(pull(title, *files)).values()} == {(SWEEP,)}


def test_many_different_edits_are_no_sweep():
    files = [edited(f"part{n}/file{n}.py", f"a{n} = b{n}\n", f"c{n} = d{n}\n") for n in range(12)]
    assert all(SWEEP not in placement.signals for placement in place(pull("Update", *files)).values())


def test_litter_in_an_exempt_change_is_shown_without_a_warning():
    assert contexts(pull("Release 2.4.0", *WORK, added(".DS_Store")))[".DS_Store"] == "uncertain"
