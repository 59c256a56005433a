"""Whether code works on market prices, and on which time scale.

Columns and libraries tell, since a variable can be called anything.
"""

import re
from typing import Literal

from bot.analysis.code.patterns.vocabulary import count_terms, fold, words_in

Market = Literal["yes", "perhaps", "no"]

_CLOSING_PRICE = "close|收盘|收盤|종가|終値"
_INDICATORS = r"roe|[es]ma\d*|ma\d+|vwap|atr\d*|rsi\d*|macd|ticker|pnl|sharpe|涨跌幅|换手率|最新价"
_FIELDS = "open|high|low|volume|price|gap|symbol|returns?|positions?|signals?|成交量"
_LIBRARIES = (
    "yfinance|talib|pandas_ta|ta|pandas_datareader|pandas_market_calendars|polygon|alpaca|alpaca_trade_api|"
    "ccxt|akshare|tushare|baostock|ib_insync|backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|freqtrade|rqalpha|jqdata|"
    "AlgorithmImports|jesse|lumibot|vnpy|tradingview_ta|FinanceDataReader|pykrx|pyupbit|MetaTrader5|finvizfinance"
)
_TELLING_PAIRS = (
    {"open", "high"},
    {"open", "low"},
    *({"price", other} for other in ("returns", "position", "positions", "signal", "signals")),
)
# One of these may be chance, as `ticker` is in plotting code, but not three.
_TRADE_TALK = (
    "ticker ohlc backtest candle stock stoploss entryprice exitprice buyprice sellprice bidprice polygon.io "
    "sharpe drawdown pnl slippage winrate macd cagr portfolio takeprofit bullish breakout tradingstrategy "
    "cerebro handledata handlebar ordertarget ordershares setuniverse setbenchmark initialcash "
    "setholdings setcash marketcap peratio dividendyield bollinger crossover klines tradingview nasdaq nifty "
    "oversold overbought .pctchange( .cumprod( .cummax( headshoulder doubletop doublebottom engulfing "
    "profitfactor walkforward swinghigh swinglow pivothigh pivotpoint neckline supertrend argrelextrema "
    "entrysignal exitsignal"
)
_MUCH_TALK = 3
# A word that is in both of these lists is enough by itself.
_PRICE_WORDS = "price candle ohlc ohlcv ticker trade equity"
_CHART_WORDS = (
    "candle ohlc ohlcv ticker bar pivot trough swing lookback ma sma ema rsi atr bullish bearish breakout "
    "resistance shoulder"
)
# Shops and games use these too.
_COMMON_WORDS = (
    "price trade equity high low close volume symbol signal strategy peak trend buy sell profit stock"
)

# A bare `.close` is more often a method than a column.
_KEY = re.compile(
    r"""["']([^"'\n]{1,40})["']\]|(?:\.get|\.col)\(["'](\w{1,40})["']"""
    r"""|\.(Close|close(?=[.\[]| *[-+*/<>])|[Hh]igh|[Ll]ow|[Vv]olume)\b(?!\()"""
)
_WORD = re.compile(r"[a-z]+\d*|收[盘盤]|종가|終値|成交量|涨跌幅|换手率|最新价")
# The day on which a ticket was closed is no closing price.
_MOMENT = re.compile(r"(?:open|close)_?(?:date|at\b)")
_SURE_COLUMN = re.compile(f"{_CLOSING_PRICE}|{_INDICATORS}")
_LIKELY_COLUMN = re.compile(_FIELDS)
_INDICATOR_NAME = re.compile(r"(?<![a-z])(?:[es]ma|rsi|atr|macd|vwap)(?![a-z])")
_IMPORT = re.compile(rf"(?:import|from) (?:{_LIBRARIES})\b(?![\w ]*=)")
_RUNS_BACKTEST = re.compile(r"backtest(?<![a-z]backtest)\w*\(|Backtest\w*\(")
# Forecasting libraries run backtests too.
_WHAT_IS_TRADED = "trade trading symbol capital equity profit signal coin"
_TELLING_NAMES = "scan screen backtest swing breakout"
_TABLES = "pandas numpy .iloc[ .loc[ df[ .rolling( .iterrows( .itertuples( .at[ .iat[ .groupby( ].shift("

_INTRADAY = re.compile(
    r"""["'/](?:\d+ ?(?:m|min|minute|h|hour)|\d+t|minute|hour)["'/]|between_time\(|0?9:30|time\(9, ?30\)"""
    r"|intraday|pre_?market|timeframe\.(?:minute|hour)"
)
_DAILY = re.compile(r"""["'/](?:1 ?d|1 ?day|day|d)["'/]|daily|timeframe\.day""")


def market_of(code: str, path: str) -> Market:
    if _reads_market_data(code, path):
        return "yes"
    return "perhaps" if _talks_of_prices(code) else "no"


def _reads_market_data(code: str, path: str) -> bool:
    has_tables = count_terms(_TABLES, code) > 0
    # A library that draws candlesticks compares prices too, but holds no table of them.
    if "graph_objs" in code and not has_tables:
        return False
    keys = {"".join(spellings) for spellings in _KEY.findall(code)}
    words = set(_WORD.findall(_MOMENT.sub("", " ".join(keys).lower())))
    sure = sum(1 for word in words if _SURE_COLUMN.fullmatch(word))
    likely = sum(1 for word in words if _LIKELY_COLUMN.fullmatch(word))
    # Data vendors shorten the columns of a bar to their initials.
    if "c" in keys and len(keys & {"o", "h", "l", "v"}) >= 2 and not keys & {"a", "b"}:
        sure, likely = sure + 1, likely + 1
    folded = fold(code)
    talk = count_terms(_TRADE_TALK, folded) - ("matplotlib.ticker" in code)
    # Tables have pivots too, but not beside candles.
    talk += "pivot" in folded and "candle" in folded
    if talk >= _MUCH_TALK or (_IMPORT.search(code) and (sure or likely or talk)):
        return True
    if "(QCAlgorithm)" in code or {"high", "low", "close"} <= words:
        return True
    if _RUNS_BACKTEST.search(code) and (talk > 1 or count_terms(_WHAT_IS_TRADED, folded)):
        return True
    if has_tables:
        if sure or any(pair <= words for pair in _TELLING_PAIRS):
            return True
        if likely >= 2 and count_terms(_TELLING_NAMES, path.rpartition("/")[2].lower()):
            return True
        if count_terms("backtest backtrad", path.lower()) and count_terms(_WHAT_IS_TRADED, folded):
            return True
        # A warehouse has stock too, but no symbols.
        talk -= "stock" in folded and "symbol" not in words
        return talk > 0 and likely + ("volume" in words) >= 2
    return sure >= 2 or (sure > 0 and likely + talk + len(set(_INDICATOR_NAME.findall(code))) >= 2)


def _talks_of_prices(code: str) -> bool:
    """Prices in plain lists or variables. That is too little to be sure, so the model has the last word."""
    words = {word.removesuffix("s") for word in words_in(" ".join(set(code.split())))}
    prices, charts, common = (
        words.intersection(terms.split()) for terms in (_PRICE_WORDS, _CHART_WORDS, _COMMON_WORDS)
    )
    has_bars = {"high", "low", "close"} <= words
    return sum(map(bool, (prices, charts, has_bars))) >= 2 and len(charts | common) >= _MUCH_TALK


def is_intraday(code: str) -> bool:
    lowered = code.lower()
    return len(_INTRADAY.findall(lowered)) > len(_DAILY.findall(lowered))
