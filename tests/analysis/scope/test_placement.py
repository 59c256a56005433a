import pytest
from msgspec.structs import replace

from bot.model.change import Issue
from tests.analysis.scope.changes import (
    INVOICE,
    INVOICE_TEST,
    LOGIN,
    LOGIN_TEST,
    THROTTLE,
    TITLE,
    WORK,
    added,
    commit,
    contexts,
    edited,
    place,
    pull,
    staged,
)

BANNER = added("marketing/banner.html", "<h1>Summer sale</h1>\n")
LARGE = added("src/auth/audit.py", "record(attempt)\n" * 51)


def test_work_that_hangs_together_is_in_context_with_or_without_a_title():
    for change in (pull(TITLE, *WORK), pull("", *WORK), staged(*WORK)):
        assert set(contexts(change).values()) == {"in-context"}


def test_an_edit_from_other_work_is_out_of_context_and_says_why():
    placements = place(pull(TITLE, *WORK, INVOICE))
    assert placements[INVOICE.path].context == "out-of-context"
    assert (
        placements[INVOICE.path].signals[0].startswith("Unrelated directory: the main change is in src/auth")
    )
    assert all(placements[file.path].context == "in-context" for file in WORK)


def test_the_title_decides_which_of_two_files_is_the_stray():
    assert contexts(pull(TITLE, LOGIN, INVOICE))[INVOICE.path] == "out-of-context"
    assert contexts(pull("Round totals to cents", LOGIN, INVOICE))[INVOICE.path] == "in-context"


def test_with_no_stated_purpose_the_odd_file_stands_out():
    assert contexts(staged(*WORK, BANNER))[BANNER.path] != "in-context"


def test_some_file_always_stays_in_context():
    assert "in-context" in contexts(pull("wip", INVOICE, BANNER)).values()


@pytest.mark.parametrize(
    ("fields", "signal"),
    [
        ({"body": "Also touches `src/billing/invoice.py`."}, "Named in the description."),
        ({"body": "Also touches src\\billing\\Invoice.py"}, "Named in the description."),
        (
            {"body": "See https://example.org/o/r/blob/main/src/billing/invoice.py#L2"},
            "Named in the description.",
        ),
        ({"body": "Invoices were a cent off, too."}, "Its name matches words of the description."),
        ({"body": "Tidies src/billing as well."}, "Its folder is named in the description."),
        ({"body": "Steps:\r\n- [ ] Round invoice.py\r\n"}, "Named in a task."),
        ({"tasks": ("Fix the billing totals",)}, "Its folder is named in a task."),
        ({"issues": (Issue(7, "Wrong invoice total", ""),)}, "Its name matches words of issue 7."),
        ({"issues": (Issue(7, "Plan", "* [x] invoice.py"),)}, "Named in a task."),
    ],
)
def test_a_file_that_is_named_or_described_is_in_context(fields, signal):
    placement = place(pull(TITLE, *WORK, INVOICE, **fields))[INVOICE.path]
    assert (placement.context, placement.signals[0]) == ("in-context", signal)


@pytest.mark.parametrize(
    "body", ["<!-- Example: src/billing/invoice.py -->", "See #12.", "Like src/shop/old_invoice2.pyi"]
)
def test_what_does_not_name_the_file_does_not_clear_it(body):
    signal = place(pull(TITLE, *WORK, INVOICE, body=body))[INVOICE.path].signals[0]
    assert not signal.startswith("Named")


def test_a_pasted_log_explains_nothing():
    commits = (commit(TITLE, *WORK), commit("Create banner.html", BANNER))
    change = pull(TITLE, *WORK, BANNER, commits=commits, body="* Create banner.html")
    assert contexts(change)[BANNER.path] != "in-context"


def test_a_task_covers_the_part_of_the_project_that_it_names():
    rates = edited("src/billing/tax/rates.py", "VAT = 19\n", "VAT = 20\n")
    change = staged(*WORK, INVOICE, rates, tasks=(TITLE, "Round invoice.py"))
    assert place(change)[rates.path].signals == (
        "In the same part of the project as a file that a task names.",
    )


def test_a_test_follows_its_module():
    placements = place(pull(TITLE, *WORK, INVOICE, INVOICE_TEST, body="And src/billing/invoice.py"))
    assert placements[INVOICE_TEST.path].context == "in-context"


def test_a_sibling_of_a_named_file_is_in_context():
    session = edited("src/auth/session.py", "TTL = 10\n", "TTL = 20\n")
    assert contexts(pull(TITLE, *WORK, session))[session.path] == "in-context"


def test_unexplained_settings_in_the_root_are_uncertain():
    settings = edited(".editorconfig", "indent_size = 2\n", "indent_size = 4\n")
    assert contexts(pull(TITLE, *WORK, settings))[settings.path] == "uncertain"


@pytest.mark.parametrize(
    ("file", "signal"),
    [
        (
            edited("src/report/chart.py", "x=draw(1,2)\n", "x = draw(1, 2)\n"),
            "Only its spacing or punctuation changed.",
        ),
        (
            edited("yarn.lock", "left-pad 1.0.0\n", "left-pad 1.0.1\n"),
            "The lock file changed without its manifest.",
        ),
        (added("zzq.txt", ""), "It is a new, empty file."),
        (
            edited(".gitignore", "dist\n", "dist\n.idea/\n"),
            "It adds a setting that looks particular to one machine or editor.",
        ),
    ],
)
def test_the_first_signal_names_the_kind_of_slip(file, signal):
    placement = place(pull(TITLE, *WORK, file))[file.path]
    assert placement.context != "in-context"
    assert placement.signals[0] == signal


def test_what_the_branch_already_changes_is_in_context_when_staged():
    change = staged(*WORK, INVOICE, INVOICE_TEST, tasks=(TITLE,), branch_paths=frozenset({INVOICE.path}))
    placements = place(change)
    assert placements[INVOICE.path].signals == ("The branch already changes this file.",)
    assert placements[INVOICE_TEST.path].signals == ("The test of a file that the branch already changes.",)


def test_one_staged_file_is_held_against_the_task():
    assert contexts(staged(INVOICE, tasks=(TITLE,))) == {INVOICE.path: "uncertain"}
    assert contexts(staged(INVOICE)) == contexts(pull(TITLE, INVOICE)) == {INVOICE.path: "in-context"}


def test_a_first_commit_may_hold_anything_but_litter():
    change = replace(staged(THROTTLE, BANNER, added("README.md"), added(".DS_Store")), base=None)
    assert [path for path, context in contexts(change).items() if context != "in-context"] == [".DS_Store"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (staged(LOGIN, LARGE), True),
        (staged(LOGIN, LARGE, branch_paths=frozenset({LARGE.path})), False),
        (staged(LOGIN, added(LARGE.path, "record(attempt)\n" * 50)), False),
        (pull(TITLE, LOGIN, LARGE), False),
        (pull(TITLE, LOGIN, LARGE, commits=(commit("One", LOGIN), commit("Two", LARGE))), True),
        (pull(TITLE, LOGIN, LARGE, commits=(commit("One", LARGE), commit("Two", LOGIN))), False),
        (pull(TITLE, LOGIN, LARGE, commits=(commit("One", LARGE), commit("Two", LOGIN, LARGE))), False),
    ],
)
def test_first_touch(change, expected):
    assert place(change)[LARGE.path].first_touch is expected


def test_the_order_of_files_and_the_commits_hunks_do_not_matter():
    change = pull(TITLE, *WORK, INVOICE, BANNER)
    cached = tuple(replace(c, files=tuple(replace(f, hunks=()) for f in c.files)) for c in change.commits)
    assert place(replace(change, files=change.files[::-1], commits=cached)) == place(change)


def test_signals_never_quote_the_changed_lines():
    marked = [added(f"src/{name}/{name}.py", "quokka_marker_value = 1\n") for name in ("north", "south")]
    signals = [
        signal
        for placement in place(pull(TITLE, LOGIN_TEST, *marked)).values()
        for signal in placement.signals
    ]
    assert signals
    assert not any("quokka" in signal for signal in signals)


def test_a_large_change_places_every_file_and_warns_only_of_litter():
    many = [
        added(f"src/auth/provider{n // 20}/login{n}.py", f"import throttle\nLIMIT = {n}\n")
        for n in range(300)
    ]
    placements = place(pull(TITLE, *many, BANNER, added("src/.DS_Store")))
    flagged = {
        path: placement.context for path, placement in placements.items() if placement.context != "in-context"
    }
    assert flagged == {BANNER.path: "uncertain", "src/.DS_Store": "out-of-context"}
    assert len(placements) == 302
    assert all(placement.signals for placement in placements.values())


def test_odd_paths_and_an_empty_change_are_placed():
    odd = [added(path, "") for path in ("_", "...", "a/-", "日本語/説明.md", "new\nline.txt", ".x.")]
    assert len(place(pull("…", *odd))) == len(odd)
    assert place(pull(TITLE)) == {}


@pytest.mark.parametrize(
    "path", ["spec/rails_helper.rb", "api/openapi.yaml", "types/all.d.ts", "config/locales/en.yml"]
)
def test_usual_companions_earn_no_warning(path):
    assert (
        contexts(pull(TITLE, *WORK, edited(path, "colour: red\n", "colour: teal\n")))[path]
        != "out-of-context"
    )


@pytest.mark.parametrize(
    "path",
    ["Makefile", "go", ".DS_Store", "docs/My Notes.txt", "app/[id]/(shop)/$page.tsx", "a/b~", "bin/setup"],
)
@pytest.mark.parametrize("form", ["{}", "Also `{}`, on purpose.", "- Adds {}."])
def test_naming_a_path_always_clears_it(path, form):
    change = pull(TITLE, *WORK, added(path), body=form.format(path))
    assert place(change)[path].signals == ("Named in the description.",)


def test_a_template_of_settings_earns_no_warning():
    template = added(".env.example", "API_KEY=\n")
    assert contexts(pull(TITLE, *WORK, template))[template.path] != "out-of-context"


def test_code_that_has_no_part_in_a_task_is_out_of_context():
    login = edited("src/auth/login.rb", "", "def lockout(user)\n  user.attempts > 5\nend\n")
    test = added("test/auth/login_test.rb", "def test_lockout\n assert lockout(user)\nend\n")
    stray = edited("src/utils/format.rb", "", "def pad_date(d)\n d.rjust(2)\nend\n")
    assert contexts(staged(login, test, stray, tasks=("Add lockout to login",))) == {
        login.path: "in-context",
        test.path: "in-context",
        stray.path: "out-of-context",
    }


def test_settings_in_the_root_that_a_task_does_not_explain_are_at_least_uncertain():
    files = (edited(".gitignore", "tmp\n", "tmp\nmine\n"), edited("package.json", "{}\n", '{"a": 1}\n'))
    found = contexts(staged(LOGIN, *files, tasks=(TITLE,)))
    assert [path for path, context in found.items() if context == "in-context"] == [LOGIN.path]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (".github/workflows/build.yml", "Also runs CI on Node 20."),
        ("docs/pricing.md", "Also updates the docs."),
        ("package.json", "Also bumps the dependencies."),
        ("Dockerfile", "Also fixes the Docker image."),
        (".eslintrc.json", "Also tunes ESLint."),
    ],
)
def test_a_file_may_be_described_by_its_kind_but_not_by_a_template(path, words):
    files = (*WORK, added(path))
    assert place(pull(TITLE, *files, body=words))[path].signals == (
        "Files of its kind are mentioned in the description.",
    )
    assert contexts(staged(*files, tasks=(TITLE, words)))[path] == "in-context"
    assert contexts(pull(f"{TITLE}; {words}", *files))[path] == "in-context"
    template = f"## {words}\n- [ ] {words}\nSee https://example.org/docs/ci"
    assert "of its kind" not in place(pull(TITLE, *files, body=template))[path].signals[0]


def test_a_moved_file_may_be_described_by_its_old_name():
    moved = replace(INVOICE, path="src/money/bill.py", previous_path=INVOICE.path, status="renamed")
    assert place(staged(*WORK, moved, tasks=(TITLE, "Move invoices")))[moved.path].signals == (
        "Its name matches words of a task.",
    )
