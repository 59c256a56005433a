"""Short files in each pattern's usual shapes, and how much a file's name counts."""

from pathlib import Path

import pytest

from benchmarks.patterns.examples import Example, renamed
from bot.analysis.code.languages import PYTHON
from bot.analysis.code.profile import profile

# Each file starts with a line of four hashes, its pattern and a title.
_FILES = Path(__file__).with_name("plain_shapes.txt").read_text(encoding="utf-8").split("#### ")[1:]
SHAPES = dict(file.split("\n", 1) for file in _FILES)
# Highs and lows alone may be the weather's.
NEEDS_ITS_NAME = "model-b cells by iat"


@pytest.mark.parametrize("title", [title for title in SHAPES if title != NEEDS_ITS_NAME])
def test_the_shape_decides_whatever_things_are_called(title):
    pattern, text = title.split()[0], SHAPES[title]
    assert profile(text, PYTHON).pattern_type == pattern
    assert profile(renamed(Example("", title, pattern, text)).text, PYTHON).pattern_type == pattern
    assert profile(text, PYTHON, "jobs/nightly.py").pattern_type == pattern


@pytest.mark.parametrize("title", [title for title in SHAPES if not title.startswith("other")])
def test_being_named_a_scanner_does_not_change_the_shape(title):
    assert profile(SHAPES[title], PYTHON, "scanner.py").pattern_type == title.split()[0]


LOADER = """
import pandas as pd
import requests

def fetch_bars(symbol):
    response = requests.get(URL, params={"symbol": symbol})
    response.raise_for_status()
    bars = pd.DataFrame(response.json())
    bars["Date"] = pd.to_datetime(bars["Date"])
    bars["ema20"] = bars["Close"].ewm(span=20).mean()
    bars["atr"] = (bars["High"] - bars["Low"]).rolling(14).mean()
    return bars.set_index("Date")
"""


@pytest.mark.parametrize("title", [title for title in SHAPES if title.startswith("model")])
def test_a_scanner_that_loads_its_own_prices_keeps_its_pattern(title):
    assert profile(LOADER + SHAPES[title], PYTHON, "jobs/nightly.py").pattern_type == title.split()[0]


COMMAND = """

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="+")
    parser.add_argument("--out", default="out.csv")
    args = parser.parse_args()
    frames = []
    for name in args.names:
        try:
            bars = fetch_bars(name)
        except OSError as error:
            log.warning("skipping %s: %s", name, error)
            continue
        found = pd.DataFrame(work(bars))
        found["name"] = name
        frames.append(found)
    table = pd.concat(frames)
    table.to_csv(args.out)
    print(table.tail(20))

if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize("title", [title for title in SHAPES if not title.startswith("other")])
def test_a_loader_and_a_command_around_it_do_not_hide_the_shape(title):
    assert (
        profile(LOADER + SHAPES[title] + COMMAND, PYTHON, "jobs/nightly.py").pattern_type == title.split()[0]
    )


def test_a_loader_alone_has_no_pattern():
    assert profile(LOADER, PYTHON, "scanner/prices.py").pattern_type == "other"


def test_a_name_shows_that_highs_and_lows_are_prices():
    assert profile(SHAPES[NEEDS_ITS_NAME], PYTHON, "weather.py").pattern_type == "other"
    assert profile(SHAPES[NEEDS_ITS_NAME], PYTHON, "inside_day_scan.py").pattern_type == "model-b"


@pytest.mark.parametrize("path", ["scanner.py", "backtest.py"])
@pytest.mark.parametrize(
    "title", ["other a scanner of ports", "other sensor readings", "other support tickets"]
)
def test_a_name_alone_gives_no_pattern(title, path):
    assert profile(SHAPES[title], PYTHON, path).pattern_type == "other"


def test_a_note_says_when_a_loop_was_set_aside():
    found = profile(SHAPES["model-a latest values, with a loop that only finds a level"], PYTHON)
    assert found.special_notes == ("Filters on whole columns; a loop over rows only helps",)
