"""Plain tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from bot.render.escape import terminal_text


def cut(text: str, width: int) -> str:
    """A user's text, made safe and no wider than `width`."""
    text = terminal_text(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def table(heading: Sequence[str], body: Iterable[Sequence[str]], words: int = 1) -> list[str]:
    """The first `words` columns are set left, the others right."""
    rows = [heading, *body]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            set_cell_size(cell, width) if index < words else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def page(blocks: Iterable[Sequence[str]], *, colour: bool) -> str:
    """Blocks of lines with a blank line between. The first line of each is its heading."""
    if colour:
        blocks = [[f"\x1b[1m{heading}\x1b[0m", *lines] for heading, *lines in blocks]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
