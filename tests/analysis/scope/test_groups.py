import re

import pytest

from tests.analysis.scope.changes import (
    INVOICE,
    INVOICE_TEST,
    TITLE,
    WORK,
    added,
    commit,
    edited,
    group,
    pull,
    staged,
)

USER = (
    added("app/models/user.rb", "class User < ApplicationRecord\n  validates :email\nend\n"),
    added(
        "db/migrate/20240101_create_users.rb", "class CreateUsers < Migration\n  create_table :users\nend\n"
    ),
    added("spec/models/user_spec.rb", "describe User do\nend\n"),
)
SETUP = edited("docs/setup.md", "Install Ruby.\n", "Install Ruby with rbenv.\n")
WORKFLOW = edited(".github/workflows/ci.yml", "node: 18\n", "node: 20\n")
BILLING = (INVOICE, INVOICE_TEST)


def paths(files):
    return tuple(sorted(file.path for file in files))


def by_message(change):
    return {item.message: item.files for item in group(change)[0]}


def test_a_model_its_migration_and_its_test_make_one_commit():
    [only], split = group(staged(*USER))
    assert only.files == paths(USER)
    assert re.fullmatch(r"feat(\(\w+\))?: add user\.rb", only.message)
    assert not split


def test_other_files_go_by_type_and_take_their_tasks_words():
    tasks = ("Add the user model", "Explain rbenv in the setup docs", "Use node 20 in CI")
    assert by_message(staged(*USER, SETUP, WORKFLOW, tasks=tasks)) == {
        "feat: add the user model": paths(USER),
        "docs: explain rbenv in the setup docs": (SETUP.path,),
        "ci: use node 20 in CI": (WORKFLOW.path,),
    }


def test_a_conventional_title_is_kept_as_it_is():
    assert list(by_message(pull("feat(auth)!: throttle logins", *WORK))) == ["feat(auth)!: throttle logins"]


def test_files_that_do_not_belong_are_in_no_group():
    groups, split = group(pull(TITLE, *WORK, INVOICE, added(".DS_Store")))
    assert [item.files for item in groups] == [paths(WORK)]
    assert not split


def test_two_separate_changes_are_advised_to_split():
    change = pull("Throttle login attempts and fix invoice rounding", *WORK, *BILLING)
    groups, split = group(change)
    assert [item.files for item in groups] == [paths(WORK), paths(BILLING)]
    assert groups[0].message.endswith("(auth): throttle login attempts")
    assert groups[1].message == "fix(billing): invoice rounding"
    assert split


def test_a_commit_that_is_one_group_lends_its_subject():
    commits = (commit("feat: throttle logins", *WORK), commit("fix: round invoice totals", *BILLING))
    change = pull("Login and invoice work", *WORK, *BILLING, commits=commits)
    assert by_message(change) == {
        "feat: throttle logins": paths(WORK),
        "fix: round invoice totals": paths(BILLING),
    }
    assert group(change)[1]


def test_docs_beside_code_are_no_reason_to_split():
    groups, split = group(pull(TITLE, *WORK, SETUP, body="Also mends docs/setup.md."))
    assert len(groups) == 2
    assert not split


def test_a_lock_file_goes_with_its_manifest():
    files = (edited("package.json", '"a": "1"\n', '"a": "2"\n'), edited("yarn.lock", "a@1\n", "a@2\n"))
    assert by_message(staged(*files)) == {"build: update package.json": paths(files)}


def test_a_release_is_one_group():
    groups, split = group(pull("Release 2.4.0", *WORK, *BILLING, SETUP))
    assert len(groups) == 1
    assert not split


def test_a_message_is_one_line_whatever_the_title_or_path():
    for change in (pull("Add\nthings", added("src/a.py")), staged(added("src/a\nb.py"))):
        assert all("\n" not in message for message in by_message(change))


def test_nothing_makes_no_groups():
    assert group(staged()) == ((), False)


def test_two_tested_modules_staged_with_no_purpose_make_two_commits():
    assert list(by_message(staged(*WORK, *BILLING)).values()) == [paths(WORK), paths(BILLING)]


def test_two_commits_about_different_things_are_advised_to_split_without_a_title():
    billing = (
        INVOICE,
        added("src/billing/tax.py", "def round_to_cents(amount):\n    return round(amount, 2)\n"),
    )
    commits = (commit("feat: throttle logins", *WORK), commit("fix: round invoice totals", *billing))
    groups, split = group(pull("", *WORK, *billing, commits=commits))
    assert [item.files for item in groups] == [paths(WORK), paths(billing)]
    assert split


def test_a_commit_lends_its_subject_even_if_it_also_holds_a_stray():
    files = (*WORK, added(".DS_Store"))
    change = pull("", *files, commits=(commit("feat: throttle logins", *files),))
    assert by_message(change) == {"feat: throttle logins": paths(WORK)}


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("Fix: throttle logins", "fix: throttle logins"),
        ("FEAT(Auth)!: throttle logins", "feat(Auth)!: throttle logins"),
        ("dx(auth): Add a throttle for logins", "feat(auth): add a throttle for logins"),
    ],
)
def test_a_message_has_one_prefix(title, message):
    [found], _ = group(staged(*WORK, title=title))
    assert found.message == message


def test_under_a_title_that_explains_nothing_commits_speak_for_themselves():
    rates = edited("src/billing/rates.py", "VAT = 19\n", "VAT = round_to_cents(19)\n")
    commits = (commit("feat: throttle logins", *WORK), commit("fix: round invoice totals", INVOICE, rates))
    groups, split = group(pull("Various", *WORK, INVOICE, rates, commits=commits))
    assert [found.message for found in groups] == ["feat: throttle logins", "fix: round invoice totals"]
    assert split
