"""Scanners and backtests that are one part of a larger program, or that use no pandas."""

import re

import pytest

HOSTED_CLASS = """
    class Rotation(QCAlgorithm):
        def OnData(self, table):
            self.SetHoldings(self.best, 1)
"""
HANDED_EACH_BAR = """
    class Dip(Engine):
        def on_bar(self, row):
            if row["close"] < row["sma20"]:
                self.buy(10)
"""
DRIVER = """
    from engine import run_backtest

    for width in (10, 20, 50):
        found = run_backtest("ABC", width)
        print(width, found.sharpe)
"""
SPANISH = """
    def simular_operaciones(table):
        kept, found = None, 1000
        for step in range(len(table)):
            row = table["close"].iloc[step]
            if kept is None and table["rsi"].iloc[step] < 30:
                kept = row
            elif kept and table["rsi"].iloc[step] > 70:
                found *= 1 + (row - kept) / kept
                kept = None
        return found
"""
POLARS = """
    import polars as pl

    def liquid_risers(table):
        return table.filter((pl.col("close") > pl.col("sma50")) & (pl.col("volume") > 1e6))
"""
DICTIONARIES = """
    def passes(row):
        kept, found = row.get("close"), row.get("ema20")
        return kept > found and row.get("rsi") < 70 and row.get("volume") > 1e6
"""
INDICATOR_LOOP = """
    def calculate_obv(table):
        found = [0]
        for step in range(1, len(table)):
            if table["close"].iloc[step] > table["close"].iloc[step - 1]:
                found.append(found[-1] + table["volume"].iloc[step])
        return found

    def scan(table):
        row = table.iloc[-1]
        return row["close"] > row["sma50"] and row["volume"] > 2 * row["avg_volume"]
"""
LISTED_RESULTS = """
    def scan(table):
        found = table[(table["close"] > table["ema20"]) & (table["gap"] > 0.05)]
        for _, row in found.iterrows():
            if row["score"] >= 80:
                print(row["ticker"])
"""
BAR_OBJECTS = """
    def find_hammers(table):
        for row in table:
            if row.close - row.low > 2 * (row.high - row.close) and row.volume > 1e6:
                yield row.ticker, row.candle
"""
PIVOTS_BY_EQUALITY = """
    def find_tops(table):
        for step in range(5, len(table) - 5):
            if table["high"].iloc[step] == table["high"].iloc[step - 5 : step + 6].max():
                yield step, table["close"].iloc[step]
"""
PIVOTS_BY_NEIGHBOURS = """
    def find_pivots(table):
        for step in range(width, len(table) - width):
            for kept in range(step - width, step + width + 1):
                if table["high"].iloc[kept] > table["high"].iloc[step]:
                    break
            else:
                yield table["close"].iloc[step]
"""
RECENT_ROWS_OF_EACH_SYMBOL = """
    def scan(listing):
        for _, row in listing.iterrows():
            table = download(row["Code"])
            for step in range(1, width):
                if table["Close"].iloc[-step] > table["Open"].iloc[-step] * 1.09:
                    yield row["Name"]
"""
PAIRS_OF_PIVOTS = """
    import numpy as np

    def detect_double_bottom(table):
        found = argrelextrema(table["low"].values, np.less, order=5)[0]
        for step, kept in enumerate(found):
            for row in found[step + 1 :]:
                if abs(table["close"][kept] / table["close"][row] - 1) < 0.02:
                    yield kept, row
"""
INSIDE_A_PAGE = """
    import streamlit as st

    table = yfinance.download(st.text_input("Ticker"))["Close"].pct_change()
    kept = st.number_input("Start")
    for step in range(len(table)):
        found = table.iloc[step] if table.iloc[step - 1] > 0 else 0
        kept = kept * (1 + found)
    st.metric("End", kept)
"""
RANKING = """
    # Scans the day's quotes for the strongest stocks.
    import pandas as pd

    def scan(table):
        table["score"] = table["close"] / table["open"] + table["volume"] / table["volume"].mean()
        return table.sort_values("score", ascending=False).head(20)
"""
POLARS_ROWS = """
    import polars

    def find_signals(table):
        for row in table.iter_rows(named=True):
            if row["rsi"] < 30 and row["volume"] > row["sma20_volume"]:
                yield row
"""
MASKS_IN_A_FRAMEWORK = """
    from freqtrade.strategy import IStrategy

    class Dip(IStrategy):
        def populate_entry_trend(self, table, metadata):
            table.loc[(table["rsi"] < 30) & (table["close"] > table["ema200"]), "enter_long"] = 1
            return table
"""
CASES = {
    "backtest": [HOSTED_CLASS, HANDED_EACH_BAR, DRIVER, SPANISH, INSIDE_A_PAGE],
    "model-a": [POLARS, DICTIONARIES, INDICATOR_LOOP, LISTED_RESULTS, RANKING, MASKS_IN_A_FRAMEWORK],
    "model-b": [
        BAR_OBJECTS,
        POLARS_ROWS,
        PIVOTS_BY_EQUALITY,
        PIVOTS_BY_NEIGHBOURS,
        RECENT_ROWS_OF_EACH_SYMBOL,
    ],
    "model-c": [PAIRS_OF_PIVOTS],
    "other": [
        "BACKTEST_DAYS = 180\nINITIAL_CAPITAL = 1000\nMAX_POSITIONS = 3\nSLIPPAGE = 0.01\nMAX_DRAWDOWN = 0.2",
        "class Cursor:\n    def next(self):\n        return self.table.iloc[0]",
        "import polars as pl\nfound = table.filter(pl.col('age') > 18)",
        "for row in table:\n    if row.high > row.low:\n        row.close()",
        "import pandas\nfound = table.get('close')\nif width > 3:\n    found()",
        "import numpy, matplotlib.ticker\nfound = table[(row.high > table['rolling']) & (row.low > 2)]",
        "import numpy\nfound = backtest(forecaster, table)\nprint(found.mean_absolute_error)",
    ],
}


@pytest.mark.parametrize(("pattern", "text"), [(key, text) for key, texts in CASES.items() for text in texts])
def test_the_kind_is_told_whatever_the_variables_are_called(profile_of, pattern, text):
    renamed = re.sub(r"\b(table|row|step|kept|found|width)\b", lambda name: name[1][::-1] + "9", text)
    for variant in (text, renamed):
        found = profile_of(variant)
        assert found.pattern_type == pattern
        assert bool(found.evidence) == (pattern != "other")


PIVOTS_THEN_TESTS = """
    import numpy as np
    from scipy.signal import argrelextrema

    def find_pivots(table):
        peaks = argrelextrema(table["high"].values, np.greater, order=5)[0]
        troughs = argrelextrema(table["low"].values, np.less, order=5)[0]
        return peaks, troughs

    def cluster_levels(prices, tolerance):
        zones = []
        for price in sorted(prices):
            if zones and abs(price - zones[-1][-1]) / price < tolerance:
                zones[-1].append(price)
            else:
                zones.append([price])
        return [np.mean(zone) for zone in zones if len(zone) >= 2]

    def detect_breakout(table):
        peaks, troughs = find_pivots(table)
        resistances = cluster_levels(table["high"].values[peaks], 0.01)
        supports = cluster_levels(table["low"].values[troughs], 0.01)
        close, before = table["close"].iloc[-1], table["close"].iloc[-2]
        found = []
        for level in resistances:
            if before < level < close:
                found.append(("resistance", level))
        for level in supports:
            if before > level > close:
                found.append(("support", level))
        return found
"""


def test_levels_that_are_found_first_and_then_tested_are_model_c(profile_of):
    found = profile_of(PIVOTS_THEN_TESTS)
    assert found.pattern_type == "model-c"
    assert found.evidence and found.special_notes[0].startswith("Finds pivots or levels")


ONE_BAR = """
import pandas as pd

def signal_at(df, i):
    today, before = df.iloc[i], df.iloc[i - 1]
    if today["Close"] > before["High"] and today["Volume"] > 2 * before["Volume"]:
        return "buy"
    if today["Close"] < before["Low"]:
        return "sell"
    return None
"""


def test_a_rule_for_whichever_row_its_caller_names_is_model_b(profile_of):
    found = profile_of(ONE_BAR)
    assert (found.pattern_type, found.evidence) == ("model-b", (3,))
    assert found.special_notes == ("Tests one row, which its caller's loop chooses",)


DOUBLE_TOP = '''
"""Finds double tops: two peaks of about the same height, with a trough between them."""
import numpy as np
from scipy.signal import find_peaks

def detect_double_top(prices, tolerance=0.02, min_bars=10, max_bars=80):
    peaks, _ = find_peaks(prices, distance=5)
    troughs, _ = find_peaks(-prices, distance=5)
    patterns = []
    for i in range(len(peaks) - 1):
        for j in range(i + 1, len(peaks)):
            first, second = peaks[i], peaks[j]
            bars = second - first
            if bars < min_bars or bars > max_bars:
                continue
            if abs(prices[first] - prices[second]) / prices[first] > tolerance:
                continue
            between = [t for t in troughs if first < t < second]
            if not between:
                continue
            trough = min(between, key=lambda t: prices[t])
            support = prices[trough]
            depth = (prices[first] - support) / prices[first]
            if depth < 0.03:
                continue
            later = prices[second:]
            confirmed = bool(np.any(later < support))
            patterns.append({"first": first, "second": second, "support": support, "confirmed": confirmed})
    return patterns
'''


def test_prices_in_a_plain_array_need_no_column_to_count(profile_of):
    found = profile_of(DOUBLE_TOP)
    assert (found.pattern_type, found.source_type) == ("model-c", "daily-scanner")


PLAIN_LISTS = """
import csv

quotes = list(csv.DictReader(open("spy.csv")))
opens = [float(quote["Open"]) for quote in quotes]
closes = [float(quote["Close"]) for quote in quotes]
capital, trades = 1000.0, []
for i in range(1, len(quotes)):
    if opens[i] < 0.99 * closes[i - 1]:
        profit = capital * (closes[i] / opens[i] - 1)
        capital += profit
        trades.append(profit)
print(capital, len(trades))
"""


def test_a_backtest_needs_no_table_library(profile_of):
    assert profile_of(PLAIN_LISTS, "dips.py").pattern_type == "backtest"


def test_a_rule_at_the_end_of_a_very_long_file_is_read(profile_of):
    settings = "".join(f"LIMIT_{number} = {number}\n" for number in range(2500))
    found = profile_of(settings + ONE_BAR)
    assert (found.pattern_type, found.evidence) == ("model-b", (2504,))
