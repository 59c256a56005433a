"""Whether code works on market prices, and on which time scale.

Columns and libraries tell, since a variable can be called anything.
"""

import re

_CLOSING_PRICE = "close|收盘|收盤|종가|終値"
_INDICATORS = r"[es]ma\d*|ma\d+|vwap|atr\d*|rsi\d*|macd|ticker|pnl|sharpe"
_FIELDS = "open|high|low|volume|price|gap|symbol|returns?|positions?|signals?|成交量"
_LIBRARIES = (
    "yfinance|talib|pandas_ta|ta|pandas_datareader|pandas_market_calendars|polygon|alpaca|alpaca_trade_api|"
    "ccxt|akshare|tushare|baostock|ib_insync|backtrader|backtesting|vectorbt|zipline|bt"
)
_BESIDE_PRICE = {"volume", "returns", "position", "positions", "signal", "signals"}
_TRADE_TALK = (
    "ticker",
    "ohlc",
    "backtest",
    "candle",
    "stock",
    "stop_loss",
    "entry_price",
    "bid_price",
    "polygon.io",
)

# A bare `.close` is more often a method than a column.
_KEY = re.compile(
    r"""["']([^"'\n]{1,40})["']\]|\.(Close|close(?=[.\[]| *[-+*/<>])|[Hh]igh|[Ll]ow|[Vv]olume)\b(?!\()"""
)
_WORD = re.compile(r"[a-z]+\d*|收[盘盤]|종가|終値|成交量")
_SURE_COLUMN = re.compile(f"{_CLOSING_PRICE}|{_INDICATORS}")
_LIKELY_COLUMN = re.compile(_FIELDS)
_IMPORT = re.compile(rf"(?:import|from) (?:{_LIBRARIES})\b(?![\w ]*=)")
_TABLES = (
    "pandas",
    "numpy",
    ".iloc[",
    ".loc[",
    "df[",
    ".rolling(",
    ".iterrows(",
    ".itertuples(",
    ".at[",
    ".groupby(",
    "].shift(",
)

_INTRADAY = re.compile(
    r"""["'/](?:\d+ ?(?:m|min|minute|h|hour)|\d+t|minute|hour)["'/]|between_time\(|0?9:30|time\(9, ?30\)"""
    r"|intraday|pre_?market|timeframe\.(?:minute|hour)"
)
_DAILY = re.compile(r"""["'/](?:1 ?d|1 ?day|day|d)["'/]|daily|timeframe\.day""")


def is_market_code(code: str) -> bool:
    keys = {key or attribute for key, attribute in _KEY.findall(code)}
    words = set(_WORD.findall(" ".join(keys).lower()))
    sure = sum(1 for word in words if _SURE_COLUMN.fullmatch(word))
    likely = sum(1 for word in words if _LIKELY_COLUMN.fullmatch(word))
    # Data vendors shorten the columns of a bar to their initials.
    if "c" in keys and len(keys & {"o", "h", "l", "v"}) >= 2 and not keys & {"a", "b"}:
        sure, likely = sure + 1, likely + 1
    lowered = code.lower()
    talk = any(word in lowered for word in _TRADE_TALK)
    if _IMPORT.search(code) and (sure or likely or talk):
        return True
    if any(word in code for word in _TABLES):
        return sure > 0 or (talk and likely >= 2) or ("price" in words and bool(words & _BESIDE_PRICE))
    return sure >= 2 or (sure > 0 and likely + talk >= 2)


def is_intraday(code: str) -> bool:
    lowered = code.lower()
    return len(_INTRADAY.findall(lowered)) > len(_DAILY.findall(lowered))
