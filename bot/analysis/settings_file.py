"""Parse and validate `.github/assay.yml`, keeping every entry that is sound."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import msgspec
import yaml
from msgspec import inspect
from msgspec.structs import replace

from bot.analysis.findings import RULES
from bot.analysis.globs import path_matcher
from bot.analysis.secrets import custom_rule_problem, mask_text, rule_ids
from bot.model.config import Config, CustomRule
from bot.model.finding import KINDS
from bot.model.text import decode

MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 50_000  # aliases can multiply a small file

_INVALID: Any = object()
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PATH_LISTS = ("ignore", "allow.paths")


def parse_settings(files: Sequence[bytes]) -> tuple[Config, tuple[str, ...]]:
    checker = _Checker()
    merged: dict[str, Any] = {}
    for data in files:
        merged = _laid_over(merged, checker.read(data))
    config = checker.without_unknown_rules(msgspec.convert(merged, Config))
    return config, tuple(map(mask_text, dict.fromkeys(checker.problems)))


def _laid_over(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Maps are merged by key, with own keys last; a list or a value replaces the inherited one."""
    merged = {key: value for key, value in inherited.items() if key not in own}
    for key, value in own.items():
        merged[key] = _laid_over(inherited.get(key, {}), value) if isinstance(value, dict) else value
    return merged


class _Checker:
    """Walks YAML nodes beside the Config type, so that each problem has a name and costs only its own entry.

    Nodes keep scalars as text, which spares `off` and a fingerprint of digits from YAML's guesses.
    """

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._values_left = MAX_VALUES

    def read(self, data: bytes) -> dict[str, Any]:
        root = self._compose(data)
        value = _INVALID if root is None else self._check(root, inspect.type_info(Config), "")
        return {} if value is _INVALID else value

    def without_unknown_rules(self, config: Config) -> Config:
        secret_rules = rule_ids() | {rule.id for rule in config.secrets.rules}
        known = {*secret_rules, *RULES, *KINDS}
        for where, names in (("levels", config.levels), ("allow.rules", config.allow.rules)):
            for name in names:
                if name.lower() not in known:
                    self._reject(f"Unknown rule '{name}' in '{where}'{_hint(name, known)}")
        levels = {}
        for name, level in config.levels.items():
            if level == "off" and name.lower() in {"secret", *secret_rules}:
                self._reject(f"'levels.{name}' cannot be off: the lowest level for secrets is note.")
            else:
                levels[name.lower()] = level
        allow = replace(config.allow, rules=tuple(map(str.lower, config.allow.rules)))
        return replace(config, levels=levels, allow=allow)

    def _compose(self, data: bytes) -> yaml.Node | None:
        if len(data) > MAX_BYTES:
            self._reject(f"The settings file is larger than {MAX_BYTES // 1024} KB.")
            return None
        text = decode(data)
        try:
            depth = 0
            for event in yaml.parse(text, Loader=yaml.CSafeLoader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                    event, yaml.CollectionEndEvent
                )
                if depth > MAX_DEPTH:
                    self._reject(f"The settings are nested more than {MAX_DEPTH} levels deep.")
                    return None
            root: yaml.Node | None = yaml.compose(text, Loader=yaml.CSafeLoader)
        except yaml.MarkedYAMLError as error:  # its own message would quote the line
            line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
            self._reject(f"The settings are not valid YAML{line}: {error.problem}.")
            return None
        except yaml.YAMLError:
            self._reject("The settings are not valid YAML: the file holds a control character.")
            return None
        return root

    def _check(self, node: yaml.Node, expected: inspect.Type, where: str) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            return self._reject(f"The settings hold more than {MAX_VALUES:,} values.")
        if node.tag.endswith(":null"):
            return _INVALID  # a key with nothing after it keeps its default
        match expected:
            case inspect.Metadata():
                return self._check(node, expected.type, where)
            case inspect.VarTupleType():
                items = node.value if isinstance(node, yaml.SequenceNode) else [node]
                checked = [
                    value
                    for item in items
                    if (value := self._check(item, expected.item_type, where)) is not _INVALID
                ]
                return checked if checked or not items else _INVALID
            case inspect.StructType() | inspect.DictType() if isinstance(node, yaml.MappingNode):
                return self._check_map(node, expected, where)
            case inspect.StructType() | inspect.DictType():
                return self._reject(f"'{where or 'The settings'}' must be a map of keys to values.")
        if not isinstance(node, yaml.ScalarNode):
            return self._reject(f"'{where}' must be a single value.")
        return self._check_scalar(node.value, expected, where)

    def _check_map(
        self, node: yaml.MappingNode, expected: inspect.StructType | inspect.DictType, where: str
    ) -> Any:
        problems_before = len(self.problems)
        fields = {field.name: field for field in getattr(expected, "fields", ())}
        result: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "?"
            if key.lower() in fields:  # any other key is reported as written, so that it can be masked
                key = key.lower()
            name = f"{where}.{key}".lstrip(".")
            if isinstance(expected, inspect.StructType) and key not in fields:
                self._reject(f"Unknown key '{name}'{_hint(key, set(fields))}")
            elif key in result:
                self._reject(f"The key '{name}' is given twice; the first one holds.")
            elif where != "types" or self._check_path(key, where) is not _INVALID:
                value_type = (
                    expected.value_type if isinstance(expected, inspect.DictType) else fields[key].type
                )
                if (value := self._check(value_node, value_type, name)) is not _INVALID:
                    result[key] = value
        if where == "routing.when" and len(self.problems) > problems_before:
            return _INVALID  # half a condition would match too much
        if missing := [
            field.name for field in fields.values() if field.required and field.name not in result
        ]:
            return self._reject(f"An entry of '{where}' lacks a valid '{missing[0]}'.")
        if where == "secrets.rules" and (problem := custom_rule_problem(msgspec.convert(result, CustomRule))):
            return self._reject(f"Bad rule '{result['id']}' in '{where}': {problem.rstrip('.')}.")
        return result

    def _check_scalar(self, text: str, expected: inspect.Type, where: str) -> Any:
        word = text.strip().lower()
        if isinstance(expected, inspect.BoolType):
            return _TRUTH[word] if word in _TRUTH else self._reject(f"'{where}' must be true or false.")
        if isinstance(expected, inspect.LiteralType):
            choices = {str(value).replace("-", "_"): value for value in expected.values}
            if choice := choices.get(word.replace("-", "_")):
                return choice
            listed = ", ".join(map(str, expected.values))
            return self._reject(f"Bad value '{text}' for '{where}': use one of {listed}.")
        assert isinstance(expected, inspect.StrType)
        if not word:
            return self._reject(f"'{where}' holds an empty value.")
        if expected.max_length and len(text) > expected.max_length:
            return self._reject(f"A value of '{where}' is longer than {expected.max_length} characters.")
        if where in _PATH_LISTS:
            return self._check_path(text, where)
        return word if where in ("allow.fingerprints", "secrets.rules.id") else text

    def _check_path(self, pattern: str, where: str) -> Any:
        try:
            path_matcher((pattern,))
        except (ValueError, re.error):
            return self._reject(f"Bad path pattern '{pattern}' in '{where}'.")
        return pattern

    def _reject(self, problem: str) -> Any:
        self.problems.append(problem)
        return _INVALID


def _hint(name: str, known: set[str]) -> str:
    close = get_close_matches(name[:80].lower(), known, n=1)
    return f": did you mean '{close[0]}'?" if close else "."
