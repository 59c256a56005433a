"""Every secret in one text. Finders are imported only when the search gives them something to do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.rulebook import Finder, Rule, rulebook, rules_by_id, searcher
from bot.analysis.secrets.terrain import FREE_TEXT, Terrain, terrain_of
from bot.model.config import CustomRule

MOST_HITS = 50_000  # in one text
_LONGEST_LONE_VALUE = 200
_DEEPEST_ENCODING = 2  # Docker's credentials inside a Kubernetes secret


def detect(data: bytes, path: str | None = None, custom: Sequence[CustomRule] = ()) -> list[Hit]:
    """The hits in order of position, `MOST_HITS` at most. Without a path, the text is prose."""
    found = searcher().ends(data)
    is_one_word = path is not None and len(data) <= _LONGEST_LONE_VALUE and len(data.split()) == 1
    if not (found or custom or is_one_word):
        return []
    terrain = FREE_TEXT if path is None else terrain_of(path)
    hits = list(islice(_distinct(data, _candidates(data, found, terrain, custom, 0)), MOST_HITS))
    if path and is_one_word and not (hits or terrain.source):
        from bot.analysis.secrets.named import find_lone

        hits += filter(None, [find_lone(data, path, terrain)])
    return sorted((_in_terrain(hit, terrain) for hit in hits), key=lambda hit: hit.start)


def _candidates(
    data: bytes, found: dict[int, list[int]], terrain: Terrain, custom: Sequence[CustomRule], depth: int
) -> Iterator[Hit]:
    """The more specific finders come first."""
    finders: dict[Finder, list[int]] = defaultdict(list)
    formats: list[tuple[Rule, list[int]]] = []
    for number, ends in sorted(found.items()):
        target = rulebook().targets[number]
        if isinstance(target, Rule):
            formats.append((target, ends))
        else:
            finders[target] += ends

    for own_rule in custom:
        from bot.analysis.secrets.custom import find_custom

        yield from find_custom(own_rule, data)
    if finders["private_key"]:
        from bot.analysis.secrets.private_keys import find_private_keys

        yield from find_private_keys(data, finders["private_key"])
    for rule, ends in sorted(formats, key=lambda entry: (entry[0].judge != "token", entry[0].judge != "jwt")):
        from bot.analysis.secrets.formats import find_format

        yield from find_format(rule, data, ends, terrain)
    if finders["encoded"] and depth < _DEEPEST_ENCODING:
        yield from _find_encoded(data, finders["encoded"], terrain, custom, depth + 1)
    if finders["table"]:
        from bot.analysis.secrets.tables import find_in_tables

        yield from find_in_tables(data, finders["table"], terrain)
    below = finders["named_above"] + ([] if terrain.source else finders["named_plainly"])
    if below or finders["named"]:
        from bot.analysis.secrets.named import find_named

        yield from find_named(data, finders["named"], below, terrain)


def _find_encoded(
    data: bytes, ends: list[int], terrain: Terrain, custom: Sequence[CustomRule], depth: int
) -> Iterator[Hit]:
    from bot.analysis.secrets.encoding import encoded_texts

    terrain = replace(terrain, source=False)
    for start, end, text in encoded_texts(data, ends):
        lines = tuple(line for line in data[start:end].split() if len(line) >= 20)
        for hit in _distinct(text, _candidates(text, searcher().ends(text), terrain, custom, depth)):
            yield replace(hit, start=start, end=end, spellings=hit.spellings + lines, heading=0, encoded=True)
            lines = ()  # once is enough to mask them


def _distinct(data: bytes, candidates: Iterator[Hit]) -> Iterator[Hit]:
    """The first finder to claim a stretch of text keeps it, also if it calls it a look-alike.

    A format of the user's own claims nothing: it must not tone down what the built-in rules find.
    """
    claimed = bytearray()
    shared: tuple[int, int] | None = None  # one run of base64 may hold several secrets
    for hit in candidates:
        claimed = claimed or bytearray(len(data))
        span = hit.start, hit.end
        if not (hit.encoded and span == shared):
            if claimed.find(1, *span) >= 0:
                continue
            if hit.rule.id in rules_by_id():
                claimed[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
        shared = span if hit.encoded else None
        if hit.value:
            yield hit


def _in_terrain(hit: Hit, terrain: Terrain) -> Hit:
    is_throwaway = terrain.sample and (hit.rule.homemade or bool(hit.rule.names))
    return replace(hit, doubt="sample") if is_throwaway else hit
