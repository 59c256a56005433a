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
EMPTY_SIBLING = added("src/auth/test.py", "")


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
