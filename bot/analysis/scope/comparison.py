"""The files of a change, held against each other and against the stated purpose."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.analysis.scope.features import Measurer
from bot.analysis.scope.intent import Intent
from bot.analysis.scope.model import link_table, load_weights, suspicions
from bot.analysis.scope.pair_features import measure_pairs
from bot.analysis.scope.roles import folder_of
from bot.analysis.scope.sketch import Features, sketch_files
from bot.analysis.scope.words import Vocabulary
from bot.model.change import Change, FileChange
from bot.model.files import FileKind

MAX_COMPARED = 40  # every pair is measured, and the model has seen no larger change


class Comparison:
    """Files are known by their position in `sketches`."""

    def __init__(
        self,
        change: Change,
        files: Sequence[FileChange],
        kinds: Mapping[str, FileKind],
        intent: Intent,
        vocabulary: Vocabulary,
    ) -> None:
        self.sketches = sketch_files(change, files, kinds, vocabulary)
        self.own = Measurer(change, self.sketches, intent, vocabulary).of_files()
        self.pairs = measure_pairs(self.sketches, vocabulary, intent.headline_terms)
        link = load_weights().link
        self.links = link_table(len(files), {key: link.log_odds(pair) for key, pair in self.pairs.items()})
        self.suspicions = suspicions(self.own, self.pairs, self.links)

    def pair(self, n: int, m: int) -> Features:
        return self.pairs[min(n, m), max(n, m)]


def files_to_compare(files: Sequence[FileChange]) -> list[FileChange]:
    """Of a large change, the files with the least company, and the largest edits to hold them against."""
    by_path = sorted(files, key=lambda file: file.path)
    if len(files) <= MAX_COMPARED:
        return by_path
    in_folder = Counter(folder_of(file.path) for file in files)
    in_top_folder = Counter(file.path.partition("/")[0] for file in files)
    by_company = sorted(
        by_path,
        key=lambda file: (in_folder[folder_of(file.path)], in_top_folder[file.path.partition("/")[0]]),
    )
    lonely, rest = by_company[: MAX_COMPARED // 3], by_company[MAX_COMPARED // 3 :]
    return lonely + sorted(rest, key=lambda file: -file.additions - file.deletions)[: MAX_COMPARED // 3]
