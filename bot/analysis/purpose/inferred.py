"""The purpose of a commit that declares none."""

import math
import re
from collections.abc import Sequence

from bot.analysis.purpose.features import features_of, role_of
from bot.analysis.purpose.model import Model, shipped_model
from bot.model.files import FileStat, Purpose

# The model learnt from projects that put the verb in a prefix. In plain projects the first word is the prefix.
_VERBS: dict[Purpose, str] = {
    "bug_fix": "fix fixes fixed fixing bugfix hotfix resolve resolves resolved repair workaround",
    "feature": "add adds added adding implement implements implemented introduce introduces support",
    "refactor": "refactor refactors refactored refactoring restructure extract simplify simplified",
    "performance": "optimize optimise optimized optimised optimizes speed speedup",
    "style": "format reformat reformatted",
}
_PURPOSE_OF_VERB = {verb: purpose for purpose, verbs in _VERBS.items() for verb in verbs.split()}
# Plain projects mostly start with a capital; the words after a prefix mostly do not.
CAPITAL_VERB_LOG_ODDS = 1.5
LOWER_VERB_LOG_ODDS = 0.8

# Without one of these, "Fix" and "Add" speak of tests, docs or the build.
_PRODUCT_ROLES = frozenset({"source", "styling"})
# The first word after an area or ticket, as in `parser: Fix` and `[ABC-12] Fix`.
_VERB = re.compile(r"(?:\[[^\]\n]{1,40}\]:? |\S{1,40}: |[a-z]{1,10}-\d{1,9} )?([a-z]{1,12})", re.IGNORECASE)


def purpose_odds(message: str, files: Sequence[FileStat], model: Model | None = None) -> dict[Purpose, float]:
    """The probability of each purpose. Empty when there is nothing to go by."""
    verb = _VERB.match(message[:100].lstrip())
    first_word = verb[1] if verb else ""
    by_verb = _PURPOSE_OF_VERB.get(first_word.lower())
    if not files:
        return {by_verb: 1.0} if by_verb else {}
    scores = (model or shipped_model()).scores(features_of(message, files))
    if by_verb and any(role_of(file.path) in _PRODUCT_ROLES for file in files):
        scores[by_verb] += CAPITAL_VERB_LOG_ODDS if first_word[0].isupper() else LOWER_VERB_LOG_ODDS
    best = max(scores.values())
    odds = {purpose: math.exp(score - best) for purpose, score in scores.items()}
    total = sum(odds.values())
    return {purpose: value / total for purpose, value in odds.items()}
