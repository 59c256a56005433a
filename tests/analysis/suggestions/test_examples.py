"""An assistant's examples: their names are placeholders, and they repeat the code that was asked about."""

import pytest

from bot.model.suggestion import ReviewComment
from tests.analysis.suggestions.building import CART, changed, classes, fenced, items, pasted

LOOP = """\
for thing in things:
    if thing.flag and not lookup[thing.ident]:
        bucket[thing.ident] = convert(thing, "sample")
"""
ADAPTED_LOOP = """\
for parcel in parcels:
    if parcel.fragile and not padded[parcel.serial]:
        crates[parcel.serial] = wrap(parcel, "two layers of foam")
"""
ENUM = "enum ParcelSize {\n  Small = 'small',\n  Medium = 'medium',\n  Large = 'large'\n}\n"


def test_copy_with_every_name_replaced_is_applied():
    [item] = items([pasted(LOOP)], CART + ADAPTED_LOOP, old=CART)
    assert (item.patch_class, item.lines) == ("PA", (17, 18, 19))
    assert item.similarity <= 0.5


def test_a_reviewers_names_are_no_placeholders():
    assert classes([ReviewComment(fenced(LOOP, "py"))], CART + ADAPTED_LOOP, old=CART) == ["PN"]


def test_plain_lines_of_the_same_shape_are_not_a_copy():
    assert classes(
        [pasted("alpha = beta(gamma)\ndelta(alpha)\n")], "crate = wrap(parcel)\nship(crate)\n"
    ) == ["PN"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("export enum ParcelFormat {\n  Letter = 1,\n  Box = 2,\n  Tube = 3,\n  Pallet = 4\n}\n", "PA"),
        ("export enum Weekday {\n  Monday = 1,\n  Tuesday = 2,\n  Friday = 5\n}\n", "PN"),
        ("const parcelFormats = {\n  Letter: 1,\n  Box: 2,\n  Tube: 3\n}\n", "PN"),
    ],
    ids=["other members", "another subject", "another construction"],
)
def test_whole_definition_counts_when_it_is_about_the_same_subject(added, expected):
    assert classes([pasted(ENUM, "ts")], files=(changed("parcel.ts", added),)) == [expected]


@pytest.mark.parametrize(("order", "expected"), [("shipped_on", "PA"), ("weight", "PN")])
def test_one_line_may_change_its_names_but_not_its_values(order, expected):
    example = pasted('rows = Thing.objects.select_related("carrier").order_by("shipped_on")\n')
    added = f'parcels = Parcel.objects.select_related("carrier").order_by("{order}")\n'
    assert classes([example], added) == [expected]


def test_old_code_of_one_file_proves_nothing_in_another():
    old = "def postage(parcel):\n    return STAMP_PRICE * math.ceil(parcel.grams / GRAMS_PER_STAMP)\n"
    files = (changed("cart.py", "import math\n", "import math\n" + old), changed("postage.py", old))
    assert classes([pasted(old + "    audit_trail.remember(parcel)\n")], files=files) == ["PN"]
    assert classes([pasted(old)], files=files) == []


def test_one_added_line_is_evidence_once():
    example = "".join(
        f"if reply.choice == {name}_key: {name}_menu()\n" for name in ("add", "drop", "quit", "undo")
    )
    assert classes([pasted(example)], "if reply.choice in allowed[user]: return\n") == ["PN"]


ASKED = "def postage(parcel):\n    stamps = math.ceil(parcel.grams / 500)\n    return stamps * STAMP_PRICE\n"
ANSWERED = ASKED.replace("    return", "    stamps = max(stamps, carrier.minimum_stamps)\n    return")


@pytest.mark.parametrize(
    ("asker", "assistant"),
    [
        ("**User:**", "**Assistant:**"),
        ("## You", "## ChatGPT"),
        ("You said:", "ChatGPT said:"),
        ("Human: is this right?", "Claude: not for letters."),
        ("## Prompt:", "## Response:"),
        ("**User**", "**GitHub Copilot**"),
    ],
)
def test_the_askers_own_code_is_neither_a_suggestion_nor_evidence(asker, assistant):
    text = f"{asker}\n\n{fenced(ASKED, 'py')}\n{assistant}\n\n{fenced(ANSWERED, 'py')}"
    conversation = ReviewComment(text, pasted=True)
    assert classes([conversation], ASKED) == ["PN"]
    assert classes([conversation], ANSWERED) == ["PA"]


@pytest.mark.parametrize("heading", ["## User", "User: the model", "## User model"])
def test_a_heading_about_users_hides_nothing(heading):
    assert classes([ReviewComment(f"{heading}\n\n{fenced(ASKED, 'py')}", pasted=True)], ASKED) == ["PA"]
