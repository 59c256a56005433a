"""From the model's scores to labels and reasons, within the limits that hold whatever it says."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from math import inf

from bot.analysis.scope.comparison import Comparison
from bot.analysis.scope.groups import is_substantial
from bot.analysis.scope.intent import TELLING_IN_A_LINE, Intent
from bot.analysis.scope.model import (
    SAME_UNIT,
    SEPARATE,
    SURE_LINK,
    Score,
    ceiling,
    cleared,
    inseparable,
    load_weights,
)
from bot.analysis.scope.reasons import MAX_SIGNALS, NOTHING_AMISS, reasons_against, reasons_for
from bot.analysis.scope.roles import Role, area_of
from bot.analysis.scope.rules import Rulings, slips_can_overrule
from bot.model.change import Change
from bot.model.files import Context, Placement

_TEMPLATE_WORDS = frozenset({"example", "sample", "template", "dist"})


def weigh(
    comparison: Comparison, units: list[list[str]], rulings: Rulings, change: Change, intent: Intent
) -> dict[str, Placement]:
    scores = _scores(comparison, units, rulings, change, intent)
    contexts = _contexts(comparison, scores, units, rulings, change, intent)
    paths = list(scores)
    core = [n for n, context in enumerate(contexts) if context == "in-context"]
    core.sort(key=lambda n: scores[paths[n]])
    placements = {}
    for n, (path, context) in enumerate(zip(paths, contexts, strict=True)):
        if path in rulings.settled:
            reasons = iter(rulings.settled[path].signals)
        elif context != "in-context":
            reasons = reasons_against(comparison, n, core, change)
        elif path in rulings.excuses:
            reasons = iter(rulings.excuses[path].signals)
        else:
            reasons = reasons_for(comparison, n, core, intent.headline_source)
        signals = tuple(islice(reasons, MAX_SIGNALS)) or (_last_reason(path, units),)
        links = {other: comparison.links[n][m] for m, other in enumerate(paths) if m != n}
        placements[path] = Placement(context, signals, links=links)
    return placements


def _scores(
    comparison: Comparison, units: list[list[str]], rulings: Rulings, change: Change, intent: Intent
) -> dict[str, float]:
    """Each file's own, by path, in the comparison's order."""
    roles = {sketch.file.path: sketch.role for sketch in comparison.sketches}
    belonging = set(rulings.settled)
    if not (intent.is_stated and any(own["headline covered"] for own in comparison.own)):
        # With nothing to hold it against, a module with its test, or a commit, may be a change of its own.
        tested = (unit for unit in units if {Role.SOURCE, Role.TEST} <= set(map(roles.get, unit)))
        belonging.update(*tested, *_commits_of_their_own(change, roles, intent))
    return {
        path: -inf if path in belonging else suspicion.score(has_excuse=path in rulings.excuses)
        for path, suspicion in zip(roles, comparison.suspicions, strict=True)
    }


def _contexts(
    comparison: Comparison,
    scores: Mapping[str, float],
    units: list[list[str]],
    rulings: Rulings,
    change: Change,
    intent: Intent,
) -> list[Context]:
    paths = list(scores)
    link_scores = (comparison.links[n][m] for n, m in comparison.pairs)
    close = inseparable(paths, link_scores, SURE_LINK if intent.is_stated else SAME_UNIT)
    slips = [found.slip if slips_can_overrule(change) else -inf for found in comparison.suspicions]
    final = cleared(scores, units, close, comparison.own, slips)
    # In a large change, what explains a file may be among those that were not compared.
    is_whole = all(file.path in scores or file.path in rulings.settled for file in change.files)
    contexts = []
    for path, own, slip in zip(paths, comparison.own, slips, strict=True):
        most = ceiling(own, slip) if is_whole and not _is_template(path) else -inf
        score = Score.of(final[path], most, own, has_excuse=path in rulings.excuses)
        contexts.append(load_weights().context_of(score))
    if is_whole and (change.tasks or (change.staged and intent.is_stated)) and any(map(intent.covers, paths)):
        return _held_to_the_task(comparison, contexts, {*rulings.settled, *chain(*units)})
    return contexts


def _commits_of_their_own(change: Change, roles: Mapping[str, Role], intent: Intent) -> Iterator[list[str]]:
    """The paths of each commit that holds real code, shares no file with another, and says what it is about."""
    commits = [commit for commit in change.commits if not commit.is_merge]
    touches = Counter(file.path for commit in commits for file in commit.files)
    for commit in commits if len(commits) > 1 else ():
        code = [file for file in commit.files if roles.get(file.path) == Role.SOURCE]
        if (
            is_substantial(code)
            and all(touches[file.path] == 1 for file in code)
            and any(intent.is_subject_of(commit.subject, file.path) for file in code)
        ):
            yield [file.path for file in code]


def _is_template(path: str) -> bool:
    """Such as `.env.example`, which is made to be shared and follows whatever reads a new setting."""
    return not _TEMPLATE_WORDS.isdisjoint(path.rpartition("/")[2].lower().split(".")[1:])


def _held_to_the_task(comparison: Comparison, contexts: list[Context], explained: set[str]) -> list[Context]:
    """Someone who spells out the work at hand wants to hear of what has no part in it."""
    paths = [sketch.file.path for sketch in comparison.sketches]
    core = [n for n, context in enumerate(contexts) if context == "in-context"]
    stricter = list(contexts)
    for n, own in enumerate(comparison.own):
        others = [m for m in core if m != n]
        is_on_topic = max(own["headline in path"], own["headline in altered"]) >= TELLING_IN_A_LINE
        if is_on_topic or not others or any(comparison.links[n][m] >= SEPARATE for m in others):
            continue
        if contexts[n] == "in-context":
            if own["role"] >= Role.LOCK and not own["depth"] and paths[n] not in explained:
                stricter[n] = "uncertain"
        elif own["role"] == Role.SOURCE and ceiling(own, -inf) == inf:
            areas = {area_of(paths[m]) for m in others}
            if area_of(paths[n]) not in areas:
                stricter[n] = "out-of-context"
    return stricter


def _last_reason(path: str, units: list[list[str]]) -> str:
    partner = next((other for unit in units if path in unit for other in unit if other != path), None)
    return f"Named like {partner.rpartition('/')[2]}." if partner else NOTHING_AMISS
