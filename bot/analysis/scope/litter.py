"""New files that editors, tools and experiments leave behind, known by name."""

import re
from typing import NamedTuple

from bot.analysis.scope.roles import CODE_EXTENSIONS, split_name
from bot.analysis.scope.words import word_set
from bot.model.change import FileChange
from bot.model.files import FileKind


class Litter(NamedTuple):
    reason: str
    names: str = ""
    openings: str = ""
    endings: str = ""
    folders: str = ""
    top_folders: str = ""  # deeper down, these names mean other things
    # A project may want such a file: these words in the stated purpose say so, and so does a test folder.
    excuses: str = ""


_KINDS = (
    Litter(
        "The operating system leaves this file behind.",
        names=".ds_store thumbs.db ehthumbs.db desktop.ini .directory",
        openings="._ .fuse_hidden .nfs0",
        endings=":zone.identifier .stackdump",
        folders="__macosx",
    ),
    Litter(
        "It is an editor's swap or backup file.",
        openings=".# .~lock. ~$",
        endings=".swp .swo .swn .kate-swp ~ # .save",
        folders=".history",
    ),
    Litter(
        "It looks like a backup, or a leftover of a merge or a patch.",
        endings=".orig .rej .bak .backup .old .tmp .temp .rs.bk .rs.fmt ~head",
        excuses="backup",
    ),
    Litter(
        "It holds an editor's local settings.",
        names=".classpath .project .factorypath .pydevproject .dir-locals.el settings.local.json"
        " local.properties .replit .projectile session.vim .ycm_extra_conf.py",
        endings=".iml .ipr .iws .suo .user .code-workspace .sublime-workspace .sublime-project .xcuserstate",
        folders=".idea .vs .vscode .settings .fleet .zed .metals .bloop nbproject xcuserdata .spyproject",
        excuses="editor ide vscode vs intellij idea jetbrains eclipse pycharm debug devcontainer zed"
        " workspace launch dev environment",
    ),
    Litter(
        "It is a tool's cache or an installed package.",
        names=".eslintcache .byebug_history .rhistory .bash_history .phpunit.result.cache pyvenv.cfg",
        endings=".pyc .pyo .tsbuildinfo",
        folders="__pycache__ node_modules .venv venv site-packages .pytest_cache .mypy_cache .ruff_cache .tox"
        " .ipynb_checkpoints .gradle .sass-cache .parcel-cache .next .nuxt .svelte-kit .turbo .terraform"
        " .hypothesis .cache .dart_tool .pnpm-store .jekyll-cache",
        excuses="vendor",
    ),
    Litter(
        "It looks like a log or a report of a local run.",
        names="nohup.out .coverage coverage.xml cobertura.xml clover.xml lcov.info junit.xml",
        endings=".log .out .tap .prof .pprof .cpuprofile .heapsnapshot .hprof .dmp .rdb .pid .aux .fdb_latexmk .fls"
        " .synctex.gz .profraw .snap.new .pending-snap",
        folders="htmlcov .nyc_output lcov-report playwright-report",
        top_folders="coverage test-results",
        excuses="sample example fixture",
    ),
    Litter(
        "It looks like the output of a build.",
        names="cmakecache.txt compile_commands.json",
        endings=".class .o .exe .pdb .gem .whl .egg .nupkg .vsix",
        folders="cmakefiles cmake-build-debug _build _site",
        top_folders="dist target obj",
        excuses="vendor binary bundle installer dist publish",
    ),
)
_BY_OPENING = {opening: kind for kind in _KINDS for opening in kind.openings.split()}
_BY_NAME = {name: kind for kind in _KINDS for name in kind.names.split()}
_BY_ENDING = {ending: kind for kind in _KINDS for ending in kind.endings.split()}
_BY_FOLDER = {folder: kind for kind in _KINDS for folder in kind.folders.split()}
_OPENINGS = tuple(_BY_OPENING)
_ENDINGS = tuple(_BY_ENDING)

SCRATCH = Litter("Its name suggests a scratch file.", top_folders="tmp temp scratch", excuses="scratch")
_BY_TOP_FOLDER = {folder: kind for kind in (*_KINDS, SCRATCH) for folder in kind.top_folders.split()}
_NEVER_FIXTURES = word_set("__pycache__ .ipynb_checkpoints .pytest_cache .mypy_cache .ruff_cache")
_SCRATCH_ANYWHERE = word_set("untitled scratch scratchpad asdf deleteme tempcoderunnerfile")
_SCRATCH_IN_ROOT = word_set(
    "a b f t x y foo bar baz tmp temp test testing try out output result results log logs debug dump"
    " repro reproduce bug issue notes todo plan file new old hello example sample script diff patch pr lol"
    " commit_message commit_msg pr_description pr_body pr_summary"
)
_SCRATCH_WORDS = word_set(
    "tmp temp old new copy backup bak orig scratch debug todo notes wip draft foo out output result"
    " results repro local my summary plan message description final untitled"
)


def has_scratch_words(name: str) -> bool:
    """A hint only: many such names are deliberate."""
    return not _SCRATCH_WORDS.isdisjoint(re.split(r"[\W\d_]+", name.lower()))


def has_scratch_name(name: str) -> bool:
    """A name that is litter in the root. Deeper down it is a hint, since `test.py` may be a module."""
    return _is_scratch(name.lower(), in_root=True)


def is_named_like_litter(path: str) -> bool:
    """A hint for the files that `litter_of` lets pass, such as an edit to an editor's settings."""
    return _by_path(path) is not None


def litter_of(file: FileChange, kind: FileKind) -> Litter | None:
    """Only for a file that is new, or that was no litter until it was renamed."""
    if file.status == "renamed" and file.previous_path and not _by_path(file.previous_path):
        litter = _by_path(file.path)
        return None if litter and litter.excuses else litter
    litter = _by_path(file.path) if file.status == "added" else None
    is_fixture = "/" in file.path and kind.type == "test" and _NEVER_FIXTURES.isdisjoint(file.path.split("/"))
    return None if litter and litter.excuses and is_fixture else litter


def _by_path(path: str) -> Litter | None:
    *folders, name = path.lower().split("/")
    return _by_name(name, folders) or (SCRATCH if _is_scratch(name, in_root=not folders) else None)


def _by_name(name: str, folders: list[str]) -> Litter | None:
    if name in _BY_NAME:
        return _BY_NAME[name]
    for folder in folders:
        if litter := _BY_FOLDER.get("_build" if folder.endswith(".egg-info") else folder):
            return litter
    if folders and folders[0] in _BY_TOP_FOLDER:
        return _BY_TOP_FOLDER[folders[0]]
    if name.startswith(_OPENINGS):
        return next(litter for opening, litter in _BY_OPENING.items() if name.startswith(opening))
    name = name.rstrip("0123456789-.") if ".log." in name else name  # rotated: access.log.20240314
    if name.endswith(_ENDINGS):
        return next(litter for ending, litter in _BY_ENDING.items() if name.endswith(ending))
    return None


def _is_scratch(name: str, in_root: bool) -> bool:
    base, extension = split_name(name)
    word = base.rstrip("0123456789-_ ")
    if (word in _SCRATCH_ANYWHERE and extension not in CODE_EXTENSIONS) or base.endswith((" copy", " (1)")):
        return True
    if not in_root or name.startswith(".") or name.count(".") > 1:
        return False
    if not extension and len(base) <= 2:  # a slip at the shell: `> 2`, `:wq`
        return True
    words = word.replace("-", "_").split("_")
    return (
        word in _SCRATCH_IN_ROOT
        or word in _SCRATCH_ANYWHERE
        or words[0] in ("tmp", "temp", "debug", "repro", "reproduce")
        or extension in ("patch", "diff")
        or (extension == "md" and words[-1] in ("plan", "summary") and len(words) > 1)
    )
