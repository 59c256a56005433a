"""Every secret that a change brings in: in its net diff, its commits and its texts."""

from collections.abc import Iterator
from functools import cached_property

import msgspec
from msgspec import Struct

from bot.analysis.secrets.detect import MOST_HITS, detect
from bot.analysis.secrets.diffs import DiffReader, DiffSecrets
from bot.analysis.secrets.fingerprint import is_unguessable
from bot.analysis.secrets.hit import Hit
from bot.analysis.secrets.masking import KnownValues, as_bytes, hide, spellings_of
from bot.analysis.secrets.sightings import Identity, Sighting, finding_of, gravest, identity_of
from bot.analysis.secrets.threads import mapped
from bot.model.change import Change, Commit
from bot.model.config import Config
from bot.model.files import FileStat
from bot.model.finding import LEVELS, Finding, Place, ScannedCommit, Unscanned

MOST_FINDINGS = 10_000
MOST_WEAK_FINDINGS = 500  # each takes a slow hash


class _Record(Struct, frozen=True):
    """What is cached of a commit's diff. Values appear as fingerprints only."""

    added: list[tuple[str, Sighting]]
    old: list[str]


class _Step(Struct, frozen=True):
    """A diff, read now or taken from a record."""

    added: list[tuple[Identity, Sighting]]
    old: set[Identity]


class SecretScan:
    """The result. It keeps the values in order to mask them: never store or log it."""

    def __init__(self, change: Change, config: Config) -> None:
        self._change = change
        self._custom = config.secrets.rules
        reader = DiffReader(self._custom)
        self._net = reader.read(change.files)
        self._diffs = {
            commit.sha: reader.read(commit.files) for commit in change.commits if not commit.scanned
        }
        self._texts = [(place, data, self._detect(data)) for place, data in _texts_of(change)]

        hits = [hit for diff in (self._net, *self._diffs.values()) for hit in diff.hits()]
        hits += [hit for _, _, found in self._texts for hit in found]
        self._hits = hits + [hit for text in _quoted_texts(change) for hit in self._detect(as_bytes(text))]
        self._known = KnownValues(spellings_of(self._hits))

        self.has_values = bool(self._hits) or any(c.scanned and c.scanned.secrets for c in change.commits)
        self.findings, unlisted = _findings(self._leaks(), change) if self.has_values else ((), 0)
        self.unscanned = tuple(self._gaps(unlisted))

    def mask(self, text: str) -> str:
        """Hide every value that was seen, reported or not, and the tokens of cached commits."""
        data = as_bytes(text)
        tokens = [(hit.start, hit.end) for hit in detect(data) if hit.rule.identifies_itself]
        return hide(text, self._known.spans(data) + tokens)

    @cached_property
    def cacheable(self) -> tuple[ScannedCommit, ...]:
        return tuple(self._scanned(commit) for commit in self._change.commits if self._can_cache(commit))

    def _detect(self, data: bytes) -> list[Hit]:
        return detect(data, None, self._custom)

    def _leaks(self) -> dict[Identity, list[Sighting]]:
        net = _step(self._net, self._change.head, at_head=True)
        leaks: dict[Identity, list[Sighting]] = {}
        for identity, sighting in net.added:
            if identity not in net.old:
                leaks.setdefault(identity, []).append(sighting)
        in_base = set(net.old)
        for commit in self._change.commits:
            step = _recalled(commit.scanned) if commit.scanned else _step(self._diffs[commit.sha], commit.sha)
            # What a commit finds in place, and the branch did not add, came from the base.
            in_base.update(identity for identity in step.old if identity not in leaks)
            for identity, sighting in step.added:
                if identity not in in_base:
                    leaks.setdefault(identity, []).append(sighting)
        self._add_texts(leaks)
        return leaks

    def _add_texts(self, leaks: dict[Identity, list[Sighting]]) -> None:
        for place, _, hits in self._texts:
            for hit in hits:
                leaks.setdefault(identity_of(hit), []).append(Sighting(hit.rule, hit.doubt, place))
        # A password that a file gives away may stand in a title without its name.
        by_value = {hit.value: hit for hit in self._hits if not hit.rule.identifies_itself}
        for place, data, _ in self._texts if by_value else ():
            for value in sorted(self._known.whole_in(data) & by_value.keys()):
                if sightings := leaks.get(identity_of(by_value[value])):
                    sightings.append(
                        Sighting(sightings[0].rule, sightings[0].doubt, place, sightings[0].marked)
                    )

    def _gaps(self, unlisted: int) -> Iterator[Unscanned]:
        for path in dict.fromkeys(
            path for diff in (self._net, *self._diffs.values()) for path in diff.crowded
        ):
            yield Unscanned(path, f"it holds more than {MOST_HITS:,} secrets, and the search stopped there")
        if unlisted:
            yield Unscanned(None, f"{unlisted:,} more secrets were found than can be listed")

    def _can_cache(self, commit: Commit) -> bool:
        """Only if a later run could do without the values: it would have no way to mask a password."""
        if commit.scanned or any(file.unread for file in commit.files):
            return False
        diff = self._diffs[commit.sha]
        hits = diff.hits()
        if diff.crowded or not all(_needs_no_value(hit) for hit in hits):
            return False
        paths = (path for file in commit.files for path in (file.path, file.previous_path) if path)
        return not self.has_values or all(self.mask(path) == path for path in paths)

    def _scanned(self, commit: Commit) -> ScannedCommit:
        step = _step(self._diffs[commit.sha], commit.sha)
        record = _Record([(str(name), seen) for name, seen in step.added], sorted(map(str, step.old)))
        files = tuple(
            FileStat(file.path, file.status, file.additions, file.deletions, file.previous_path)
            for file in commit.files
        )
        return ScannedCommit(
            commit.sha, files, msgspec.json.encode(record) if step.added or step.old else b""
        )


def _needs_no_value(hit: Hit) -> bool:
    return hit.rule.identifies_itself and is_unguessable(hit.value) and not hit.encoded


def _step(diff: DiffSecrets, commit: str | None, at_head: bool = False) -> _Step:
    added = []
    for addition in diff.added:
        place = Place("file" if addition.line else "path", commit, addition.path, addition.line, at_head)
        added.append(
            (
                identity_of(addition.hit),
                Sighting(addition.hit.rule, addition.hit.doubt, place, addition.marked),
            )
        )
    return _Step(added, set(map(identity_of, diff.old)))


def _recalled(scanned: ScannedCommit) -> _Step:
    record = msgspec.json.decode(scanned.secrets, type=_Record) if scanned.secrets else _Record([], [])
    return _Step(list(record.added), set(record.old))


def _texts_of(change: Change) -> Iterator[tuple[Place, bytes]]:
    for commit in change.commits:
        texts = commit.message, commit.author, commit.email, commit.committer, commit.committer_email
        yield Place("message", commit.sha), as_bytes("\n\n".join(dict.fromkeys(texts)))
    yield Place("title"), as_bytes(change.title)
    yield Place("body"), as_bytes("\n\n".join((change.body, *change.tasks)))


def _quoted_texts(change: Change) -> Iterator[str]:
    """What others wrote is no leak of this change, but a report may quote it."""
    for issue in change.issues:
        yield from (issue.title, issue.body)
    for comment in change.comments:
        yield comment.body
    for allowance in change.allowances:  # it may come from another pull request
        yield allowance.reason


def _findings(leaks: dict[Identity, list[Sighting]], change: Change) -> tuple[tuple[Finding, ...], int]:
    """The gravest first, and how many lie past the limits."""
    listed: list[Identity] = []
    weak = 0
    for identity in sorted(leaks, key=lambda identity: LEVELS.index(gravest(leaks[identity]).level)):
        weak += isinstance(identity, bytes)
        if len(listed) < MOST_FINDINGS and (isinstance(identity, str) or weak <= MOST_WEAK_FINDINGS):
            listed.append(identity)
    trusted = change.trusts_inline_allows
    findings = mapped(
        lambda identity: finding_of(identity, leaks[identity], trusted), listed, in_threads=weak > 1
    )
    return tuple(findings), len(leaks) - len(findings)
