"""Findings about a file as a whole."""

from bot.model.finding import Finding, Kind, Level, Place

# Every rule besides the secret scan's, as the settings name them.
RULES = frozenset(
    {
        "secret-file",
        "lock-file",
        "large-binary",
        "generated-file",
        "minified-file",
        "vendored-file",
        "settings",
        "out-of-context",
        "open-suggestion",
    }
)


def file_finding(
    kind: Kind, level: Level, rule: str, place: Place, message: str, advice: str, *, subject: str = ""
) -> Finding:
    """`subject` tells apart several findings of one rule in one file."""
    from hashlib import sha256  # loads OpenSSL, which a clean change does not need

    fingerprint = sha256(f"{rule}\0{place.path}\0{subject}".encode(errors="replace")).hexdigest()[:12]
    return Finding(
        kind, level, rule, message, advice, fingerprint, place.commit, place.path, place.line, (place,)
    )
