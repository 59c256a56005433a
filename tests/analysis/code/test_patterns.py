import re

import pytest

MASKS = """
    import pandas as pd

    def breakouts(frame):
        frame["ema9"] = frame["close"].ewm(span=9).mean()
        frame["base"] = frame["close"].rolling(120).max().shift(1)
        return frame[(frame["close"] > frame["base"]) & (frame["volume"] > 1e6)]
"""
LATEST_ROW = """
    def qualifies(frame):
        today = frame.iloc[-1]
        average = frame["Close"].rolling(50).mean().iloc[-1]
        return today["Close"] > average and today["Volume"] > 500_000
"""
NEIGHBOURS = """
    def gaps(frame):
        hits = []
        for cursor in range(1, len(frame)):
            today = frame.iloc[cursor]
            before = frame.iloc[cursor - 1]
            if today["open"] > before["close"] * 1.05:
                hits.append({"gap": today["open"] / before["close"]})
        return hits
"""
NEIGHBOURS_WITH_LONG_FILTER = """
    def ceiling(frame, today):
        return frame[frame.index > today - timedelta(days=1000)]["high"].max()

    def gaps(frame):
        for cursor in range(1, len(frame)):
            today, before = frame.iloc[cursor], frame.iloc[cursor - 1]
            if before["close"] < today["open"] < ceiling(frame, frame.index[cursor]):
                yield cursor
"""
ROWS = """
    def hammers(frame):
        for name in symbols:
            for today in frame[name].itertuples():
                if today.close - today.low > 2 * (today.high - today.close):
                    yield today
"""
WHILE_LOOP = """
    cursor = 1
    while cursor < len(frame):
        if frame["close"].iloc[cursor] > frame["high"].iloc[cursor - 1]:
            print(cursor)
        cursor += 1
"""
SEARCH_IN_HELPER = """
    def peaks(frame):
        for cursor in range(1, len(frame) - 1):
            if frame["high"].iloc[cursor] > frame["high"].iloc[cursor + 1]:
                yield cursor

    def last_peak(frame, today):
        return max(peaks(frame.loc[:today]))

    def retests(frame):
        for today in frame.index[60:]:
            before = last_peak(frame, today)
            if frame.at[today, "close"] > frame["high"].iloc[before]:
                yield today
"""
LONG_WINDOW = """
    for today in frame.index:
        before = frame[(frame.index < today) & (frame.index > today - timedelta(days=900))]
        if frame.at[today, "close"] > before["high"].max():
            hits.append(today)
"""
HELD_POSITION = """
    held, hits = False, []
    for cursor in range(len(frame)):
        today = frame["close"].iloc[cursor]
        if not held and today > frame["sma20"].iloc[cursor]:
            held = True
            before = today
        elif held and today < frame["sma20"].iloc[cursor]:
            held = False
            hits.append(today / before - 1)
"""
VECTOR_BACKTEST = """
    frame["side"] = (frame["close"] > frame["sma50"]).astype(int)
    frame["earned"] = frame["side"].shift(1) * frame["close"].pct_change()
"""
FRAMEWORK = """
    import backtrader as bt

    class Cross(bt.Strategy):
        def next(self):
            if self.data.close[0] > self.average[0]:
                self.buy()
"""
LEDGER = """
    cash, shares, equity = 10_000, 0, []
    for _, today in frame.iterrows():
        if today["signal"] == 1:
            shares, cash = cash / today["close"], 0
        equity.append(cash + shares * today["close"])
"""
RUNNING_ACCOUNT = """
    import pandas
    frame["holding"] = frame["orders"].cumsum() * frame["close"]
    frame["cash"] = 10_000 - (frame["orders"] * frame["close"]).cumsum()
"""
TEST_IN_HELPER = """
    import pandas

    def dips(frame, cursor):
        return frame["low"][cursor] < frame["close"][cursor - 1]

    for cursor in range(1, frame.shape[0]):
        if dips(frame, cursor):
            hits.append(cursor)
"""
TABLE_OF_SYMBOLS = """
    for _, today in listing.iterrows():
        frame = download(today["symbol"])
        if frame["close"].iloc[-1] > frame["close"].rolling(20).max().iloc[-2]:
            hits.append(today["symbol"])
"""
WINDOW_IN_HELPER = """
    def ceiling(frame, before):
        return frame.loc[before - timedelta(days=1000) : before]["High"].max()

    for today in hits:
        if frame.loc[today, "Open"] >= ceiling(frame, today):
            print(today)
"""
PAYS_AND_IS_PAID = """
    for cursor in range(len(frame)):
        today = frame["close"].iloc[cursor]
        if today > frame["sma20"].iloc[cursor]:
            held -= lot * today
        else:
            held += lot * today
"""
ALL_IN_OR_OUT = """
    for _, today in frame.iterrows():
        if today["rsi"] < 30:
            held = before / today["close"]
        elif today["rsi"] > 70:
            before = held * today["close"]
"""
FIXED_HOLD = """
    def backtest(frame):
        trades = []
        for cursor in range(len(frame) - 5):
            if frame["signal"].iloc[cursor]:
                trades.append(frame["close"].iloc[cursor + 5] / frame["open"].iloc[cursor + 1] - 1)
        return trades
"""
HOSTED_PLATFORM = """
    def handle_data(context, frame):
        if frame[stock]["close"] > context.average:
            order_target(stock, 100)
"""
EXAMPLES = [
    ("model-a", TABLE_OF_SYMBOLS),
    ("model-a", "import pandas\nhits = frame[frame.close.gt(frame.close.rolling(50).mean())]"),
    ("model-c", WINDOW_IN_HELPER),
    ("backtest", PAYS_AND_IS_PAID),
    ("backtest", ALL_IN_OR_OUT),
    ("backtest", FIXED_HOLD),
    ("backtest", HOSTED_PLATFORM),
    ("model-a", MASKS),
    ("model-a", LATEST_ROW),
    ("model-a", "hits = frame[frame['ema9'] > frame['ema20']]\nimport pandas"),
    ("model-a", "hits = frame.query('close > 5')\nframe['close'].rolling(3)"),
    ("model-a", "for name, today in frame.groupby('ticker'):\n    print(today['close'].mean())"),
    ("model-b", NEIGHBOURS),
    ("model-b", NEIGHBOURS_WITH_LONG_FILTER),
    ("model-b", ROWS),
    ("model-b", WHILE_LOOP),
    ("model-b", TEST_IN_HELPER),
    ("model-c", SEARCH_IN_HELPER),
    ("model-c", LONG_WINDOW),
    ("model-c", "for today in dates:\n    before = find_level(frame, today, settings)"),
    ("backtest", HELD_POSITION),
    ("backtest", VECTOR_BACKTEST),
    ("backtest", FRAMEWORK),
    ("backtest", LEDGER),
    ("backtest", "df['earned'] = df['position'] * df['close'].pct_change()"),
    ("backtest", RUNNING_ACCOUNT),
]
ORDINARY = {
    "nested loops": """
        import numpy as np
        for i in range(len(grid)):
            for j in range(1, len(grid[i])):
                if grid[i][j] > grid[i][j - 1]:
                    total += grid[i][j] - grid[i][j - 1]
    """,
    "pandas on other data": """
        import pandas as pd
        adults = df[(df["age"] >= 18) & (df["score"] > df["mean"])]
        for _, row in adults.iterrows():
            if row["score"] > 3:
                print(df.groupby("city")["score"].mean())
    """,
    "a shop's prices": "import pandas\ncheap = df[df['price'] < 10]",
    "weather": "import pandas\nmild = df[(df['high'] < 25) & (df['low'] > 10)]",
    "closing things": "for i in range(len(files)):\n    if sizes[i] > 3:\n        actions['close'](files[i])",
    "a download": "import yfinance\nbars = yfinance.download('X')\nbars[bars.index > start]['Close'].to_csv(path)",
    "an indicator": "df['sma'] = df['Close'].rolling(20).mean()\ndf['green'] = df['Open'] < df['Close']",
    "a chart": """
        for i in range(len(df)):
            ax.bar(i, 1, color="green" if df["close"].iloc[i] > df["open"].iloc[i] else "red")
    """,
    "a scanner in a docstring": f"'''{NEIGHBOURS}'''\nimport pandas",
    "a test": "def test_gaps(df):\n    assert df[df['close'] > df['high']].empty",
    "a method called close": "import pandas\non_exit(file.close)\nlarge = df[df['size'] > 3]",
    "loading rows by date": "for _, row in df.iterrows():\n    if row['date'] > last:\n        save(row['close'])",
    "counting": "print((df['close'] > 10).sum(), (df['volume'] > 1e6).sum())",
    "a simulation of something else": """
        import numpy as np
        def simulate(portfolio, balance):
            for i in range(len(steps)):
                balance += steps[i] * cost
    """,
    "a loader that checks its prices": """
        # Downloads daily bars into the cache.
        import sqlite3
        def store(symbol, connection):
            response = requests.get(URL, params={"symbol": symbol})
            df = pd.DataFrame(response.json())
            df["date"] = pd.to_datetime(df["date"])
            if df["close"].max() > 1e9:
                raise ValueError(symbol)
            df.to_sql("bars", connection)
            connection.commit()
    """,
    "directional movement": """
        df["up"] = df["high"].diff() / df["close"]
        df["plus"] = np.where((df["up"] > df["down"]) & (df["up"] > 0), df["up"], 0)
    """,
    "log levels": "for date in dates:\n    print(date, level)",
}


@pytest.mark.parametrize(("pattern", "text"), EXAMPLES)
def test_the_pattern_does_not_depend_on_variable_names(profile_of, pattern, text):
    renamed = re.sub(r"\b(frame|today|before|cursor|hits|held)\b", lambda name: name[1][::-1] + "9", text)
    for variant in (text, renamed):
        found = profile_of(variant)
        assert (found.pattern_type, found.recommended_skill) == (pattern, f"transform-{pattern}")
        assert found.evidence and found.special_notes


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_python_gets_no_mention(profile_of, name):
    found = profile_of(ORDINARY[name])
    assert (found.pattern_type, found.source_type, found.recommended_skill) == ("other", "custom", None)
    assert found.special_notes == found.evidence == ()


def test_evidence_is_the_loop_its_rows_and_its_test(profile_of):
    assert profile_of(NEIGHBOURS).evidence == (3, 4, 5, 6)


def test_comparing_whole_rows_counts_whatever_the_columns_are(profile_of):
    found = profile_of(NEIGHBOURS.replace("open", "x").replace("close", "y"))
    assert (found.pattern_type, found.source_type) == ("model-b", "custom")


def test_source_types(profile_of):
    assert profile_of(MASKS).source_type == "daily-scanner"
    assert profile_of(MASKS + "    bars = load(interval='5m')").source_type == "intraday"
    assert profile_of(HELD_POSITION).source_type == "backtest"


def test_a_rolling_window_is_a_lookback_only_on_daily_bars(profile_of):
    assert profile_of(MASKS).lookback_days == 120
    assert profile_of(MASKS + "    bars = load(interval='5m')").lookback_days == 0


def test_notes_name_shifted_columns_and_a_long_lookback(profile_of):
    assert "D-1" in profile_of(MASKS).special_notes[-1]
    assert profile_of(LONG_WINDOW).special_notes[-1] == "Looks back 900 days"


def test_a_file_that_does_not_parse_falls_back_on_generic_patterns(profile_of):
    found = profile_of(
        NEIGHBOURS.replace("for cursor in range(1, len(frame)):", "for cursor range(1, len(frame")
    )
    assert found.pattern_type == "model-b"
    assert re.fullmatch(
        r"Does not parse near line \d, so it is judged by generic patterns", found.special_notes[-1]
    )


def test_neighbouring_rows_in_a_broken_file_count_without_market_data(profile_of):
    found = profile_of(
        "def scan(df:\n    for i in range(2, len(df)):\n        a, b = df.iloc[i], df.iloc[i-1]\n"
    )
    assert found.pattern_type == "model-b"


def test_an_unclassified_broken_file_says_why(profile_of):
    found = profile_of("x = 1\ndef broken(:\n    pass\n")
    assert found.pattern_type == "other"
    assert found.special_notes == ("Does not parse near line 2, and no generic pattern fits it",)


def test_a_scanner_that_is_only_described_is_to_be_written_from_scratch(profile_of):
    found = profile_of(
        '"""Scan all tickers for a gap above the previous close, on twice the volume."""\n# TODO'
    )
    assert (found.pattern_type, found.recommended_skill) == ("other", "transform-scan-from-scratch")
    assert profile_of('"""Scanners for source files."""').recommended_skill is None
