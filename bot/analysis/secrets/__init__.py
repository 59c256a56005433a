"""Does the change leak a secret? `docs/analysis/secrets.md` tells how this decides."""

from bot.analysis.secrets.masking import mask_text, mask_texts
from bot.analysis.secrets.rulebook import rules_by_id
from bot.analysis.secrets.scan import SecretScan
from bot.model.change import Change
from bot.model.config import Config, CustomRule

__all__ = ["SecretScan", "custom_rule_problem", "mask_text", "mask_texts", "rule_ids", "scan_change"]


def scan_change(change: Change, config: Config) -> SecretScan:
    return SecretScan(change, config)


def custom_rule_problem(rule: CustomRule) -> str | None:
    from bot.analysis.secrets.custom import problem_of

    return problem_of(rule)


def rule_ids() -> frozenset[str]:
    return frozenset(rules_by_id())
