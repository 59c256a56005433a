"""What a file does in a change, and the name by which its counterparts know it."""

import re
from enum import IntEnum

from bot.analysis.scope.words import word_set
from bot.model.files import FileKind


class Role(IntEnum):
    """In order from the substance of a change to what merely accompanies it."""

    SOURCE = 0
    STYLE = 1
    DATA = 2
    TEST = 3
    FIXTURE = 4
    EXAMPLE = 5
    DOCUMENT = 6
    README = 7
    CHANGELOG = 8
    GENERATED = 9
    LOCK = 10
    MANIFEST = 11
    BUILD = 12
    WORKFLOW = 13
    TOOL_SETTINGS = 14
    IGNORE_LIST = 15


SETTINGS_ROLES = (Role.MANIFEST, Role.WORKFLOW, Role.TOOL_SETTINGS, Role.IGNORE_LIST)
CODE_EXTENSIONS = word_set(
    "c cc cjs clj cpp cs cts cxx dart erl ex exs fs go groovy h hpp hs java jl js jsx kt lua m mjs ml mm mts"
    " nim nu php pl py pyi r rb rs scala svelte swift ts tsx vue zig"
)
# Names that say nothing by themselves: the folder says what such a file is about.
ENTRY_NAMES = word_set("index init mod main lib page layout route server types package all exports")
# Nearly all of a project lies in such a folder, so sharing one says nothing.
CONTAINERS = word_set(
    "src source lib libs app apps pkg packages crates internal modules services test tests spec"
)
CREDIT_NAMES = word_set("authors contributors credits thanks mailmap allcontributorsrc")
_LOG_NAMES = CREDIT_NAMES | word_set(
    "changelog changes history news whatsnew releasenotes releases release unreleased upcoming"
)
_LOG_FOLDERS = word_set(
    ".changeset .changes changes news newsfragments fragments whatsnew"
    " releasenotes release-notes release_notes unreleased"
)
_MANIFESTS = word_set(
    "package.json pyproject.toml setup.py setup.cfg pipfile cargo.toml go.mod gemfile pom.xml build.gradle"
    " build.gradle.kts composer.json mix.exs pubspec.yaml package.swift libs.versions.toml podfile"
)
_MANIFEST_ENDINGS = (".gemspec", ".csproj", ".fsproj", ".props", ".cabal", ".podspec")
_EXAMPLE_FOLDERS = word_set("example examples sample samples demo demos playground bench benches benchmarks")
_WORKFLOW_PLACES = word_set(".github .circleci .buildkite .travis.yml .gitlab-ci.yml appveyor.yml ci")
_TEST_SUPPORT = word_set("helper helpers conftest support factories setup")
_MAIN_LOCALES = word_set("en en-us en_us en.lproj")
_CONTRACT_ENDINGS = (".d.ts", ".pyi", ".pot", "schema.graphql", "schema.rb", "structure.sql")
_TEST_AFFIX = re.compile(r"^(?:tests?_|test-|Test(?=[A-Z]))|(?:[_-](?:tests?|spec)|Tests?|Spec|IT)$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def split_name(name: str) -> tuple[str, str]:
    """`login.test.ts` gives `login` and `ts`; `.gitignore` gives `gitignore` and nothing."""
    parts = name.lstrip(".").split(".")
    return parts[0], parts[-1].lower() if len(parts) > 1 else ""


def plain(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).lower()


def subject_of(path: str) -> str:
    """The name that a module shares with its test, its styles and its page in the manual."""
    *folders, name = path.split("/")
    subject = _TEST_AFFIX.sub("", split_name(name)[0])
    if folders and plain(subject) in {*ENTRY_NAMES, "readme", "test", "tests", ""}:
        return folders[-1]
    return subject


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def area_of(path: str) -> str:
    """The top folder, looking through containers: `src/auth` for `src/auth/login.py`."""
    folders = path.split("/")[:-1]
    depth = next((n for n, folder in enumerate(folders, 1) if folder not in CONTAINERS), len(folders))
    return "/".join(folders[:depth])


def role_of(path: str, kind: FileKind) -> Role:
    *folders, name = path.lower().split("/")
    base, extension = split_name(name)
    is_code = extension in CODE_EXTENSIONS
    if kind.origin != "authored":
        return Role.LOCK if kind.origin == "lock" else Role.GENERATED
    if kind.type == "test":
        return Role.TEST if is_code else Role.FIXTURE
    if not is_code and (_is_in_log(folders) or (kind.type != "build_config" and _is_log(base))):
        return Role.CHANGELOG
    if name in _MANIFESTS or name.endswith(_MANIFEST_ENDINGS) or _lists_requirements(path, extension):
        return Role.MANIFEST
    if name.startswith(".") and name.endswith(("ignore", "attributes")):
        return Role.IGNORE_LIST
    if kind.type == "documentation":
        return Role.README if base == "readme" else Role.DOCUMENT
    if (folders[0] if folders else name) in _WORKFLOW_PLACES:
        return Role.WORKFLOW
    if path.startswith(".") or name.startswith(".") or ".config." in name:
        return Role.TOOL_SETTINGS
    if not _EXAMPLE_FOLDERS.isdisjoint(folders[:3]):
        return Role.EXAMPLE
    if kind.type in ("build_config", "styling"):
        return Role.BUILD if kind.type == "build_config" else Role.STYLE
    return Role.SOURCE if is_code or kind.type != "other" else Role.DATA


def accompanies(path: str, role: Role) -> Role | None:
    """The kind of file that this one follows, though it seldom shares a name or a folder with it."""
    *folders, name = path.lower().split("/")
    base, extension = split_name(name)
    if role in (Role.TEST, Role.FIXTURE):
        is_support = any(word in base for word in _TEST_SUPPORT) or not _TEST_SUPPORT.isdisjoint(folders[-1:])
        return Role.TEST if is_support else None
    is_main_locale = extension not in CODE_EXTENSIONS and not _MAIN_LOCALES.isdisjoint((base, *folders[-1:]))
    is_main_locale = is_main_locale and role != Role.DOCUMENT
    is_contract = base in ("openapi", "swagger") or name.endswith(_CONTRACT_ENDINGS)
    return Role.SOURCE if is_main_locale or is_contract else None


def _is_log(base: str) -> bool:
    return plain(base) in _LOG_NAMES or base.startswith("changelog")


def _is_in_log(folders: list[str]) -> bool:
    return any(name in _LOG_FOLDERS or name.lstrip(".").startswith("changelog") for name in folders)


def _lists_requirements(path: str, extension: str) -> bool:
    return "requirements" in path and extension in ("txt", "in")
