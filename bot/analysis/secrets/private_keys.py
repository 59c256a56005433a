"""Private keys in armour, however a file wraps, quotes or escapes their lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.lookalikes import is_marked_as_example
from bot.analysis.secrets.rulebook import rules_by_id
from bot.analysis.secrets.shapes import is_random

LONGEST_KEY = 20_000
SHORTEST_KEY = 60  # an Ed25519 key has 64 characters
_HEADERS = re.compile(rb"(?:[\s\"'+,#*/\\]|(?<=\\)[nr])*+(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*")
# What lies between two lines of a key: breaks, quotes, comment marks and calls that join strings.
_GAP = (
    rb"""(?:\\+[nr]|[\s"'`,;.#*>()\\]|[+/]{1,2}(?=[\s"'])|&\#\w+;|<br ?/?>"""
    rb"""|\b[bu](?=["'])|\w{0,20}\.[aA]ppend\(|\w{1,20} ?\+= ?(?=["'])){0,200}+"""
)
_LINE = re.compile(_GAP + rb"((?:[A-Za-z0-9+/=]|\\/)++)")


def find_private_keys(data: bytes, ends: list[int]) -> Iterator[Hit]:
    for start, following in pairwise([*sorted(ends), len(data)]):
        label = data[max(0, start - 50) : start].rpartition(b"\n")[2]
        if label.rfind(b"END ") > label.rfind(b"BEGIN "):
            continue
        if b"Private-Lines" in label:
            start += data[start : start + 1].isdigit()
        limit = min(following, start + LONGEST_KEY)
        lines = _key_lines(data, start, limit)
        if lines:
            is_encrypted = b"ENCRYPTED" in label or b"ENCRYPTED" in data[start : lines[0].start(1)]
            yield _hit(data, start, lines, is_encrypted)


def _key_lines(data: bytes, position: int, limit: int) -> list[re.Match[bytes]]:
    while header := _HEADERS.match(data, position, limit):
        position = header.end()
    lines: list[re.Match[bytes]] = []
    while (line := _LINE.match(data, position, limit)) and not data.startswith(b"Private-MAC", line.start(1)):
        is_last = len(line[1]) < 20
        if lines or not is_last:
            lines.append(line)
        if is_last:
            break
        position = line.end()
    return lines


def _hit(data: bytes, label_end: int, lines: list[re.Match[bytes]], is_encrypted: bool) -> Hit:
    start, end = lines[0].start(1), lines[-1].end(1)
    body = b"".join(line[1] for line in lines).replace(b"\\", b"")
    text = body.decode()
    is_cut_short = len(body) < 200 and b"..." in data[start : end + 8]
    is_real = len(body) >= SHORTEST_KEY and is_random(text[-200:], 20) and not is_cut_short
    around = data[max(0, start - 400) : end + 400]
    is_account = b"service_account" in around or b"gserviceaccount" in around
    return Hit(
        rules_by_id()["google-service-account" if is_account else "private-key"],
        start,
        end,
        body if is_real and not is_marked_as_example(text[:200]) else b"",
        doubt="encrypted" if is_encrypted else None,
        spellings=tuple(line[1] for line in lines if len(line[1]) >= 20),
        heading=start - label_end,
    )
