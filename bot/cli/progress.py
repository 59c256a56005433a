"""Progress on standard error, when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.render.escape import terminal_text


@contextmanager
def progress_display() -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives a function of a task's name, how much is done, and the whole if that is known."""
    if not sys.stderr.isatty():
        yield lambda task, done, total: None
        return
    from rich.console import Console  # slow to import
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True) as display:

        def update(task: str, done: int, total: int | None) -> None:
            if task not in tasks:
                tasks[task] = display.add_task(terminal_text(task), total=None)
            display.update(tasks[task], completed=done, total=total)

        yield update
