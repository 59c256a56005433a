"""Take each comment's proposals to the matching that suits them."""

from functools import cached_property

from bot.analysis.suggestions.added_code import AddedCode
from bot.analysis.suggestions.code_index import CodeIndex
from bot.analysis.suggestions.earlier_code import EarlierCode
from bot.analysis.suggestions.later_edits import LaterEdits
from bot.analysis.suggestions.outcome import Outcome
from bot.analysis.suggestions.overlap import Snippet, tells_anything
from bot.analysis.suggestions.paths import HeadPaths
from bot.analysis.suggestions.proposals import Proposal, proposals_in
from bot.analysis.suggestions.replacements import judge_replacement
from bot.analysis.suggestions.snippets import judge_snippet
from bot.analysis.suggestions.target import lines_seen, target_of
from bot.analysis.suggestions.tokens import code_lines, language_of
from bot.analysis.suggestions.views import HeadFile
from bot.model.change import Change
from bot.model.suggestion import ReviewComment, SuggestionResult
from bot.model.text import decode

MAX_SUGGESTION_LINES = 5000
MAX_BLOCKS_ON_ONE_LINE = 50  # each is compared with the whole diff hunk

_NO_FILE = Outcome("NE", reason="the file is not there at the head")


class Judge:
    """Judges the suggestions on one change, preparing each of its files once."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._paths = HeadPaths(change)
        self._files: dict[str, HeadFile] = {}
        self._indexes: dict[str, CodeIndex] = {}

    def results(self, comments: list[ReviewComment]) -> list[SuggestionResult]:
        return [result for comment in comments for result in self._results_of(comment)]

    def _results_of(self, comment: ReviewComment) -> list[SuggestionResult]:
        if comment.error:
            return [_result(comment, None, Outcome("ERROR", reason=comment.error))]
        path = self._head_path(comment)
        proposals = proposals_in(comment)
        if comment.diff_hunk and len(proposals) > MAX_BLOCKS_ON_ONE_LINE:
            reason = f"the comment is over the limit of {MAX_BLOCKS_ON_ONE_LINE} blocks"
            return [_result(comment, path, Outcome("CC", reason=reason))]
        # Whoever pastes nothing but commands is asking about those.
        asks_about_commands = comment.pasted and all(proposal.kind == "commands" for proposal in proposals)
        results = []
        for proposal in proposals:
            outcome = self._guarded_outcome(comment, proposal, path)
            if outcome is None:
                continue
            if proposal.kind != "commands" or outcome.patch_class == "PA" or asks_about_commands:
                results.append(_result(comment, path, outcome, proposal.line))
        return results

    def _guarded_outcome(
        self, comment: ReviewComment, proposal: Proposal, path: str | None
    ) -> Outcome | None:
        if len(proposal.lines) > MAX_SUGGESTION_LINES:
            return Outcome("CC", reason=f"it is over the limit of {MAX_SUGGESTION_LINES} lines")
        try:
            if path and proposal.has_place(comment):
                return self._replacement_outcome(comment, proposal, path)
            return self._snippet_outcome(comment, proposal, path)
        except Exception as error:
            # One item's failure must not spoil the others. Its message could quote a secret.
            return Outcome("ERROR", reason=f"matching failed ({type(error).__name__})")

    def _replacement_outcome(self, comment: ReviewComment, proposal: Proposal, path: str) -> Outcome:
        if self._is_gone(path):
            return _NO_FILE
        file = self._head_file(path)
        if file is None:
            return Outcome("CC", reason="the file is too large, is not text or could not be read")
        target = target_of(comment, untouched=self._is_on_head(comment))
        return judge_replacement(file, target, proposal.lines)

    def _snippet_outcome(
        self, comment: ReviewComment, proposal: Proposal, path: str | None
    ) -> Outcome | None:
        """None for a quotation of code that was there already."""
        language = proposal.language or language_of(path or "")
        snippet = Snippet(proposal.lines, language, pasted=comment.pasted)
        telling = list(filter(tells_anything, snippet.lines))
        if not telling:
            return Outcome("CC", reason="it adds no code that could be recognised")
        files = self._added.likely_files(snippet.lines, path, comment.original_commit_id)
        texts = ("\n".join(lines_seen(comment) + proposal.replaces), *proposal.shown)
        seen = [self._index(text, language) for text in texts]
        earlier = EarlierCode(seen, self._added.likely_origins(snippet.lines, comment.original_commit_id))
        if earlier.holds_all(telling, files):
            return None
        outcome = judge_snippet(snippet, files, earlier)
        return _NO_FILE if outcome.patch_class == "PN" and path and self._is_gone(path) else outcome

    def _index(self, text: str, language: str) -> CodeIndex:
        if text not in self._indexes:  # many snippets answer one question
            self._indexes[text] = CodeIndex(enumerate(code_lines(text.split("\n"), language)))
        return self._indexes[text]

    def _head_path(self, comment: ReviewComment) -> str | None:
        if not comment.path:
            return None
        path = self._paths.renamed(comment.path)
        successor = self._paths.successor(comment.path) if self._is_gone(path) else None
        if successor and successor.path not in self._files:
            self._files[successor.path] = HeadFile(decode(successor.hunks[0].text))
        return successor.path if successor else path

    def _head_file(self, path: str) -> HeadFile | None:
        if path not in self._files:
            content = self._change.contents.get(path)
            if content is None or "\0" in (text := decode(content)):
                return None
            self._files[path] = HeadFile(text)
        return self._files[path]

    def _is_gone(self, path: str) -> bool:
        return self._change.contents.get(path, b"") is None

    def _is_on_head(self, comment: ReviewComment) -> bool:
        return comment.original_commit_id is not None and comment.original_commit_id == self._change.head

    @cached_property
    def _added(self) -> AddedCode:
        return AddedCode(self._change, LaterEdits(self._change, self._paths))


def _result(
    comment: ReviewComment, path: str | None, outcome: Outcome, line: int | None = None
) -> SuggestionResult:
    # Only what is there in full may show as 1, whatever the rounding.
    ceiling = 1.0 if outcome.patch_class == "PA" and outcome.similarity > 0.9999 else 0.99
    return SuggestionResult(
        patch_class=outcome.patch_class,
        similarity=min(round(outcome.similarity, 2), ceiling),
        path=outcome.path or path,
        lines=outcome.lines,
        url=comment.url,
        author=comment.author,
        reason=outcome.reason,
        markdown_line=line if comment.pasted else None,
    )
