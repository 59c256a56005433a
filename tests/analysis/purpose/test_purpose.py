"""The purpose of commits and of whole changes."""

import pytest

from bot.analysis.purpose import commit_purpose, declared_purpose, overall_purpose
from bot.model.files import FileStat

SOURCE = [FileStat("src/cart.py", "modified", 12, 5)]
NEW_SOURCE = [FileStat("src/coupons.py", "added", 140, 0), FileStat("tests/test_coupons.py", "added", 90, 0)]


def edited(path):
    return [FileStat(path, "modified", 6, 2)]


@pytest.mark.parametrize(
    ("message", "purpose"),
    [
        ("feat: fix the docs", "feature"),
        ("FIX(cart)!: add a total", "bug_fix"),
        ("Perf (db) : index carts", "performance"),
        ("chore(deps): bump left-pad", "maintenance"),
        ("ci: cache wheels", "build"),
        ("docs：用法", "documentation"),
        ("ENH: faster sums", "feature"),
        ("[Fix] totals", "bug_fix"),
        ("[SHOP-12] refactor: split the cart", "refactor"),
        ("SHOP-12: test: cover refunds", "test"),
        ("Feature/coupons", "feature"),
        ("✨ Coupons", "feature"),
        ("♻️ Split the cart", "refactor"),
        (":bug: Totals", "bug_fix"),
        ("✨ fix: totals", "bug_fix"),
        ("fixup! squash! style: tabs", "style"),
        ('Revert "feat: coupons"', "maintenance"),
        ("revert: feat: coupons", "maintenance"),
    ],
)
def test_a_declared_type_wins(message, purpose):
    assert declared_purpose(message) == commit_purpose(message, SOURCE) == purpose


@pytest.mark.parametrize(
    "message",
    [
        "",
        "parser: handle tabs",
        "fixture: new",
        "Fix totals\n\nfeat: x",
        "test::helper is slow",
        "format(x) fails",
    ],
)
def test_other_subjects_declare_nothing(message):
    assert declared_purpose(message) is None


@pytest.mark.parametrize(
    ("message", "files", "purpose"),
    [
        ("Fix crash when the cart is empty", SOURCE, "bug_fix"),
        ("cart: Fixed totals", NEW_SOURCE, "bug_fix"),
        ("fixup! Fix crash when the cart is empty", SOURCE, "bug_fix"),
        ("fix totals", [FileStat("src/cart.py", "modified", 1, 1)], "bug_fix"),
        ("Add coupons", NEW_SOURCE, "feature"),
        ("Add user search", SOURCE, "feature"),
        ("Coupons", NEW_SOURCE, "feature"),
        ("Refactor the cart", SOURCE, "refactor"),
        ("Speed up totals", SOURCE, "performance"),
        ("Fix typo", edited("README.md"), "documentation"),
        ("Add tests for refunds", edited("tests/test_cart.py"), "test"),
        ("Run on Python 3.13 too", edited(".github/workflows/ci.yml"), "build"),
        ("Bump version to 2.1.0", edited("package.json"), "maintenance"),
        ("Fix the login", [], "bug_fix"),
        ("Things", [], "uncategorized"),
    ],
)
def test_an_undeclared_purpose_is_inferred(message, files, purpose):
    assert commit_purpose(message, files) == purpose


@pytest.mark.parametrize("message", ["", " \n", ".", "购物车", "Корзина"])
@pytest.mark.parametrize(
    ("files", "purpose"),
    [
        (SOURCE, "bug_fix"),
        (NEW_SOURCE, "feature"),
        ([FileStat("src/main/java/Cart.java", "modified", 2, 40)], "refactor"),
        (edited("README.md"), "documentation"),
        (edited("tests/test_cart.py"), "test"),
        (edited(".github/workflows/ci.yml"), "build"),
    ],
)
def test_without_english_words_the_files_decide(message, files, purpose):
    assert commit_purpose(message, files) == purpose


def test_a_huge_or_odd_message_is_read_in_part():
    assert commit_purpose("Fix crash " + "[(\udc80" * 1_000_000, SOURCE) == "bug_fix"


@pytest.mark.parametrize(
    ("title", "commits", "purpose"),
    [
        ("fix: totals", [("feature", 500)], "bug_fix"),
        ("Add coupons", [("refactor", 5), ("uncategorized", 900)], "refactor"),
        ("", [("feature", 40), ("test", 300), ("documentation", 80)], "feature"),
        ("", [("bug_fix", 1), ("documentation", 900)], "documentation"),
        ("Add coupons", [("bug_fix", 60), ("feature", 50)], "feature"),
        ("", [], "feature"),
    ],
)
def test_overall_purpose(title, commits, purpose):
    assert overall_purpose(title, commits, NEW_SOURCE) == purpose


def test_an_empty_change_has_no_purpose():
    assert overall_purpose("", [], []) == "uncategorized"
