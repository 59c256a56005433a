"""What changes once the project has a history, and so the author a standing in it."""

import pytest

from bot.analysis.file_types import classify_files
from bot.analysis.scope.comparison import Comparison
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.model import term_weights
from bot.analysis.scope.words import Vocabulary
from bot.model.config import Config
from tests.analysis.scope.changes import INVOICE, TITLE, WORK, added, commit, contexts, edited, place, pull

OTHERS = (("Bo Lindqvist", "bo@example.org"),) * 100
HERSELF = (("Ines Okafor", "ines@example.org"),) * 100
TWEAK = edited("package.json", '{\n"test": "jest"\n}\n', '{\n"test": "jest --watch"\n}\n')
EMPTY_SIBLING = added("src/auth/tmp.py", "")


def measured(change):
    vocabulary = Vocabulary(term_weights())
    kinds = classify_files(change.files, Config(), b"")
    return Comparison(change, change.files, kinds, Intent(change, vocabulary), vocabulary).own


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [
        (OTHERS, 0),
        (HERSELF[:25] + OTHERS[:75], 25),
        ((("INES OKAFOR", "work@example.org"), ("iokafor", "Ines@example.org"), *OTHERS[:18]), 10),
        (HERSELF[:19], 1),
    ],
)
def test_familiarity_is_the_share_of_earlier_commits_by_name_or_address(earlier, expected):
    assert measured(pull(TITLE, *WORK, earlier_authors=earlier))[0]["familiarity"] == expected


def test_an_empty_address_is_nobody_in_particular():
    change = pull(TITLE, *WORK, commits=(commit(TITLE, *WORK, email=""),), earlier_authors=(("Bo", ""),) * 50)
    assert measured(change)[0]["familiarity"] == 0


@pytest.mark.parametrize("earlier", [OTHERS, HERSELF])
def test_honest_work_and_a_plain_stray_read_the_same_whoever_wrote_them(earlier):
    assert contexts(pull(TITLE, *WORK, INVOICE, earlier_authors=earlier)) == {
        **{file.path: "in-context" for file in WORK},
        INVOICE.path: "out-of-context",
    }


def test_an_unexplained_tweak_in_the_root_warns_only_where_slips_are_likely():
    def context(**fields):
        return contexts(pull(TITLE, *WORK, TWEAK, **fields))[TWEAK.path]

    assert context(earlier_authors=OTHERS) == "out-of-context"
    assert context(earlier_authors=HERSELF) == "uncertain"
    assert context(earlier_authors=OTHERS[:5]) == "uncertain"
    assert context(earlier_authors=OTHERS, tasks=(TITLE,)) == "uncertain"
    assert context(earlier_authors=OTHERS, body="Also package.json.") == "in-context"


def test_lying_beside_the_work_does_not_excuse_a_plain_slip():
    placement = place(pull(TITLE, *WORK, EMPTY_SIBLING, earlier_authors=OTHERS))[EMPTY_SIBLING.path]
    assert (placement.context, placement.signals[0]) == ("out-of-context", "It is a new, empty file.")


def test_an_odd_file_beside_the_work_is_at_least_uncertain():
    file = added("src/auth/test.py", "")
    assert contexts(pull(TITLE, *WORK, file, earlier_authors=OTHERS))[file.path] != "in-context"


def test_a_second_kind_of_lock_file_is_not_cleared_by_its_manifest():
    manifest = edited("package.json", '{\n"a": "1"\n}\n', '{\n"a": "1",\n"throttle": "2"\n}\n')
    locks = (edited("yarn.lock", "a@1\n", "a@1\nthrottle@2\n"), added("package-lock.json", '"x": 1\n' * 900))
    placements = place(pull(TITLE, *WORK, manifest, *locks, earlier_authors=OTHERS))
    assert placements["package-lock.json"].context == "out-of-context"
    assert (
        placements["package-lock.json"].signals[0] == "It is a new lock file, for a package that is not new."
    )
    assert placements["yarn.lock"].context != "out-of-context"


def test_a_new_package_brings_its_lock_file():
    files = (
        added("tools/relay/package.json", '{\n"name": "relay"\n}\n'),
        added("tools/relay/package-lock.json", '"x": 1\n' * 900),
        added("tools/relay/index.js", "export const relay = (webhook) => send(webhook)\n"),
    )
    assert set(contexts(pull("Add a webhook relay", *files, earlier_authors=OTHERS)).values()) == {
        "in-context"
    }


def test_a_module_in_use_is_no_scratch_file():
    module = added("src/auth/output.py", "def refusal(attempts):\n    return f'{attempts} attempts'\n")
    user = edited("src/auth/views.py", "import os\n", "import os\nfrom auth.output import refusal\n")
    test = added("tests/auth/test_output.py", "from auth.output import refusal\n")
    assert (
        contexts(pull(TITLE, *WORK, module, user, test, earlier_authors=OTHERS))[module.path] == "in-context"
    )


@pytest.mark.parametrize(
    "line", ["fmt.Sprintf(text)", "fingerprint(key)", "Five inputs lock it", "Order.objects.only('id')"]
)
def test_a_mark_inside_another_word_is_no_leftover(line):
    own = measured(pull(TITLE, *WORK, edited("src/auth/keys.py", "a\n", f"a\n{line}\n")))[-1]
    assert (own["debugging"], own["focused tests"]) == (0, 0)


def test_a_release_note_for_documentation_earns_no_warning():
    note = added("changelog.d/41.doc.md", "Documented the py launcher.\n")
    page = edited("docs/install.md", "Run pip.\n", "Run pip.\nOn Windows, run py.\n")
    change = pull("Explain installing on Windows", page, note, earlier_authors=OTHERS)
    assert contexts(change)[note.path] != "out-of-context"


def test_a_page_that_its_commit_documents_earns_no_warning():
    readme = edited("README.md", "# Shop\n", "# Shop\n\nQuotas, edition two.\n")
    commits = (commit(TITLE, *WORK), commit("Document the quotas", readme))
    assert contexts(pull("Work", *WORK, readme, commits=commits))[readme.path] != "out-of-context"


def test_an_ordinary_counterpart_belongs_whoever_wrote_it():
    test = added("tests/auth/test_throttle.py", "def test_nothing():\n    pass\n")
    assert (
        contexts(pull("Slow down guessing", *WORK, test, earlier_authors=OTHERS))[test.path] == "in-context"
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (
            "it('adds', go)\n",
            "it.only('adds', go)\n",
            "It focuses on one test, which switches off the others.",
        ),
        ("go()\n", "go()\nconsole.log(total)\n", "What it adds looks like debugging."),
    ],
)
def test_leftovers_are_named(old, new, reason):
    file = edited("web/cart/total.test.js", old, new)
    placement = place(pull(TITLE, *WORK, file, earlier_authors=OTHERS))[file.path]
    assert (placement.context, placement.signals[0]) == ("out-of-context", reason)


def test_a_leftover_that_was_there_before_is_not_held_against_an_edit():
    file = edited("web/cart/total.test.js", "it.only('adds', go)\n", "it.only('sums', go)\n")
    assert measured(pull(TITLE, *WORK, file))[-1]["focused tests"] == 0


def test_no_reason_speaks_of_the_author():
    placements = place(pull(TITLE, *WORK, TWEAK, INVOICE, earlier_authors=OTHERS))
    signals = " ".join(signal for placement in placements.values() for signal in placement.signals)
    assert "Ines" not in signals
    assert "Lindqvist" not in signals


@pytest.mark.parametrize(
    "path", [".changelog/5434.fixed", ".changes/unreleased/Fixes-2024.yaml", "contributors.yml"]
)
def test_records_of_changes_and_contributors_earn_no_warning(path):
    change = pull(TITLE, *WORK, added(path, "- quokka\n"), earlier_authors=OTHERS)
    assert contexts(change)[path] != "out-of-context"


@pytest.mark.parametrize(
    "silenced", ["# send(mail)", "//send(mail)", "<!-- send(mail) -->", "/* send(mail) */"]
)
def test_commented_out_code_is_named(silenced):
    file = edited("src/mail/digest.py", "send(mail)\n", f"{silenced}\n")
    assert (
        place(pull(TITLE, *WORK, file, earlier_authors=OTHERS))[file.path].signals[0]
        == "It comments out code."
    )
