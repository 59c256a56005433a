import pytest
from msgspec.structs import replace

from bot.model.change import Commit, FileChange
from bot.model.finding import ScannedCommit
from bot.model.suggestion import ReviewComment
from tests.analysis.suggestions.building import (
    CART,
    PATH,
    changed,
    classes,
    comment_on,
    fenced,
    items,
    pasted,
)

DISCOUNT = """\
def discount(basket, voucher):
    if voucher.expires_on < today():
        raise ExpiredVoucher(voucher.serial)
    return basket.gross * voucher.percent / 100
"""


def test_applied_snippet_names_its_file_and_lines():
    [item] = items([pasted(DISCOUNT)], CART + DISCOUNT, old=CART)
    assert (item.patch_class, item.similarity, item.path, item.lines) == ("PA", 1.0, PATH, (17, 18, 19, 20))


@pytest.mark.parametrize(
    "adopted",
    [
        DISCOUNT.replace("    ", "\t").replace(" * ", "*"),
        DISCOUNT.replace("():\n", "():  # the last day counts\n"),
        DISCOUNT.replace("(", "(\n        "),
        DISCOUNT.replace("voucher", "coupon").replace("basket", "order"),
        "raise ExpiredVoucher(voucher.serial)\n",
    ],
    ids=["whitespace", "comments", "rewrapped", "renamed", "one telling line"],
)
def test_adapted_snippet_is_applied(adopted):
    assert classes([pasted(DISCOUNT)], CART + adopted, old=CART) == ["PA"]


def test_commented_out_snippet_is_not_applied():
    comment = "".join(f"# {line}\n" for line in DISCOUNT.splitlines())
    assert classes([pasted(DISCOUNT)], CART + comment, old=CART) == ["PN"]


def test_braces_imports_and_boilerplate_do_not_decide():
    frame = "import {{ useState }} from 'react';\ntry {{\n{}\n}} catch (error) {{\nconsole.log(error);\n}}\n"
    files = (changed("page.js", frame.format("renderInvoice(customer);")),)
    assert classes([pasted(frame.format("startPlayback(track);\nfadeIn(volume);"), "js")], files=files) == [
        "PN"
    ]


def test_single_line_must_agree_in_its_value():
    snippet = pasted("session.request_timeout = seconds(30)\n")
    assert classes([snippet], "session.request_timeout = seconds(30)\n") == ["PA"]
    assert classes([snippet], "session.request_timeout = seconds(60)\n") == ["PN"]


def test_unchanged_lines_around_a_proposal_prove_nothing():
    proposal = pasted(CART.replace("math.ceil(parcel.grams / 500)", "carrier.quote(parcel)"))
    assert classes([proposal], CART.replace("500", "250"), old=CART) == ["PN"]


def test_lock_files_are_not_searched():
    code = '"left-trim-utils": "^4.17.21",\n'
    assert classes([pasted(code, "json")], files=(changed("package-lock.json", code),)) == ["PN"]
    assert classes([pasted(code, "json")], files=(changed("package.json", code),)) == ["PA"]


def test_snippet_without_telling_code_cannot_be_classified():
    assert classes([pasted("}\n// more here\n", "js")]) == ["CC"]


REVIEWED = "        amount += math.ceil(parcel.grams / 500)\n"
PROPOSED = "        amount += math.ceil(parcel.grams / GRAMS_PER_STAMP)\n"


@pytest.mark.parametrize(
    "body",
    [
        fenced("    for parcel in parcels:\n" + PROPOSED, "python"),
        fenced(PROPOSED, ""),
        fenced(f"-{REVIEWED}+{PROPOSED}", "diff"),
        f"Instead of\n{fenced(REVIEWED, 'py')}use\n{fenced(PROPOSED, 'py')}",
    ],
    ids=["tagged", "untagged", "diff", "after a quotation"],
)
def test_reviewers_code_is_judged_by_what_it_changes(body):
    comment = comment_on(15, 15, body)
    assert classes([comment]) == ["PN"]
    assert classes([comment], CART.replace(REVIEWED, PROPOSED)) == ["PA"]


def test_reviewers_code_on_a_file_that_is_gone():
    assert classes([comment_on(15, 15, fenced(PROPOSED, "py"))], files=(), contents={PATH: None}) == ["NE"]


def test_quotations_are_not_suggestions():
    quoting = fenced(REVIEWED, "python")
    assert classes([comment_on(15, 15, quoting)]) == []
    assert classes([comment_on(4, 4, quoting, original_commit_id="head")]) == []
    assert classes([comment_on(4, 4, quoting)], "# Cart\n" + CART, old=CART) == []
    assert classes([ReviewComment(quoting)], CART.replace(REVIEWED, PROPOSED), old=CART) == []


def test_commands_count_only_when_applied_or_asked_about():
    command = fenced("pip install voucher-codes\n", "bash")
    assert classes([ReviewComment(command)]) == []
    assert classes([ReviewComment(command + fenced(DISCOUNT, "py"), pasted=True)]) == ["PN"]
    assert classes([ReviewComment(command, pasted=True)]) == ["PN"]
    assert classes([ReviewComment(command)], files=(changed("setup.sh", "pip install voucher-codes\n"),)) == [
        "PA"
    ]


def history(*versions, **last):
    """Commits "0", "1", ... that give the one file these texts in turn."""
    commits = [
        Commit(str(n), "mona", "Edit", (str(n - 1),), files=(changed(PATH, new, old),))
        for n, (old, new) in enumerate(zip([None, *versions], versions, strict=False))
    ]
    return (*commits[:-1], replace(commits[-1], **last))


def test_code_that_was_added_before_the_comment_proves_nothing():
    first, later = CART + DISCOUNT, "# Cart\n" + CART + DISCOUNT
    proposal = DISCOUNT.replace("basket.gross", "basket.net_of_shipping")

    def judged(code, *versions):
        comment = comment_on(4, 4, fenced(code, "py"), original_commit_id="0")
        return classes([comment], versions[-1], commits=history(*versions))

    assert judged(DISCOUNT, first, later) == []
    assert judged(proposal, first, later) == ["PN"]
    assert judged(proposal, first, later, CART + proposal) == ["PA"]
    assert judged(proposal, first, CART + proposal, later) == ["PN"]
    assert judged(DISCOUNT, CART, first) == ["PA"]


def test_snippet_is_still_found_when_the_later_commits_are_not_at_hand():
    comment = comment_on(4, 4, fenced(DISCOUNT, "py"), original_commit_id="0")
    recalled = history(
        CART, CART + DISCOUNT, files=(FileChange(PATH, "modified", 4, 0),), scanned=ScannedCommit("1", ())
    )
    assert classes([comment], CART + DISCOUNT, commits=recalled) == ["PA"]
    assert classes([comment], CART + DISCOUNT, commits=history(CART, CART + DISCOUNT)[1:]) == ["PA"]


@pytest.mark.parametrize("words", ["This part looks off:", "What does this do?", "We already have this:"])
def test_code_that_a_reviewer_asks_about_is_no_suggestion(words):
    assert classes([ReviewComment(f"{words}\n{fenced(DISCOUNT, 'py')}")], CART + DISCOUNT) == []
