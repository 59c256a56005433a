"""Changes and comments for the tests of suggestions."""

from bot.analysis.suggestions import judge_suggestions
from bot.model.change import Change, FileChange
from bot.model.suggestion import ReviewComment
from bot.sources.hunks import with_blobs

PATH = "shop/cart.py"
CART = """\
import math


def subtotal(lines):
    amount = 0
    for line in lines:
        amount += line.price * line.quantity
    print("subtotal is", amount)
    return amount


def shipping(parcels):
    amount = 0
    for parcel in parcels:
        amount += math.ceil(parcel.grams / 500)
    return amount
"""


def fenced(code, language="suggestion"):
    return f"```{language}\n{code}```\n"


def pasted(code, language="python"):
    return ReviewComment(f"Try this:\n\n{fenced(code, language)}", pasted=True)


def comment_on(first, last, body, *, text=CART, hunk_from=1, **fields):
    shown = text.splitlines()[hunk_from - 1 : last]
    hunk = "\n".join([f"@@ -0,0 +{hunk_from},{len(shown)} @@", *("+" + line for line in shown)])
    place = {"original_line": last, "original_start_line": first if first < last else None}
    return ReviewComment(body, **{"path": PATH, "side": "RIGHT", "diff_hunk": hunk, **place, **fields})


def changed(path, new, old=None, **fields):
    file = FileChange(path, "added" if old is None else "modified", 0, 0, **fields)
    return with_blobs(file, new.encode(), [] if old is None else [old.encode()])


def items(comments, text=CART, *, old=None, **fields):
    """What is said of these comments when the one file of the change reads `text`."""
    fields = {"files": (changed(PATH, text, old),), "contents": {PATH: text.encode()}, **fields}
    summary = judge_suggestions(Change("base", "head", comments=tuple(comments), **fields))
    return list(summary.items) if summary else []


def classes(comments, text=CART, **fields):
    return [item.patch_class for item in items(comments, text, **fields)]
