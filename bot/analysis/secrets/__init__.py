"""Does the change leak a secret? `docs/analysis/secrets.md` tells how this decides."""

from functools import cache

import msgspec

from bot.analysis.secrets.masking import mask_text, mask_texts
from bot.analysis.secrets.rulebook import FOLDER, rules_by_id
from bot.analysis.secrets.scan import SecretScan
from bot.model.change import Change
from bot.model.config import Config, CustomRule

__all__ = [
    "SecretScan",
    "custom_rule_problem",
    "mask_text",
    "mask_texts",
    "rule_ids",
    "rules_version",
    "scan_change",
]


def scan_change(change: Change, config: Config) -> SecretScan:
    return SecretScan(change, config)


def rules_version(config: Config) -> str:
    """Changes whenever a cached commit could be judged differently."""
    import hashlib

    return hashlib.sha256(_own_files() + msgspec.json.encode(config.secrets.rules)).hexdigest()[:16]


def custom_rule_problem(rule: CustomRule) -> str | None:
    from bot.analysis.secrets.custom import problem_of

    return problem_of(rule)


def rule_ids() -> frozenset[str]:
    return frozenset(rules_by_id())


@cache
def _own_files() -> bytes:
    return b"".join(path.read_bytes() for path in sorted([*FOLDER.glob("*.py"), *FOLDER.rglob("*.toml")]))
