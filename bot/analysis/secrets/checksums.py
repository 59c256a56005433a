"""The checksums that some formats carry, verified offline."""

import string
import zlib

_BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
_BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_BECH32_GENERATOR = 0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3


def github(token: str) -> bool:
    """GitHub and npm end a token with the CRC-32 of its random part, as six digits in base 62."""
    body = token.partition("_")[2]
    stated = sum(_BASE62.index(digit) * 62**place for place, digit in enumerate(reversed(body[-6:])))
    return stated == zlib.crc32(body[:-6].encode())


def bech32(token: str) -> bool:
    """As BIP 173 defines it."""
    label, _, data = token.lower().rpartition("1")
    if not set(data) <= set(_BECH32):
        return False
    codes = label.encode()
    remainder = 1
    for value in (
        *(code >> 5 for code in codes),
        0,
        *(code & 31 for code in codes),
        *map(_BECH32.index, data),
    ):
        top, remainder = remainder >> 25, (remainder & 0x1FFFFFF) << 5 ^ value
        for bit, term in enumerate(_BECH32_GENERATOR):
            remainder ^= term if top >> bit & 1 else 0
    return remainder == 1


VERIFIERS = {"github": github, "bech32": bech32}
