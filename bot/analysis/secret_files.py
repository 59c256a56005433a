"""Files whose name says that they hold secrets."""

import re
from collections.abc import Iterator

from bot.analysis.file_types import classify_path
from bot.analysis.findings import file_finding
from bot.model.change import Change, FileChange
from bot.model.config import Config
from bot.model.finding import Finding, Level, Place

_KEY_STORE_ENDINGS = (".p12", ".pfx", ".jks", ".keystore", ".bks", ".kdbx", ".keytab", ".keychain", ".ppk")
_KEY_FILES = frozenset({"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "master.key"})
_LOGIN_FILES = frozenset({".netrc", "_netrc", ".pgpass", ".git-credentials", ".htpasswd", ".vault-token"})
_SURE_NAMES = (".", "_netrc", "credentials", "secrets", "client_secret", "prod", *_KEY_FILES)
_NAME_HINTS = ("secret", "credentials", ".env")
_DATA_FORMAT = r"\.(json|ya?ml|toml|ini|cfg|conf|properties|csv|txt|xml|env|tfvars)"
_CREDENTIALS_FILE = (
    r"\.?credentials|\.secrets|client_secret.*\.json"
    rf"|([\w.-]*[._-])?(credentials|secrets?)(\.\w+)?{_DATA_FORMAT}"
)
_TEMPLATE_WORDS = frozenset(
    {"example", "examples", "sample", "template", "templates", "tmpl", "tpl", "dist", "default", "defaults"}
    | {"schema", "j2", "erb", "stub", "enc", "encrypted", "gpg", "age", "sops", "sealed", "external", "vault"}
)
_THROWAWAY_WORDS = frozenset(
    {"test", "testing", "ci", "e2e", "dev", "development", "debug", "demo", "mock", "fake"}
)
_CODE_ENDINGS = (".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".go", ".php", ".md", ".sh")
# Data that is encrypted, or that describes secrets without holding any.
_HOLDS_NO_VALUES = rb"ENC\[|\$ANSIBLE_VAULT|\0GITCRYPT|kind: *(Sealed|External)Secret|\{\{|\$schema|openapi"


def secret_file_flags(change: Change, config: Config) -> Iterator[Finding]:
    at_head = {file.path: file for file in change.files if file.status != "removed"}
    for file in at_head.values():
        if judged := _judge(file, config):
            yield _finding(judged, Place(commit=change.head, path=file.path), "")
    seen = {file.path for file in change.files}
    for commit in change.commits:
        for file in commit.files:
            if file.status == "added" and file.path not in seen:
                seen.add(file.path)
                # By name alone, since a commit that comes from the cache has no content.
                judged = _judge(FileChange(file.path, "added", 0, 0), config)
                if judged and judged[0] != "note":
                    place = Place(commit=commit.sha, path=file.path)
                    yield _finding(judged, place, " It was removed again, but is still in the history.")


def _finding(judged: tuple[Level, str], place: Place, history: str) -> Finding:
    level, message = judged
    advice = {
        "block": "Take it out of every commit, add it to .gitignore, and rotate what it holds.",
        "warn": "Check that nothing in it opens a real system.",
        "note": "",
    }[level]
    if level == "block" and place.commit is None:
        advice = "Unstage it, and add it to .gitignore."
    return file_finding("red-flag", level, "secret-file", place, message + history, advice)


def _judge(file: FileChange, config: Config) -> tuple[Level, str] | None:
    folder, _, name = file.path.lower().rpartition("/")
    holder = _holder(name)
    if not (holder or "secret" in name or name.startswith((".env", "credentials"))):
        return None
    if config.secrets.block_by_name:
        return "block", "The settings forbid files with a secret-bearing name."
    if not holder:
        return "note", "The name suggests secrets; the content was scanned like any other."
    words = set(re.split(r"[._-]", name))
    folders = set(folder.split("/"))
    if words & _TEMPLATE_WORDS or folders & {"templates", "workflows"} or _holds_no_values(file, holder):
        return "note", f"This is a template or an encrypted form of {holder}; its content was scanned."
    if file.status == "modified" or (file.previous_path or "").lower().rpartition("/")[2] == name:
        return "note", f"The repository already tracks this file, {holder}; the changed lines were scanned."
    in_tests_or_docs = classify_path(file.path, config).type in ("test", "documentation")
    if words & _THROWAWAY_WORDS or folders & {"example", "examples", "samples", "demo"} or in_tests_or_docs:
        return "warn", f"This adds {holder}, seemingly for tests or development."
    # Such names also serve for plain configuration, so there the scan of the content decides.
    is_sure = holder == "a key store" or name.startswith(_SURE_NAMES) or name.endswith("credentials.json")
    return "block" if is_sure else "warn", f"This adds {holder}."


def _holder(name: str) -> str | None:
    """What kind of secret holder a lower-case file name denotes."""
    if name.endswith(_KEY_STORE_ENDINGS) and "trust" not in name and "cacerts" not in name:
        return "a key store"
    if name in _KEY_FILES:
        return "a private key file"
    if name in _LOGIN_FILES:
        return "a file of logins"
    if not any(hint in name for hint in _NAME_HINTS) or name.endswith(_CODE_ENDINGS):
        return None
    if name.endswith(".env") or name.startswith((".env.", ".env-", ".env_")):
        return "an environment file"
    return "a credentials file" if re.fullmatch(_CREDENTIALS_FILE, name) else None


def _holds_no_values(file: FileChange, holder: str) -> bool:
    return holder == "a credentials file" and any(
        re.search(_HOLDS_NO_VALUES, hunk.text) for hunk in file.hunks
    )
