"""Charts over time as inline SVG. The page's style sheet colours them, and they hold no script."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pygal
from markupsafe import Markup
from pygal.style import Style

from bot.model.overview import Step
from bot.render.period_words import LABELS, compact, day_words, percent

Values = Sequence[float | None]

_SVG = "{http://www.w3.org/2000/svg}"
_FONT_SIZE = 12
_MOST_TICKS = 5


class _Size(NamedTuple):
    name: str
    width: int
    height: int
    most_labels: int


# Text shrinks with an SVG, so a phone gets a drawing of its own.
_SIZES = (_Size("wide", 700, 280, 12), _Size("narrow", 330, 220, 5))


class Timeline:
    def __init__(self, step: Step, starts: Sequence[date]) -> None:
        self._step = step
        self._starts = starts

    def stacked(
        self, title: str, series: Mapping[str, Values], describe: Callable[[Any], str], unit: str = ""
    ) -> Markup:
        """Each series takes the colour of its name."""
        top = max(sum(filter(None, column)) for column in zip(*series.values(), strict=True))
        whole_numbers = all(isinstance(value, int) for values in series.values() for value in values)
        ticks = _ticks(top, whole_numbers)
        return self._draw(pygal.StackedBar, title, series, describe, ticks, lambda tick: compact(tick) + unit)

    def stacked_shares(self, title: str, series: Mapping[str, Sequence[int]]) -> Markup:
        totals = [sum(column) for column in zip(*series.values(), strict=True)]
        shares = {
            name: [
                100 * value / total if total else None for value, total in zip(values, totals, strict=True)
            ]
            for name, values in series.items()
        }
        return self._draw(pygal.StackedBar, title, shares, percent, (0, 25, 50, 75, 100), percent)

    def share(self, title: str, name: str, percentages: Values) -> Markup:
        ticks = _ticks(max(10, *(value or 0 for value in percentages)), whole_numbers=True)
        return self._draw(pygal.Line, title, {name: percentages}, "{}%".format, ticks, percent)

    def _draw(
        self,
        kind: Any,
        title: str,
        series: Mapping[str, Values],
        describe: Callable[[Any], str],
        ticks: Sequence[float],
        tick_text: Callable[[float], str],
    ) -> Markup:
        drawings = []
        for size in _SIZES:
            chart = kind(
                width=size.width,
                height=size.height,
                margin=4,
                margin_right=18,
                style=Style(label_font_size=_FONT_SIZE, major_label_font_size=_FONT_SIZE),
                css=[],
                js=[],
                show_legend=False,
                truncate_label=-1,
                allow_interruptions=True,
                dots_size=3.5,
                no_data_text="",
                range=(0, ticks[-1]),
                x_labels=self._axis_labels(size.most_labels),
                y_labels=[{"value": tick, "label": tick_text(tick)} for tick in ticks],
            )
            for name, values in series.items():
                points = zip(self._starts, values, strict=True)
                chart.add(name, [self._point(name, start, value, describe) for start, value in points])
            drawings.append(_plain_svg(chart.render(), title, size.name, list(series)))
        return Markup("".join(drawings))

    def _point(self, name: str, start: date, value: float | None, describe: Callable[[Any], str]) -> Any:
        if value is None:
            return None
        what = f"{LABELS[name]}, " if name in LABELS else ""
        return {"value": value, "label": f"{what}{self._stretch_name(start)}: {describe(value)}"}

    def _stretch_name(self, start: date) -> str:
        return {
            "day": day_words(start),
            "week": f"week of {day_words(start)}",
            "month": f"{start:%B %Y}",
            "quarter": f"Q{(start.month + 2) // 3} {start.year}",
            "year": str(start.year),
        }[self._step]

    def _axis_labels(self, most: int) -> list[str]:
        one_year = self._starts[0].year == self._starts[-1].year
        if self._step in ("day", "week"):
            labels = [f"{start.day} {start:%b}" for start in self._starts]
        elif self._step == "month":
            labels = [f"{start:%b}" if one_year else f"{start:%b ’%y}" for start in self._starts]
        elif self._step == "quarter":
            labels = [f"{self._stretch_name(start)[:2]} ’{start:%y}" for start in self._starts]
        else:
            labels = [self._stretch_name(start) for start in self._starts]
        every = math.ceil(len(labels) / most)
        return [label if index % every == 0 else "" for index, label in enumerate(labels)]


def _ticks(top: float, whole_numbers: bool) -> list[float]:
    """Round values from zero up to `top` or just past it."""
    least = max(top / _MOST_TICKS, 1 if whole_numbers else 0.01)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [round(step * index, 2) for index in range(max(1, math.ceil(top / step)) + 1)]


def _plain_svg(drawing: bytes, title: str, size: str, series: Sequence[str]) -> str:
    """Drop what pygal keeps for its script, and let the browser's own tooltips show the values."""
    root = ElementTree.fromstring(drawing)
    for parent in list(root.iter()):
        parent.tag = parent.tag.removeprefix(_SVG)
        classes = parent.get("class", "").split()
        if "series" in classes:
            parent.set("class", f"series is-{series[int(classes[1].removeprefix('serie-'))]}")
        for child in list(parent):
            tag, kind = child.tag.removeprefix(_SVG), child.get("class", "")
            if (tag, kind) == ("desc", "label"):
                child.tag = "title"
                child.attrib.clear()
            elif tag in ("defs", "desc", "title") or kind in ("background", "plot tooltip-overlay"):
                parent.remove(child)
    root.attrib = {
        "viewBox": root.attrib["viewBox"],
        "class": f"chart {size}",
        "role": "img",
        "aria-label": title,
    }
    return ElementTree.tostring(root, encoding="unicode")
