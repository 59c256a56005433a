import pytest

from bot.analysis.file_types import classify_files
from bot.analysis.red_flags import red_flags
from bot.model.change import Change, Commit, FileChange, Hunk
from bot.model.config import Config, Secrets

DEFAULTS = Config()


def file(path, status="added", text=b"a\n", **fields):
    return FileChange(path, status, 1, 0, hunks=(Hunk(1, text, ((1, 2),)),), **fields)


def flags(*files, config=DEFAULTS, **fields):
    change = Change("base", "head", files, **fields)
    kinds = classify_files(files, config, change.attributes)
    return [(finding.rule, finding.level) for finding in red_flags(change, kinds, config)]


@pytest.mark.parametrize(
    ("level", "paths"),
    {
        "block": [
            ".env",
            "api/.ENV.production",
            "prod.env",
            "credentials.json",
            "config/secrets.yaml",
            "app/release.jks",
            "id_rsa",
            ".aws/credentials",
        ],
        "warn": ["tests/fixtures/.env", ".env.test", "android/debug.keystore", "examples/web/.env"],
        "note": [
            ".env.example",
            "src/secret.rs",
            "chart/templates/secrets.yaml",
            "secrets.enc.yaml",
            "docs/secrets.md",
            ".github/workflows/secrets.yml",
            "bin/secrets",
        ],
    }.items(),
)
def test_a_secret_bearing_name_gets_the_level_that_fits(level, paths):
    assert {path: flags(file(path)) for path in paths} == {path: [("secret-file", level)] for path in paths}


def test_ordinary_names_and_deletions_are_not_flagged():
    assert (
        flags(file("src/environment.ts"), file("id_rsa.pub"), file("truststore.jks"), file(".env", "removed"))
        == []
    )


def test_a_file_that_was_already_tracked_or_is_encrypted_is_a_note():
    assert flags(file(".env", "modified")) == [("secret-file", "note")]
    assert flags(file("secrets.yaml", text=b"password: ENC[AES256_GCM,data:x]\n")) == [
        ("secret-file", "note")
    ]


def test_renaming_a_template_to_the_real_name_blocks():
    assert flags(file(".env", "renamed", previous_path=".env.example")) == [("secret-file", "block")]


def test_a_file_that_only_the_history_holds_blocks():
    assert flags(commits=(Commit("one", "Ada", "Add", files=(file(".env"),)),)) == [("secret-file", "block")]


def test_one_setting_blocks_by_name_alone():
    strict = Config(secrets=Secrets(block_by_name=True))
    assert flags(file(".env.example"), file("src/secret.rs"), config=strict) == [("secret-file", "block")] * 2


def test_a_lock_file_warns_unless_something_explains_it():
    lock = file("package-lock.json", "modified")
    assert flags(lock, title="Fix the cart") == [("lock-file", "warn")]
    assert flags(lock, file("Cargo.toml", "modified"), title="Fix the cart") == [("lock-file", "warn")]
    assert flags(lock, file("web/package.json", "modified")) == [("lock-file", "note")]
    assert flags(lock, title="Bump left-pad from 1.0 to 1.1") == [("lock-file", "note")]


@pytest.mark.parametrize(
    ("level", "titles"),
    {
        "warn": [
            "Add login lockout",
            "Add a lock around the cache",
            "Add a ping route",
            "Show the audit log",
            "Extract a mixin",
            "Show pod status",
            "Release the connection on errors",
            "Deduplicate search results",
        ],
        "note": [
            "chore(deps): tidy",
            "Update lock",
            "Regenerate the lock file",
            "npm audit fix",
            "Update rails to 7.1",
            "Pin requests",
            "Release 2.0",
        ],
    }.items(),
)
def test_only_talk_of_dependencies_explains_a_lock_file(level, titles):
    for title in titles:
        assert flags(file("yarn.lock", "modified"), title=title) == [("lock-file", level)], title


def test_an_unknown_tools_lock_file_follows_its_namesake():
    lock = file("Berksfile.lock", "modified")
    assert flags(lock) == [("lock-file", "warn")]
    assert flags(lock, file("Berksfile", "modified")) == [("lock-file", "note")]


def test_a_binary_over_a_megabyte_warns():
    assert flags(file("model.bin", content="binary", size=2_000_000)) == [("large-binary", "warn")]
    assert flags(file("logo.png", content="media", size=900_000)) == []


def test_generated_minified_and_vendored_files_are_notes():
    found = flags(
        file("api.py"), file("app.min.js"), file("vendor/x/y.go"), attributes=b"api.py linguist-generated\n"
    )
    assert found == [("generated-file", "note"), ("minified-file", "note"), ("vendored-file", "note")]
