"""Which files belong in a change, and which commits they would make."""

from bot.analysis.scope.groups import group_files
from bot.analysis.scope.placement import place_files

__all__ = ["group_files", "place_files"]
