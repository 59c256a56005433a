"""What a path alone says of a file."""

from functools import cache, lru_cache
from typing import cast

from bot.analysis.file_types.locks import manifests_of
from bot.analysis.file_types.rulebook import Rule, Rulebook
from bot.analysis.globs import path_matcher
from bot.model.config import Config
from bot.model.files import FileKind, FileType, Impact, Origin

IMPACT_OF_TYPE: dict[FileType, Impact] = {
    "test": "internal",
    "ui_component": "user_facing",
    "api_route": "user_facing",
    "service": "internal",
    "database": "infrastructure",
    "documentation": "user_facing",
    "build_config": "infrastructure",
    "styling": "user_facing",
    "other": "mixed",
}

TYPE_RULES = (
    "types/1-format-tests",
    "types/2-translations-docs",
    "types/3-assets-data-build",
    "types/4-interface",
    "types/5-roles-by-name",
    "types/6-interface-by-folder",
    "types/7-roles-by-folder",
)

_NO_SETTINGS = Config()
_LOCK_FILE = Rule("lock-file", "build_config")
_UNKNOWN = Rule("no-rule", "other")

_rulebook = cache(Rulebook.load)


def classify_path(path: str, config: Config = _NO_SETTINGS) -> FileKind:
    kind = _classify_by_rules(path)
    for pattern in reversed(config.types):
        if path_matcher((pattern,))(path):
            return _kind(Rule("settings", config.types[pattern]), kind.origin)
    return kind


@lru_cache(maxsize=65_536)
def _classify_by_rules(path: str) -> FileKind:
    rule = _rulebook(*TYPE_RULES).first_match(path) or _UNKNOWN
    origin = _rulebook("origins").first_match(path)
    if manifests_of(path):
        return _kind(rule if rule.result == "test" else _LOCK_FILE, origin.result if origin else "lock")
    return _kind(rule, origin.result if origin else "authored")


@cache
def _kind(rule: Rule, origin: str) -> FileKind:
    file_type = cast(FileType, rule.result)
    return FileKind(file_type, IMPACT_OF_TYPE[file_type], rule.name, cast(Origin, origin))
