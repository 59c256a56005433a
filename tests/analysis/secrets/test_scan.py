"""From a change to its findings: history, moves, allows, masking and the commit cache."""

import base64
import hashlib
import re

import msgspec
import pytest
from msgspec.structs import replace

from bot.analysis import secrets
from bot.analysis.secrets import detect, diffs, scan
from bot.model.change import Change, Commit, FileChange, Issue
from bot.model.config import Config, CustomRule, Secrets
from bot.sources.hunks import with_blobs
from tests import synthetic

TOKEN, PASSWORD = synthetic.github_token(), synthetic.password()
WITH_TOKEN, WITH_PASSWORD = f'client = make("{TOKEN}")\n', f'password = "{PASSWORD}"\n'
either_secret = pytest.mark.parametrize("line", [WITH_TOKEN, WITH_PASSWORD], ids=["token", "password"])


def diff(old, new):
    def content(tree, path):
        return tree.get(path, b"") if isinstance(tree.get(path, b""), bytes) else tree[path].encode()

    return tuple(
        with_blobs(
            FileChange(path, "added" if path not in old else "modified" if path in new else "removed", 0, 0),
            content(new, path),
            [content(old, path)] * (path in old),
        )
        for path in sorted({*old, *new})
        if old.get(path) != new.get(path)
    )


def branch(base, *trees, **fields):
    """A change with a commit for each tree, named c1, c2 and so on."""
    states = [base, *trees]
    commits = [
        Commit(f"c{n}", "Ada", "Work", files=diff(*states[n - 1 : n + 1])) for n in range(1, len(states))
    ]
    return Change("c0", commits[-1].sha, diff(base, trees[-1]), tuple(commits), **fields)


def findings(change, *rules):
    return secrets.scan_change(change, Config(secrets=Secrets(rules=rules))).findings


def warmed(change):
    cached = {entry.sha: entry for entry in secrets.scan_change(change, Config()).cacheable}
    commits = [
        replace(
            commit, files=tuple(replace(file, hunks=()) for file in commit.files), scanned=cached[commit.sha]
        )
        if commit.sha in cached
        else commit
        for commit in change.commits
    ]
    return replace(change, commits=tuple(commits))


@either_secret
def test_one_value_is_one_finding_with_all_its_places(line):
    [finding] = findings(branch({}, {"a.py": line}, {"a.py": "\n" + line, "b.py": line}))
    assert (finding.level, finding.commit, finding.path, finding.line) == ("block", "c1", "a.py", 2)
    assert [(place.path, place.line, place.at_head) for place in finding.places] == [
        ("a.py", 2, True),
        ("b.py", 1, True),
    ]


@either_secret
def test_a_removed_secret_is_still_in_the_history(line):
    [finding] = findings(branch({}, {"a.py": "x\n" + line}, {"a.py": "x\n"}))
    assert (finding.level, finding.commit, finding.line) == ("block", "c1", 2)
    assert "still in the history" in finding.message


HISTORIES = {
    "deleted": (lambda s: [{"a.py": s}, {}], 0),
    "moved": (lambda s: [{"a.py": s}, {"b.py": s}], 0),
    "moved in two commits": (lambda s: [{"a.py": s}, {"a.py": s, "b.py": s}, {"b.py": s}], 0),
    "indented": (lambda s: [{"a.py": s}, {"a.py": "    " + s}], 0),
    "beside an edit": (lambda s: [{"a.py": s}, {"a.py": s + "x = 1\n"}], 0),
    "deleted and restored": (lambda s: [{"a.py": s}, {}, {"a.py": s}], 0),
    "added, then moved": (lambda s: [{}, {"a.py": s}, {"b.py": s}], 1),
    "added, moved, deleted": (lambda s: [{}, {"a.py": s}, {"b.py": s}, {}], 1),
    "added, deleted, restored": (lambda s: [{}, {"a.py": s}, {}, {"a.py": s}], 1),
}


@either_secret
@pytest.mark.parametrize("history", HISTORIES)
def test_only_what_the_base_lacked_is_a_leak_whether_or_not_commits_are_cached(line, history):
    trees, count = HISTORIES[history]
    change = branch(*trees(line))
    assert len(findings(change)) == count
    assert findings(warmed(change)) == findings(change)


def test_naming_a_value_that_the_base_held_is_no_leak_but_naming_ones_own_is():
    unnamed, named = {"a.py": f'x = "{PASSWORD}"\n'}, {"a.py": WITH_PASSWORD}
    assert findings(branch(unnamed, named)) == ()
    assert len(findings(branch({}, unnamed, named))) == 1


def test_renaming_the_variable_of_an_old_private_key_is_no_leak():
    key = synthetic.private_key()
    assert findings(branch({"a.py": f'A = """{key}"""'}, {"a.py": f'B = """{key}"""'})) == ()


def test_texts_and_paths_are_scanned():
    tokens = [synthetic.github_token(seed) for seed in range(5)]
    change = branch({}, {f"{tokens[0]}.txt": "x"}, title=tokens[1], body=tokens[2], tasks=(tokens[3],))
    change = replace(change, commits=(replace(change.commits[0], message=f"Use {tokens[4]}"),))
    assert sorted(finding.places[0].where for finding in findings(change)) == [
        "body",
        "body",
        "message",
        "path",
        "title",
    ]


@pytest.mark.parametrize(
    "content",
    [
        WITH_TOKEN.encode("utf-16"),
        b"\0" + WITH_TOKEN.encode(),
        b"\0" + WITH_PASSWORD.encode(),
        b"\xff\0\0\xd8 " + WITH_TOKEN.encode("utf-16-le"),
        b"var a=1;" * 200_000 + WITH_TOKEN.encode(),
        b"ghp_" * 100_000 + b" key=key" * 20_000 + WITH_TOKEN.encode(),
    ],
    ids=["utf-16", "nul", "nul and password", "utf-16 in a binary", "huge line", "near-matches"],
)
def test_nothing_in_a_file_hides_a_secret(content):
    assert [finding.level for finding in findings(branch({}, {"a.js": content}))] == ["block"]


def test_throwaways_warn_in_tests_but_a_providers_token_still_blocks():
    tree = {"tests/keys.py": synthetic.private_key() + WITH_TOKEN}
    levels = {finding.rule: finding.level for finding in findings(branch({}, tree))}
    assert levels == {"github-token": "block", "private-key": "warn"}


@pytest.mark.parametrize("mark", ["assay:allow", "gitleaks:allow", "pragma: allowlist secret"])
def test_an_inline_allow_needs_trust_and_every_place(mark):
    marked = f"{WITH_TOKEN.strip()}  # {mark}\n"

    def level(*trees, trusted=True):
        return findings(branch({}, *trees, trusts_inline_allows=trusted))[0].level

    assert level({"a.py": marked}) == "note"
    assert level({"a.py": WITH_TOKEN}, {"a.py": marked}) == "note"
    assert level({"a.py": marked}, trusted=False) == "block"
    assert level({"a.py": marked, "b.py": WITH_TOKEN}) == "block"
    assert level({"a.py": f"# {mark}\n{WITH_TOKEN}"}) == "block"


def test_a_fingerprint_depends_on_the_value_alone_and_never_changes():
    encoded = base64.b64encode(PASSWORD.encode()).decode()
    trees = {"a.py": WITH_PASSWORD}, {"b/c.yaml": f"\n\ndb_password: {encoded}\n"}
    [fingerprint] = {findings(branch({}, tree))[0].fingerprint for tree in trees}
    assert re.fullmatch("[0-9a-f]{12}", fingerprint)
    slow = hashlib.scrypt(PASSWORD.encode(), salt=b"assay secret fingerprint", n=2**13, r=8, p=1, dklen=6)
    assert fingerprint == slow.hex()


def test_masks_reported_deleted_decoded_and_quoted_values():
    deleted, decoded, quoted = (synthetic.password(seed) for seed in (1, 2, 3))
    encoded = base64.b64encode(decoded.encode()).decode()
    change = branch(
        {"old.py": f'password = "{deleted}"'},
        {"a.py": WITH_PASSWORD, "s.yaml": f"password: {encoded}"},
        issues=(Issue(1, "Help", f"password={quoted}"),),
    )
    result = secrets.scan_change(change, Config())
    assert len(result.findings) == 2
    assert result.mask(f"é {PASSWORD} {deleted} {decoded} {encoded} {quoted}.") == "é" + " [secret]" * 5 + "."


def test_the_cache_holds_no_value_and_leaves_out_commits_that_need_one():
    change = branch({}, {"a.py": WITH_TOKEN}, {}, {"b.py": WITH_PASSWORD})
    cacheable = secrets.scan_change(change, Config()).cacheable
    assert [entry.sha for entry in cacheable] == ["c1", "c2"]
    assert TOKEN.encode() not in msgspec.msgpack.encode(cacheable)

    result = secrets.scan_change(warmed(branch({}, {"a.py": WITH_TOKEN}, {})), Config())
    assert result.has_values
    assert result.mask(f"see {TOKEN}") == "see [secret]"


def test_an_unread_commit_is_not_cached():
    commit = Commit("c1", "Ada", "Work", files=(FileChange("a", "added", 0, 0, unread="too large"),))
    assert secrets.scan_change(Change("c0", "c1", (), (commit,)), Config()).cacheable == ()


def test_a_clean_change_has_no_values():
    result = secrets.scan_change(branch({}, {"a.py": "x = 1\n"}), Config())
    assert (result.findings, result.has_values, result.unscanned) == ((), False, ())


def test_masks_free_text_across_texts():
    texts = [f"Set password={PASSWORD}", f"Drop {PASSWORD}", "Plain \ud800"]
    assert secrets.mask_texts(texts) == ["Set password=[secret]", "Drop [secret]", "Plain \ud800"]
    assert secrets.mask_text(f"401 for {TOKEN}") == "401 for [secret]"


def test_limits_are_reported_as_gaps(monkeypatch):
    monkeypatch.setattr(scan, "MOST_FINDINGS", 2)
    for module in detect, diffs:
        monkeypatch.setattr(module, "MOST_HITS", 4)
    result = secrets.scan_change(
        branch({}, {"a": "\n".join(map(synthetic.github_token, range(9)))}), Config()
    )
    assert len(result.findings) == 2
    assert [gap.path for gap in result.unscanned] == ["a", None]
    assert result.cacheable == ()


def test_a_custom_rule_reports_its_group_anywhere_in_a_long_file():
    rule = CustomRule("acme", r"acme id (\d{8})", name="Acme id", level="warn", advice="Ask Acme.")
    text = "".join(f"{'.' * 4091} acme id {48151600 + n}\n" for n in range(12))
    found = findings(branch({}, {"a": text}), rule)
    assert [(finding.rule, finding.level, finding.line) for finding in found] == [
        ("acme", "warn", n) for n in range(1, 13)
    ]


def test_a_custom_rule_cannot_tone_down_a_built_in_one():
    rule = CustomRule("any", r"gh\w+", level="note")
    assert [finding.level for finding in findings(branch({}, {"a": TOKEN}), rule)] == ["block"]


@pytest.mark.parametrize(
    ("id_", "pattern", "problem"),
    [
        ("a", "(", "not valid"),
        ("a", "(?<=x)y", "look-arounds"),
        ("a", "x*", "empty"),
        ("a", r"a.*z|\b", "empty"),
        ("a", r"(\pL{100}){9}", "too large"),
        ("password", "x", "built-in"),
    ],
)
def test_a_bad_custom_rule_is_explained(id_, pattern, problem):
    assert problem in secrets.custom_rule_problem(CustomRule(id_, pattern))


def test_a_pattern_that_would_backtrack_is_harmless():
    rule = CustomRule("a", "(a+)+b")
    assert secrets.custom_rule_problem(rule) is None
    assert findings(branch({}, {"a": "a" * 500_000}), rule) == ()
