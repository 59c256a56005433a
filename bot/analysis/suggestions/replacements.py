"""Judge a `suggestion` block at its place in the file as it is now."""

import re
from bisect import bisect_left
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from bot.analysis.suggestions.outcome import Outcome
from bot.analysis.suggestions.place import NEARBY, TELLING_LENGTH, Edit, Place, find_place, likeness
from bot.analysis.suggestions.target import Target
from bot.analysis.suggestions.views import LENSES, HeadFile, Lens, View, through, unformatted, verbatim

MAX_COMPARED_TOKENS = 5000  # edit distance is quadratic
MIN_SIMILARITY_WHEN_EDITED = 0.8
MIN_SHARE_OF_EDIT = 0.9
MIN_LIKENESS_OF_REWORDING = 0.8
REWORDING_MARGIN = 0.2

_TOKEN = re.compile(r"\w+|\S")


def judge_replacement(file: HeadFile, target: Target, new: list[str]) -> Outcome:
    if not target.is_whole:
        return _judge_unseen(file, target, new)
    if new == [""] and new == target.old:
        new = []  # people leave an empty line in the block when they mean "delete this"
    if target.untouched and new != target.old and _lines_at(file, target) == target.old:
        return Outcome("PN", _similarity(target.old, new))
    if outcome := _judge_final_newline(file, target, new):
        return outcome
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


def _lines_at(file: HeadFile, target: Target) -> list[str]:
    first = (target.first_line or 1) - 1
    return file.lines[first : first + target.length]


def _judge_final_newline(file: HeadFile, target: Target, new: list[str]) -> Outcome | None:
    """Reviewers ask for a line ending at the end of a file by repeating its last line."""
    ending = target.above[-3:] + target.old
    if new not in (target.old, [*target.old, ""]) or file.lines[-len(ending) :] != ending:
        return None
    if not file.ends_with_newline:
        return Outcome("PN", 1.0)
    return Outcome("PA", 1.0, (len(file.lines),)) if target.outdated else None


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
    size = len(edit.old)
    found = view.keys[place.start : place.start + size]
    kept = [key for key in set(found) & set(edit.old) if len(key) >= TELLING_LENGTH and view.count(key) == 1]
    if 2 * sum(map(len, kept)) > sum(map(len, edit.old)):
        return Outcome("PN", 1 - likeness(edit.old, found))
    # Lines put in above them look like lines that moved up, but GitHub follows the comment past those.
    old = "".join(edit.old)
    is_tracked = edit.expected is not None and view.end_of(old, edit.expected) is not None
    if is_tracked and len(old.strip()) >= TELLING_LENGTH:
        return Outcome("PN")
    # In a list of similar entries, the next entry moves up and looks like a touched-up version.
    neighbours = (edit.above[-size:], view.keys[place.start + size : place.start + 2 * size])
    usual = max(likeness(edit.old, lines) for lines in neighbours)
    alike = likeness(edit.old, found)
    if alike >= max(MIN_LIKENESS_OF_REWORDING, usual + REWORDING_MARGIN):
        return Outcome("PN", 1 - alike)
    return Outcome("PA", 1.0)


def _judge_edited(file: HeadFile, view: View, place: Place, old: list[str], new: list[str]) -> Outcome:
    """Neither version stands there. It is applied if the whole edit survives among later ones."""
    if place.start == len(view.keys):
        return Outcome("PN")
    first = view.numbers[place.start] - 1
    old_tokens, new_tokens = _tokens(old), _tokens(new)
    readings = _readings(file.lines[first : first + 3 * max(len(old), len(new)) + 10], old_tokens, new_tokens)
    length = min(readings, key=lambda length: Levenshtein.distance(readings[length], new_tokens))
    found = readings[length]
    similarity = Levenshtein.normalized_similarity(found, new_tokens)
    edit_size = Levenshtein.distance(old_tokens, new_tokens)
    from_old = min(Levenshtein.distance(reading, old_tokens) for reading in readings.values())
    progress = from_old - Levenshtein.distance(found, new_tokens)
    survives = edit_size > 0 and progress >= MIN_SHARE_OF_EDIT * edit_size
    opens_alike = found[:1] == new_tokens[:1]  # code that was commented out does not
    if survives and opens_alike and similarity >= MIN_SIMILARITY_WHEN_EDITED:
        return Outcome("PA", similarity, tuple(range(first + 1, first + length + 1)))
    return Outcome("PN", similarity)


def _readings(lines: list[str], *versions: list[str]) -> dict[int, list[str]]:
    """The tokens of the first few lines, for each count of lines that is about as long as a version."""
    totals = list(accumulate(len(_tokens([line])) for line in lines))
    counts = {bisect_left(totals, len(tokens)) + 1 + extra for tokens in versions for extra in (-1, 0, 1)}
    return {count: _tokens(lines[:count]) for count in sorted({min(max(1, c), len(lines)) for c in counts})}


def _judge_unseen(file: HeadFile, target: Target, new: list[str]) -> Outcome:
    """The diff hunk lacks some or all of the old lines, so the line numbers have to do more."""
    first = (target.first_line or 1) - 1
    not_applied = Outcome("PN", _similarity(_lines_at(file, target), new))
    if target.untouched:
        return not_applied
    if not any(map(str.strip, new)):
        if not target.old:
            return Outcome("CC", reason="the comment does not show the lines that it would delete")
        tail = Target([], target.old, len(target.old), first + 1 + target.length - len(target.old))
        return judge_replacement(file, tail, [])
    for lens in (verbatim, unformatted):
        view = file.view(lens)
        block = through(lens, new)
        near = view.position_of(first + 1)
        starts = view.occurrences(block, near)
        if not starts:
            continue
        start = min(starts, key=lambda start: abs(start - near))
        text = "".join(block)
        found = _applied(view, start, view.end_of(text, start) or start + 1)
        signs = (len(text.strip()) >= TELLING_LENGTH, len(starts) == 1, abs(start - near) <= NEARBY)
        # Lines that differ in formatting alone may be the very thing that was to be corrected.
        may_be_old = lens is unformatted and len(found.lines) <= target.length
        is_sure = start == near or sum(signs) >= 2
        if is_sure and not may_be_old and not _tail_stays(file, target, new, found):
            return found
    return not_applied


def _tail_stays(file: HeadFile, target: Target, new: list[str], found: Outcome) -> bool:
    """The known end of the old lines is still there, so `new` was found because it is a part of them."""
    if not target.old or len(new) >= target.length:
        return False
    last = (target.first_line or 1) - 1 + target.length
    if new[-len(target.old) :] == target.old:
        return found.lines[-1] == last
    ends = range(found.lines[-1], min(found.lines[0] + target.length, len(file.lines) + 1))
    return any(file.lines[max(0, end - len(target.old)) : end] == target.old for end in ends)


def _tokens(lines: list[str]) -> list[str]:
    return _TOKEN.findall("\n".join(lines).replace("'", '"'))[:MAX_COMPARED_TOKENS]


def _similarity(found: list[str], new: list[str]) -> float:
    return Levenshtein.normalized_similarity(_tokens(found), _tokens(new))
