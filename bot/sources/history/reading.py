"""What a reader is handed, since sources neither analyse nor print."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from bot.model.period import Period, Person


class Reading(Struct, frozen=True):
    period: Period
    mask_texts: Callable[[Sequence[str]], list[str]]
    is_bot: Callable[[Person], bool]
    # Called with what is being read, how much of it is done, and the whole if that is known.
    progress: Callable[[str, int, int | None], None] = lambda task, done, total: None

    def masked(self, texts: Iterable[str]) -> dict[str, str]:
        """Each text, and the same without secrets."""
        distinct = list(set(texts))
        return dict(zip(distinct, self.mask_texts(distinct), strict=True))
