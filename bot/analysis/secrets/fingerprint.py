"""A name for a value that does not give it away. Settings hold fingerprints, so this must never change."""

import re

LENGTH = 12
_DOMAIN = b"assay secret fingerprint"
_RUN = rb"[a-z]+|[A-Z]+|[0-9]+"


def is_unguessable(value: bytes) -> bool:
    """Long, and changing between letters and digits more often than what people choose."""
    return len(value) >= 64 or (len(value) >= 32 and len(re.findall(_RUN, value)) >= 14)


def fingerprint(value: bytes) -> str:
    import hashlib  # loads OpenSSL, which a clean change does not need

    if is_unguessable(value):
        return hashlib.sha256(_DOMAIN + value).hexdigest()[:LENGTH]
    # Each guess costs 8 MB and some 10 ms.
    return hashlib.scrypt(value, salt=_DOMAIN, n=2**13, r=8, p=1, dklen=LENGTH // 2).hex()
