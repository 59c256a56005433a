"""Passwords in a column: of a CSV file, a Markdown table or an SQL `INSERT`."""

import re
from collections.abc import Iterator

from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.passwords import as_password
from bot.analysis.secrets.rulebook import rules_by_id
from bot.analysis.secrets.shapes import is_hex
from bot.analysis.secrets.terrain import Terrain

LONGEST_ROW = 1000
_CELL = re.compile(r"""(?:^\|)?\s*+(?:N?(["'`])(?P<quoted>.{0,250}?)\1|(?P<bare>[^,|]*+)) *+(?:[,|]|$)""")
_LINE = re.compile(rb"(?P<row>[^\n]{1,%d})\n?" % LONGEST_ROW)
_TUPLE = re.compile(rb"[\s,]{0,60}\((?P<row>(?:'[^'\n]{0,250}'|\(\)|[^'()]){1,%d}+)\)" % LONGEST_ROW)


def find_in_tables(data: bytes, header_ends: list[int], terrain: Terrain) -> Iterator[Hit]:
    position = 0
    for end in sorted(header_ends):
        if end <= position:
            continue
        header, row_pattern = _header(data[max(position, end - LONGEST_ROW) : end])
        names = [name.lower() for _, name in _cells(header)]
        position = end
        while "password" in names and (row := row_pattern.match(data, position)):
            cells = _cells(row["row"])
            if len(cells) != len(names):
                break
            position = row.end()
            offset, value = cells[names.index("password")]
            is_digest = is_hex(value) and len(value) >= 32
            if not is_digest and as_password(value, terrain, plain_words=False):
                start = row.start("row") + offset
                yield Hit(
                    rules_by_id()["password"], start, start + len(value), value.encode("latin-1"), "guess"
                )


def _header(before: bytes) -> tuple[bytes, re.Pattern[bytes]]:
    """The names of the columns, and the form of a row."""
    if before.lower().endswith(b"values"):
        return b" ".join(before.rpartition(b")")[0].rpartition(b"(")[2].split()), _TUPLE
    return before.rstrip().rpartition(b"\n")[2], _LINE


def _cells(row: bytes) -> list[tuple[int, str]]:
    matches = _CELL.finditer(row.decode("latin-1").replace("\n", " ").rstrip())
    groups = ((match, "bare" if match["quoted"] is None else "quoted") for match in matches if match[0])
    return [(match.start(group), match[group].rstrip()) for match, group in groups]
