"""Give every file its place: by rule where one speaks, and otherwise by the model."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from bot.analysis.scope.comparison import Comparison, files_to_compare
from bot.analysis.scope.counterparts import counterparts
from bot.analysis.scope.edits import read_edit
from bot.analysis.scope.exemptions import exemption
from bot.analysis.scope.intent import TELLING_IN_A_LINE, Intent
from bot.analysis.scope.model import term_weights
from bot.analysis.scope.reasons import NOTHING_AMISS
from bot.analysis.scope.roles import folder_of, role_of
from bot.analysis.scope.rules import settle
from bot.analysis.scope.weighing import weigh
from bot.analysis.scope.words import Vocabulary
from bot.model.change import Change, FileChange
from bot.model.files import FileKind, Placement

FIRST_TOUCH_LINES = 50
_SPECIFIC_PURPOSE = 0.5  # in word weight: "misc fixes" could mean any file


def place_files(change: Change, kinds: Mapping[str, FileKind]) -> dict[str, Placement]:
    vocabulary = Vocabulary(term_weights())
    intent = Intent(change, vocabulary)
    exempt = exemption(change)
    rulings = settle(change, kinds, intent, exempt)
    placements = dict(rulings.settled)
    # Litter would only confuse the comparison, and a folder of it would crowd out the real work.
    work = [f for f in change.files if f.path not in placements or placements[f.path].context == "in-context"]
    if len(work) > 1 and not exempt:
        comparison = Comparison(change, files_to_compare(work), kinds, intent, vocabulary)
        units = list(counterparts({file.path: role_of(file.path, kinds[file.path]) for file in work}, kinds))
        placements |= weigh(comparison, units, rulings, change, intent)
    elif len(work) == 1 and work[0].path not in {*placements, *rulings.excuses}:
        placements[work[0].path] = _alone(work[0], change, intent, vocabulary)
    placements = _by_company(work) | rulings.excuses | placements
    first_touches = _first_touches(change)
    return {
        path: replace(placements[path], first_touch=True) if path in first_touches else placements[path]
        for path in kinds
    }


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
