"""Text that is kept in base64."""

import binascii
import re
from collections.abc import Iterator

SHORTEST_RUN = 24  # as the triggers have it
_PRINTABLE = bytes(range(32, 127)) + b"\t\r\n"
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
# Lines of a usual width go on in the next line.
_RUN = rb"(?:[A-Za-z0-9+/]{60,80}\r?\n[ \t]*(?=[A-Za-z0-9+/=]{4,80}\r?$))*+[A-Za-z0-9+/]*+={0,2}"


def base64_text(encoded: bytes) -> bytes | None:
    """What the value decodes to, if that is readable. Random keys decode to noise."""
    try:
        padded = encoded.rstrip(b"=") + b"=" * (-len(encoded.rstrip(b"=")) % 4)
        decoded = binascii.a2b_base64(padded.translate(_FROM_URL_SAFE), strict_mode=True)
    except binascii.Error:
        return None
    is_telling = len(decoded) >= 9 or (len(decoded) >= 4 and padded == encoded)
    return decoded if is_telling and not decoded.translate(None, _PRINTABLE) else None


def encoded_texts(data: bytes, ends: list[int]) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and content of each readable run that a trigger has found the opening of."""
    run = re.compile(_RUN, re.MULTILINE)
    done = 0
    for start in sorted(end - SHORTEST_RUN for end in ends):
        if (
            start >= done
            and base64_text(data[start : start + SHORTEST_RUN])
            and (match := run.match(data, start))
        ):
            done = match.end()
            encoded = b"".join(match[0].split()).rstrip(b"=")
            whole = encoded[:-1] if len(encoded) % 4 == 1 else encoded
            yield start, done, binascii.a2b_base64(whole + b"==")
