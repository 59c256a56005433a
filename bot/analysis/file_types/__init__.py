"""The type, impact and origin of files."""

from collections.abc import Sequence

from bot.analysis.file_types.locks import manifests_of
from bot.analysis.file_types.paths import classify_path
from bot.model.change import FileChange
from bot.model.config import Config
from bot.model.files import FileKind

__all__ = ["classify_files", "classify_path", "manifests_of"]


def classify_files(files: Sequence[FileChange], config: Config, attributes: bytes) -> dict[str, FileKind]:
    return {file.path: classify_path(file.path, config) for file in files}
