"""Give every file its place: by rule where one speaks, and otherwise by the model."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from math import inf

from msgspec.structs import replace

from bot.analysis.scope.comparison import Comparison, files_to_compare, folder_of
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.model import cleared, load_weights, term_weights
from bot.analysis.scope.reasons import MAX_SIGNALS, NOTHING_AMISS, reasons_against, reasons_for
from bot.analysis.scope.rules import settle
from bot.analysis.scope.standing import counterparts
from bot.analysis.scope.words import Vocabulary
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Placement

FIRST_TOUCH_LINES = 50


def place_files(change: Change, kinds: Mapping[str, FileKind]) -> dict[str, Placement]:
    vocabulary = Vocabulary(term_weights())
    intent = Intent(change, vocabulary)
    exempt = exemption(change)
    placements = settle(change, kinds, intent, exempt)
    # Litter would only confuse the comparison, and a folder of it would crowd out the real work.
    work = [f for f in change.files if f.path not in placements or placements[f.path].context == "in-context"]
    if len(work) > 1 and not exempt:
        files = files_to_compare(work)
        comparison = Comparison(change, files, kinds, intent, vocabulary)
        placements |= _by_model(comparison, placements, change, intent, is_sample=len(files) < len(work))
    placements = _by_company(work) | placements
    first_touches = _first_touches(change)
    return {
        path: replace(placements[path], first_touch=True) if path in first_touches else placements[path]
        for path in kinds
    }


def _by_model(
    comparison: Comparison, settled: Mapping[str, Placement], change: Change, intent: Intent, is_sample: bool
) -> dict[str, Placement]:
    paths = [sketch.file.path for sketch in comparison.sketches]
    scores = [
        -inf if path in settled else score for path, score in zip(paths, comparison.scores, strict=True)
    ]
    contexts = [load_weights().context_of(score) for score in cleared(scores, counterparts(comparison.pairs))]
    core = sorted(
        (n for n, context in enumerate(contexts) if context == "in-context"), key=scores.__getitem__
    )
    placements = {}
    for n, (path, context) in enumerate(zip(paths, contexts, strict=True)):
        if context == "in-context":
            reasons = reasons_for(comparison, n, core, intent.is_stated)
        else:
            reasons = reasons_against(comparison, n, core, change)
            # What explains the file may be among those that were not compared.
            context = "uncertain" if is_sample else context
        signals = settled[path].signals if path in settled else tuple(islice(reasons, MAX_SIGNALS))
        links = {other: comparison.links[n][m] for m, other in enumerate(paths) if m != n}
        placements[path] = Placement(context, signals or (NOTHING_AMISS,), links=links)
    return placements


def _by_company(files: list[FileChange]) -> dict[str, Placement]:
    """For the files that the model does not see."""
    if len(files) == 1:
        return {files[0].path: Placement("in-context", ("It is what the change is about.",))}
    counts = Counter(folder_of(file.path) for file in files)
    by_folder = {
        folder: Placement(
            "in-context", (f"One of {count:,} changed files in its folder." if count > 1 else NOTHING_AMISS,)
        )
        for folder, count in counts.items()
    }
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
    return {
        file.path
        for file in latest
        if file.additions > FIRST_TOUCH_LINES
        and file.path not in earlier
        and file.previous_path not in earlier
    }
