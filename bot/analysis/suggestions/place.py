"""Find the place in a file that a suggestion was made for.

Line numbers go stale and the same line may stand in many places, so three things vote: the lines above,
what stands there now, and the distance from where it used to be.
"""

from typing import Literal

from msgspec import Struct
from rapidfuzz.distance import Indel

from bot.analysis.suggestions.views import View

CONTEXT_LINES = 40
ANCHOR_LINES = 6  # of the context, those that are searched for
MIN_LANDMARK_LENGTH = 8
TELLING_LENGTH = 20  # characters, from which text seldom recurs by chance
NEARBY = 10  # lines
COMPARED_CHARACTERS = 400


class Edit(Struct, frozen=True):
    """A suggestion through the lens of one view."""

    above: list[str]
    old: list[str]
    new: list[str]
    expected: int | None  # the position that its line number points to


class Place(Struct, frozen=True):
    start: int
    end: int
    holds: Literal["new", "old", "neither"]


def find_place(view: View, edit: Edit) -> Place:
    near = _first_guess(view, edit)
    old_starts, new_starts = view.occurrences(edit.old, near), view.occurrences(edit.new, near)
    starts = old_starts | new_starts | _starts_below_context(view, edit.above, near) | {near}
    texts = {"old": "".join(edit.old), "new": "".join(edit.new)}
    weights = {"old": _weight(texts["old"], old_starts), "new": _weight(texts["new"], new_starts)}

    def score(place: Place) -> float:
        if place.holds == "neither":
            # A deletion leaves nothing behind. Anything else should leave something alike.
            content = 3 * _resemblance(view, place.start, edit) ** 2 - 1.7 if edit.new else 0
        else:
            content = weights[place.holds]
        return _context_fit(view, edit.above, place.start) + content + _nearness(abs(place.start - near))

    places = {start: _place_at(view, start, texts["old"], texts["new"]) for start in sorted(starts)}
    best = max(places.values(), key=score)
    if best.holds == "neither" and not old_starts and len(new_starts) == 1:
        # The old lines are gone and the new ones stand close by: it is the lines above that changed.
        [start] = new_starts
        is_fresh = len(texts["new"].strip()) >= TELLING_LENGTH and texts["new"] not in "".join(edit.above)
        if is_fresh and abs(start - best.start) <= NEARBY:
            return places[start]
    return best


def _first_guess(view: View, edit: Edit) -> int:
    """The line number, unless a line above that stands only once shows that everything has moved."""
    guesses = [] if edit.expected is None else [edit.expected]
    for distance, key in enumerate(reversed(edit.above[-CONTEXT_LINES:]), 1):
        if view.count(key) == 1 and len(key.strip()) >= MIN_LANDMARK_LENGTH:
            guesses.append(min(view.nearest(key, 0)[0] + distance, len(view.keys)))
            break
    return max(guesses, key=lambda start: _context_fit(view, edit.above, start), default=0)


def _place_at(view: View, start: int, old: str, new: str) -> Place:
    old_end = view.end_of(old, start) if old else None
    new_end = view.end_of(new, start) if new else None
    # When one is the beginning of the other, the longer one is what stands there.
    if new_end is not None and (old_end is None or new_end >= old_end):
        return Place(start, new_end, "new")
    if old_end is not None:
        return Place(start, old_end, "old")
    return Place(start, start, "neither")


def _starts_below_context(view: View, above: list[str], near: int) -> set[int]:
    anchors = list(enumerate(reversed(above[-ANCHOR_LINES:]), 1))
    present = [(distance, key) for distance, key in anchors if view.count(key)]
    rarest = sorted(present, key=lambda anchor: view.count(anchor[1]))
    return {
        min(position + distance, len(view.keys))
        for distance, key in present[:1] + rarest[:2]
        for position in view.nearest(key, near - distance)
    }


def _context_fit(view: View, above: list[str], start: int) -> float:
    """From 0 to 4. The nearest lines count most, and may have been edited by another suggestion."""
    if not above:
        return 0
    fit = 0.0
    for size, by_character in ((1, True), (3, True), (8, False), (CONTEXT_LINES, False)):
        wanted = above[-size:]
        found = view.keys[max(0, start - len(wanted)) : start]
        fit += likeness(wanted, found) ** 2 if by_character else Indel.normalized_similarity(wanted, found)
    return fit


def _weight(text: str, occurrences: set[int]) -> float:
    """How surely a block marks its place: a long one that stands once does, a brace does not."""
    return 0.15 + 1.5 * min(1, len(text.strip()) / 30) / max(1, len(occurrences))


def _nearness(distance: int) -> float:
    return 0.3 / (1 + distance) + 1 / (1 + distance / 30)


def _resemblance(view: View, start: int, edit: Edit) -> float:
    return max(
        likeness(block[:3], view.keys[start : start + len(block[:3])]) for block in (edit.old, edit.new)
    )


def likeness(first: list[str], second: list[str]) -> float:
    if not first:
        return 0
    texts = ("".join(lines)[-COMPARED_CHARACTERS:] for lines in (first, second))
    return Indel.normalized_similarity(*texts)
