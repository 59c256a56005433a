"""Give every file its place: by rule where one speaks, and otherwise by the model."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from math import inf

from msgspec.structs import replace

from bot.analysis.scope.comparison import Comparison, files_to_compare
from bot.analysis.scope.counterparts import counterparts
from bot.analysis.scope.edits import read_edit
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.groups import is_substantial
from bot.analysis.scope.intent import TELLING_IN_A_LINE, Intent
from bot.analysis.scope.model import (
    SAME_UNIT,
    SEPARATE,
    SURE_LINK,
    cleared,
    inseparable,
    is_never_certain,
    load_weights,
    term_weights,
)
from bot.analysis.scope.reasons import MAX_SIGNALS, NOTHING_AMISS, reasons_against, reasons_for
from bot.analysis.scope.roles import Role, area_of, folder_of, role_of
from bot.analysis.scope.rules import settle
from bot.analysis.scope.words import Vocabulary
from bot.model.change import Change, FileChange
from bot.model.files import Context, FileKind, Placement

FIRST_TOUCH_LINES = 50
_SPECIFIC_PURPOSE = 0.5  # in word weight: "misc fixes" could mean any file
_TEMPLATE_WORDS = frozenset({"example", "sample", "template", "dist"})


def place_files(change: Change, kinds: Mapping[str, FileKind]) -> dict[str, Placement]:
    vocabulary = Vocabulary(term_weights())
    intent = Intent(change, vocabulary)
    exempt = exemption(change)
    placements = settle(change, kinds, intent, exempt)
    # Litter would only confuse the comparison, and a folder of it would crowd out the real work.
    work = [f for f in change.files if f.path not in placements or placements[f.path].context == "in-context"]
    if len(work) > 1 and not exempt:
        comparison = Comparison(change, files_to_compare(work), kinds, intent, vocabulary)
        units = list(counterparts({file.path: role_of(file.path, kinds[file.path]) for file in work}, kinds))
        placements |= _by_model(comparison, units, placements, change, intent)
    elif len(work) == 1 and work[0].path not in placements:
        placements[work[0].path] = _alone(work[0], change, intent, vocabulary)
    placements = _by_company(work) | placements
    first_touches = _first_touches(change)
    return {
        path: replace(placements[path], first_touch=True) if path in first_touches else placements[path]
        for path in kinds
    }


def _by_model(
    comparison: Comparison,
    units: list[list[str]],
    settled: Mapping[str, Placement],
    change: Change,
    intent: Intent,
) -> dict[str, Placement]:
    paths = [sketch.file.path for sketch in comparison.sketches]
    scores = {
        path: -inf if path in settled else score for path, score in zip(paths, comparison.scores, strict=True)
    }
    if not intent.is_stated:
        # With nothing to hold it against, a module with its test, or a commit, may be a change of its own.
        roles = {sketch.file.path: sketch.role for sketch in comparison.sketches}
        tested = (unit for unit in units if {Role.SOURCE, Role.TEST} <= set(map(roles.get, unit)))
        apart = (*tested, *_commits_of_their_own(change, roles, intent))
        scores |= {path: -inf for unit in apart for path in unit if path in scores}
    link_scores = (comparison.links[n][m] for n, m in comparison.pairs)
    close = inseparable(paths, link_scores, SURE_LINK if intent.is_stated else SAME_UNIT)
    final = cleared(scores, (*units, *close))
    # In a large change, what explains a file may be among those that were not compared.
    is_whole = all(file.path in scores or file.path in settled for file in change.files)
    contexts = [
        load_weights().context_of(final[path], is_whole and not (is_never_certain(own) or _is_template(path)))
        for path, own in zip(paths, comparison.own, strict=True)
    ]
    if is_whole and (change.tasks or (change.staged and intent.is_stated)) and any(map(intent.covers, paths)):
        contexts = _held_to_the_task(comparison, contexts, {*settled, *chain(*units)})
    core = [n for n, context in enumerate(contexts) if context == "in-context"]
    core.sort(key=lambda n: scores[paths[n]])
    placements = {}
    for n, (path, context) in enumerate(zip(paths, contexts, strict=True)):
        if context == "in-context":
            reasons = reasons_for(comparison, n, core, intent.headline_source)
        else:
            reasons = reasons_against(comparison, n, core, change)
        signals = settled[path].signals if path in settled else tuple(islice(reasons, MAX_SIGNALS))
        links = {other: comparison.links[n][m] for m, other in enumerate(paths) if m != n}
        placements[path] = Placement(context, signals or (_last_reason(path, units),), links=links)
    return placements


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
        elif own["role"] == Role.SOURCE and not is_never_certain(own):
            areas = {area_of(paths[m]) for m in others}
            if area_of(paths[n]) not in areas:
                stricter[n] = "out-of-context"
    return stricter


def _last_reason(path: str, units: list[list[str]]) -> str:
    partner = next((other for unit in units if path in unit for other in unit if other != path), None)
    return f"Named like {partner.rpartition('/')[2]}." if partner else NOTHING_AMISS


def _alone(file: FileChange, change: Change, intent: Intent, vocabulary: Vocabulary) -> Placement:
    """A pull request of one file is about that file. One staged file may still be the wrong one."""
    if change.staged and intent.is_stated and vocabulary.weight(intent.headline_terms) >= _SPECIFIC_PURPOSE:
        edit = read_edit(file)
        terms = vocabulary.read("\n".join((file.path, *edit.added, *edit.removed, edit.surroundings)))
        if vocabulary.rarest(terms & intent.headline_terms) < TELLING_IN_A_LINE:
            return Placement("uncertain", ("Neither its path nor its changes match the stated purpose.",))
    return Placement("in-context", ("It is what the change is about.",))


def _by_company(files: list[FileChange]) -> dict[str, Placement]:
    """For the files of a large change that the model does not see."""
    by_folder = {}
    for folder, count in Counter(folder_of(file.path) for file in files).items():
        signal = f"One of {count:,} changed files in its folder." if count > 1 else NOTHING_AMISS
        by_folder[folder] = Placement("in-context", (signal,))
    return {file.path: by_folder[folder_of(file.path)] for file in files}


def _first_touches(change: Change) -> set[str]:
    """Files that the latest step adds much to, and that no earlier commit of the branch touched."""
    commits = [commit for commit in change.commits if not commit.is_merge]
    if change.staged:
        latest, earlier = change.files, change.branch_paths
    elif len(commits) > 1:
        latest = commits[-1].files
        earlier = frozenset(file.path for commit in commits[:-1] for file in commit.files)
    else:
        return set()
    grown = {file.path for file in latest if file.additions > FIRST_TOUCH_LINES} - earlier
    return grown - {file.path for file in change.files if file.previous_path in earlier}
