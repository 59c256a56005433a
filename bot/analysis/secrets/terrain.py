"""What kind of file a text is from, as far as that changes what counts as a secret."""

from msgspec import Struct

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import words_of


class Terrain(Struct, frozen=True, gc=False):
    source: bool = False  # a value without quotes is a variable
    sample: bool = False  # tests, docs and examples, where made-up secrets are usual
    translation: bool = False  # `password` is followed by the word for it


FREE_TEXT = Terrain()


def terrain_of(path: str) -> Terrain:
    lists = rulebook().words
    stem, _, suffix = path.lower().rpartition(".")
    if suffix in lists.template_suffixes:
        suffix = stem.rpartition(".")[2]
    words = words_of(_without_package(path))
    is_test = "e2e" in path or any(word.startswith("test") for word in words)
    return Terrain(
        source=suffix in lists.source_suffixes,
        sample=is_test or suffix in lists.prose_suffixes or not lists.sample_words.isdisjoint(words),
        translation="i18n" in path or "l10n" in path or not lists.translation_words.isdisjoint(words),
    )


def _without_package(path: str) -> str:
    """Under `src/main`, folders such as `com/example/demo` are only a package's name."""
    before, main, after = path.partition("src/main/")
    return before + after.rpartition("/")[2] if main and not after.startswith("resources") else path
