"""The generators that templates name between « and ». No value was ever issued by anyone."""

import json
import string
import textwrap
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Callable
from random import Random
from urllib.parse import quote
from uuid import UUID

from benchmarks.secret_cases import checksums
from benchmarks.secret_cases.keys import Keys

_ALNUM = checksums.BASE62
# «hex 32» is 32 characters of the alphabet `hex`.
_ALPHABETS = {
    "alnum": _ALNUM,
    "letters": string.ascii_letters,
    "az": string.ascii_lowercase,
    "lower": checksums.BASE36,
    "upper": checksums.BASE36.upper(),
    "digits": string.digits,
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "base32": string.ascii_uppercase + "234567",
    "base32lower": string.ascii_lowercase + "234567",
    "base58": "".join(c for c in _ALNUM if c not in "0OIl"),
    "urlsafe": _ALNUM + "-_",
    "symbols": checksums.BASE36 + "!@#$%^&*(-_=+)",
}
_SIGNATURE_BYTES = {"HS256": 32, "HS512": 64, "ES256": 64, "RS256": 256}
_LEET = str.maketrans("aeios", "43105")


def _b64url(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _armor(title: str, body: str) -> str:
    return f"-----BEGIN {title}-----\n{body}\n-----END {title}-----"


def _notebook(code: str) -> str:
    cell = {
        "cell_type": "code",
        "execution_count": 1,
        "metadata": {},
        "outputs": [],
        "source": code.splitlines(True),
    }
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


class Values:
    def __init__(self, random: Random, words: list[str]) -> None:
        self._random = random
        self._words = words
        self._keys = keys = Keys(random)
        self._generators: dict[str, Callable[[str], str]] = {
            "": lambda _: "",
            "word": lambda _: self._word(),
            "host": lambda _: self._host(),
            "uuid": lambda _: str(UUID(int=random.getrandbits(128), version=4)),
            "base64": lambda size: b64encode(random.randbytes(int(size))).decode(),
            "repeat": lambda spec: spec[-1] * int(spec[:-1]),
            # Passwords. A plain one needs no quotes in a shell, a URL or YAML.
            "human": lambda _: self._human("!!!@#$*"),
            "plain": lambda _: self._human("_-."),
            "strong": lambda _: self._strong(),
            # Encodings of the text that follows.
            "b64": lambda text: b64encode(text.encode()).decode(),
            "b64url": lambda text: _b64url(text.encode()),
            "url": lambda text: quote(text, safe=""),
            "escaped": lambda text: text.replace("\n", "\\n"),
            "indented": lambda text: textwrap.indent(text, "    "),
            "unarmored": lambda text: "".join(text.splitlines()[1:-1]),
            "armor": lambda spec: _armor(*spec.split("|")),
            "notebook": _notebook,
            # Formats with an inner structure.
            "github": checksums.github,
            "atlassian": checksums.atlassian,
            "grafana": checksums.grafana,
            "gitlab": lambda prefix: checksums.gitlab(
                prefix, _b64url(random.randbytes(16) + b"o:1\nu:9x2k\x0a")
            ),
            "age": lambda _: checksums.bech32("age-secret-key-", random.getrandbits(256)).upper(),
            "jwt": lambda spec: self._jwt(*spec.split()),
            "private": lambda spec: keys.private(*spec.split()),
            "public": lambda spec: keys.public(*spec.split()),
            "certificate": lambda _: keys.certificate(self._host()),
            "pgp": self._pgp,
            "service_account": lambda _: self._service_account(),
        }

    def make(self, slot: str) -> str:
        name, _, argument = slot.partition(" ")
        if name in _ALPHABETS:
            return self._text(_ALPHABETS[name], int(argument))
        return self._generators[name](argument)

    def _text(self, alphabet: str, length: int) -> str:
        return "".join(self._random.choices(alphabet, k=length))

    def _word(self) -> str:
        return self._random.choice(self._words)

    def _host(self) -> str:
        return self._word() + self._random.choice(["labs.io", "corp.com", "hq.net", "-group.de", "tech.co"])

    def _human(self, symbols: str) -> str:
        random = self._random
        first, second, third = random.sample(self._words, 3)
        year, number, symbol = random.randint(1975, 2026), random.randint(1, 999), random.choice(symbols)
        return random.choice(
            [
                f"{first.title()}{year}{symbol}",
                f"{first.title()}{symbol}{number}",
                f"{first.title()}{second.title()}{number}",
                f"{first.title()}{symbol}{second.title()}{year}",
                f"{first[0].upper()}{first[1:].translate(_LEET)}{symbol}{number}",
                f"{first.translate(_LEET)}{second.title()}{symbol}",
                f"{first}{year}",
                f"{first}{second}{number}",
                f"{first}-{second}-{third}-{number}",
            ]
        )

    def _strong(self) -> str:
        return self._text(_ALNUM, 1) + self._text(_ALNUM + "!@#$%^*-_+=?", self._random.randint(11, 23))

    def _jwt(self, algorithm: str, *claims: str) -> str:
        issued = self._random.randint(1_750_000_000, 1_790_000_000)
        header = {"alg": algorithm, "typ": "JWT"}
        payload = {"sub": self.make("hex 24"), "iat": issued, "exp": issued + 10 * 365 * 86400}
        payload |= dict(claim.split("=") for claim in claims)
        parts = [json.dumps(part, separators=(",", ":")).encode() for part in (header, payload)]
        return ".".join(map(_b64url, [*parts, self._random.randbytes(_SIGNATURE_BYTES[algorithm])]))

    def _pgp(self, side: str) -> str:
        packet_start = b"\x95\x03\x98\x04" if side == "PRIVATE" else b"\x99\x01\x0d\x04"
        body = textwrap.fill(b64encode(packet_start + self._random.randbytes(920)).decode(), 64)
        return _armor(f"PGP {side} KEY BLOCK", f"\n{body}\n={self.make('base64 3')}")

    def _service_account(self) -> str:
        project = f"{self._word()}-{self.make('digits 6')}"
        account = {
            "type": "service_account",
            "project_id": project,
            "private_key_id": self.make("hex 40"),
            "private_key": self._keys.private("rsa", "pkcs8") + "\n",
            "client_email": f"worker@{project}.iam.gserviceaccount.com",
            "client_id": self.make("digits 21"),
            "token_uri": "https://oauth2.googleapis.com/token",
        }
        return json.dumps(account, indent=2)
