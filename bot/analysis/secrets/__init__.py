"""Does the change leak a secret?"""

import hashlib
import re
from collections.abc import Sequence

from msgspec import Struct

from bot.model.change import Change
from bot.model.config import Config, CustomRule
from bot.model.finding import Finding, Place, ScannedCommit, Unscanned

_TOKEN = r"gh[pousr]_[A-Za-z0-9]{36}|sk_live_[A-Za-z0-9]{24,}"


class SecretScan(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    has_values: bool = False
    cacheable: tuple[ScannedCommit, ...] = ()
    unscanned: tuple[Unscanned, ...] = ()

    def mask(self, text: str) -> str:
        return mask_text(text)


def scan_change(change: Change, config: Config) -> SecretScan:
    places: dict[bytes, list[Place]] = {}
    for sha, files, at_head in [
        (change.head, change.files, True),
        *((c.sha, c.files, False) for c in change.commits),
    ]:
        for file in files:
            for hunk in file.hunks:
                for number, line in hunk.added_lines():
                    for value in re.findall(_TOKEN.encode(), line):
                        places.setdefault(value, []).append(Place("file", sha, file.path, number, at_head))
    findings = tuple(
        Finding(
            "secret",
            "block",
            "github-token",
            "A GitHub token.",
            "Revoke it.",
            hashlib.sha256(value).hexdigest()[:12],
            found[0].commit,
            found[0].path,
            found[0].line,
            tuple(found),
        )
        for value, found in places.items()
    )
    return SecretScan(findings, bool(findings))


def rules_version(config: Config) -> str:
    return "0"


def custom_rule_problem(rule: CustomRule) -> str | None:
    return None


def rule_ids() -> frozenset[str]:
    return frozenset({"github-token"})


def mask_text(text: str) -> str:
    return re.sub(_TOKEN, "[secret]", text)


def mask_texts(texts: Sequence[str]) -> list[str]:
    return [mask_text(text) for text in texts]
