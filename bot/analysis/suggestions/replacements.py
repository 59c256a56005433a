"""Judge a `suggestion` block at its place in the file as it is now."""

import re

from rapidfuzz.distance import Indel, Levenshtein

from bot.analysis.suggestions.outcome import Outcome
from bot.analysis.suggestions.place import Edit, Place, find_place
from bot.analysis.suggestions.target import Target
from bot.analysis.suggestions.views import LENSES, HeadFile, Lens, View, through, unformatted, verbatim

MAX_COMPARED_TOKENS = 5000  # edit distance is quadratic
MIN_SIMILARITY_WHEN_EDITED = 0.8
MIN_SHARE_OF_EDIT = 0.9
MIN_SIMILARITY_OF_REWORDING = 0.93
TELLING_LENGTH = 20

_TOKEN = re.compile(r"\w+|\S")


def judge_replacement(file: HeadFile, target: Target, new: list[str], *, untouched: bool) -> Outcome:
    """`untouched` says that the head is still the commit that the comment was left on."""
    if not target.is_whole:
        return _judge_unseen(file, target, new, untouched=untouched)
    if new == [""] and new == target.old:
        new = []  # people leave an empty line in the block when they mean "delete this"
    lens = _lens_showing_difference(target.old, new)
    view = file.view(lens)
    edit = _edit(view, lens, target, new)
    place = find_place(view, edit)
    if place.holds == "new":
        return _applied(view, place.start, place.end)
    if place.holds == "old":
        return Outcome("PN", _similarity(target.old, new))
    if not edit.new:
        return _judge_deletion(view, edit, place)
    return _judge_edited(file, view, place, target.old, new)


def _lens_showing_difference(old: list[str], new: list[str]) -> Lens:
    """Formatting is ignored, except for the formatting that the suggestion is about."""
    for lens in LENSES:
        before, after = "".join(map(lens, old)), "".join(map(lens, new))
        if before and before != after:
            return lens
    return verbatim


def _edit(view: View, lens: Lens, target: Target, new: list[str]) -> Edit:
    expected = view.position_of(target.first_line) if target.first_line else None
    return Edit(through(lens, target.above[-80:]), through(lens, target.old), through(lens, new), expected)


def _applied(view: View, start: int, end: int, similarity: float = 1.0) -> Outcome:
    return Outcome("PA", similarity, tuple(range(view.numbers[start], view.numbers[end - 1] + 1)))


def _judge_deletion(view: View, edit: Edit, place: Place) -> Outcome:
    """The lines are not there as they were, but a part of them may be, or a touched-up version."""
    found = view.keys[place.start : place.start + len(edit.old)]
    kept = sum(
        len(key) for key in set(found) & set(edit.old) if len(key) >= TELLING_LENGTH and view.count(key) == 1
    )
    likeness = Indel.normalized_similarity("".join(found)[:2000], "".join(edit.old)[:2000])
    if likeness >= MIN_SIMILARITY_OF_REWORDING or 2 * kept > sum(map(len, edit.old)):
        return Outcome("PN", 1 - likeness)
    return Outcome("PA", 1.0)


def _judge_edited(file: HeadFile, view: View, place: Place, old: list[str], new: list[str]) -> Outcome:
    """Neither version stands there. It is applied if the whole edit survives among later ones."""
    if place.start == len(view.keys):
        return Outcome("PN")
    first = view.numbers[place.start] - 1
    old_tokens, new_tokens = _tokens(old), _tokens(new)
    lengths = {length + extra for length in (len(old), len(new)) for extra in (-2, -1, 0, 1, 2)}
    readings = {
        length: _tokens(file.lines[first : first + length]) for length in sorted(lengths) if length > 0
    }
    length = min(readings, key=lambda length: Levenshtein.distance(readings[length], new_tokens))
    found = readings[length]
    similarity = Levenshtein.normalized_similarity(found, new_tokens)
    edit_size = Levenshtein.distance(old_tokens, new_tokens)
    from_old = min(Levenshtein.distance(reading, old_tokens) for reading in readings.values())
    progress = from_old - Levenshtein.distance(found, new_tokens)
    if edit_size and similarity >= MIN_SIMILARITY_WHEN_EDITED and progress >= MIN_SHARE_OF_EDIT * edit_size:
        return Outcome("PA", similarity, tuple(range(first + 1, min(first + length, len(file.lines)) + 1)))
    return Outcome("PN", similarity)


def _judge_unseen(file: HeadFile, target: Target, new: list[str], *, untouched: bool) -> Outcome:
    """The diff hunk lacks some or all of the old lines, so the line numbers have to do more."""
    first = (target.first_line or 1) - 1
    there = file.lines[first : first + target.length]
    if untouched and target.first_line:
        return Outcome("PN", _similarity(there, new))
    is_deletion = not any(map(str.strip, new))
    if is_deletion and not target.old:
        return Outcome("CC", reason="the comment does not show the lines that it would delete")
    if is_deletion:
        tail = Target([], target.old, len(target.old), first + 1 + target.length - len(target.old))
        return judge_replacement(file, tail, [], untouched=False)
    for lens in (verbatim, unformatted):
        view = file.view(lens)
        block = through(lens, new)
        near = view.position_of(first + 1)
        starts = view.occurrences(block, near)
        if starts:
            start = min(starts, key=lambda start: abs(start - near))
            end = view.end_of("".join(block), start) or start + 1
            # Text that differs in formatting alone may be the very thing that was to be corrected.
            unchanged = lens is unformatted and view.numbers[end - 1] - view.numbers[start] < target.length
            sure = start == near or (len(starts) == 1 and len("".join(block).strip()) >= TELLING_LENGTH)
            tail_stays = _tail_stays(there, target, new)
            if sure and not unchanged and not tail_stays:
                return _applied(view, start, end)
    return Outcome("PN", _similarity(there, new))


def _tail_stays(there: list[str], target: Target, new: list[str]) -> bool:
    """The known end of the old lines is where it was, and the suggestion would have moved or changed it."""
    if not target.old or there[-len(target.old) :] != target.old:
        return False
    return there != new[: len(there)]


def _tokens(lines: list[str]) -> list[str]:
    return _TOKEN.findall("\n".join(lines).replace("'", '"'))[:MAX_COMPARED_TOKENS]


def _similarity(found: list[str], new: list[str]) -> float:
    return Levenshtein.normalized_similarity(_tokens(found), _tokens(new))
