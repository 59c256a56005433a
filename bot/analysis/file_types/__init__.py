"""The type, impact and origin of files."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.analysis.file_types.attributes import marked_origin, read_markings
from bot.analysis.file_types.content import origin_in_content
from bot.analysis.file_types.locks import manifests_of
from bot.analysis.file_types.paths import classify_path
from bot.model.change import FileChange
from bot.model.config import Config
from bot.model.files import FileKind

__all__ = ["classify_files", "classify_path", "manifests_of"]


def classify_files(files: Sequence[FileChange], config: Config, attributes: bytes) -> dict[str, FileKind]:
    """As `classify_path`, with what the diff and the trusted `.gitattributes` add about origin."""
    markings = read_markings(attributes)
    kinds = {}
    for file in files:
        kind = classify_path(file.path, config)
        origin = origin_in_content(file) if kind.origin == "authored" else kind.origin
        if markings:
            origin = marked_origin(file.path, origin, markings)
        kinds[file.path] = kind if origin == kind.origin else replace(kind, origin=origin)
    return kinds
