"""The checksums that real tokens end in. Each function returns its text with the checksum appended."""

import string
from zlib import crc32

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
BASE36 = string.digits + string.ascii_lowercase
_BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_BECH32_GENERATOR = (0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)


def _digits(number: int, alphabet: str, width: int) -> str:
    base = len(alphabet)
    return "".join(alphabet[number // base**place % base] for place in reversed(range(width)))


def github(body: str) -> str:
    """Also npm's."""
    return body + _digits(crc32(body.encode()), BASE62, 6)


def atlassian(token: str) -> str:
    return f"{token}{crc32(token.encode()):08X}"


def grafana(token: str) -> str:
    return f"{token}_{crc32(token.encode()).to_bytes(4, 'little').hex()}"


def gitlab(prefix: str, payload: str) -> str:
    token = f"{prefix}{payload}.01.{_digits(len(payload), BASE36, 2)}"
    return token + _digits(crc32(token.encode()), BASE36, 7)


def bech32(prefix: str, key: int) -> str:
    """A 256-bit key as age writes it."""
    data = _digits(key << 4, _BECH32, 52)
    high, low = [ord(c) >> 5 for c in prefix], [ord(c) & 31 for c in prefix]
    check = 1
    for value in [*high, 0, *low, *map(_BECH32.index, data), *[0] * 6]:
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ value
        for bit, term in enumerate(_BECH32_GENERATOR):
            if top >> bit & 1:
                check ^= term
    return f"{prefix}1{data}{_digits(check ^ 1, _BECH32, 6)}"
