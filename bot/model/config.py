"""The settings of `.github/assay.yml`. The docstrings become the JSON Schema's descriptions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bot.model.code import Complexity, Pattern
from bot.model.files import FileType, Impact, Purpose
from bot.model.finding import Level
from bot.model.report import Verdict

SETTINGS_PATH = ".github/assay.yml"


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class CustomRule(Section, frozen=True):
    """A secret format of your own. The first group of `pattern` (RE2), or else its match, is the value."""

    id: str
    pattern: str
    name: str = ""
    level: Level = "block"
    advice: str = ""


class Allowed(Section, frozen=True):
    """Findings that become notes."""

    fingerprints: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()


class Secrets(Section, frozen=True):
    """Your own formats, and whether a secret-like file name alone blocks."""

    rules: tuple[CustomRule, ...] = ()
    block_by_name: bool = False


class Condition(Section, frozen=True):
    """Every key given must match, by any one of its values."""

    type: tuple[FileType, ...] = ()
    purpose: tuple[Purpose, ...] = ()
    impact: tuple[Impact, ...] = ()
    pattern: tuple[Pattern, ...] = ()
    complexity: tuple[Complexity, ...] = ()
    verdict: tuple[Verdict, ...] = ()


class Route(Section, frozen=True):
    """Labels to apply and reviewers to ask when a pull request matches."""

    when: Condition
    labels: tuple[Annotated[str, Meta(min_length=1, max_length=50)], ...] = ()
    reviewers: tuple[str, ...] = ()


class Config(Section, frozen=True):
    """Settings for Assay."""

    comment: Literal["always", "findings", "never"] = "always"
    levels: Annotated[
        dict[str, Literal[Level, "off"]], Meta(description="The level for a kind of finding, or for a rule.")
    ] = {}
    ignore: Annotated[
        tuple[str, ...], Meta(description="Paths that are scanned for secrets and otherwise left alone.")
    ] = ()
    types: Annotated[dict[str, FileType], Meta(description="File types by path. The last match wins.")] = {}
    allow: Allowed = Allowed()
    secrets: Secrets = Secrets()
    routing: tuple[Route, ...] = ()
