"""Whether code works on market prices, and on which time scale.

Columns and libraries tell, since a variable can be called anything.
"""

import re
from typing import Literal

from bot.analysis.code.patterns.vocabulary import FOREIGN_CLOSE, count_terms, fold, words_in
from bot.analysis.code.source import Source

Market = Literal["yes", "perhaps", "no"]

_CLOSING_PRICE = "close|收盘|收盤|종가|終値"
_TRADERS_INDICATORS = r"roe|vwap|atr\d*|rsi\d*|macd|ticker|pnl|sharpe|涨跌幅|换手率|最新价"
_INDICATORS = rf"{_TRADERS_INDICATORS}|[es]ma\d*|ma\d+"
_FIELDS = "open|high|low|volume|price|gap|symbol|returns?|positions?|signals?|成交量"
_LIBRARIES = (
    "yfinance|talib|pandas_ta|ta|pandas_datareader|pandas_market_calendars|polygon|alpaca|alpaca_trade_api|"
    "ccxt|akshare|tushare|baostock|ib_insync|backtrader|backtesting|vectorbt|zipline|bt|pyalgotrade|freqtrade|rqalpha|jqdata|"
    "AlgorithmImports|jesse|lumibot|vnpy|tradingview_ta|FinanceDataReader|pykrx|pyupbit|MetaTrader5|finvizfinance"
)
_BAR_COLUMNS = ({"open", "high"}, {"open", "low"}, {"high", "low", "volume"})
_TELLING_COLUMNS = (
    *_BAR_COLUMNS,
    *({"price", other} for other in ("returns", "position", "positions", "signal", "signals")),
)
# One of these may be chance, but not three.
_TRADE_TALK = (
    "ticker ohlc backtest candle stoploss entryprice exitprice bidprice polygon.io closes[ "
    "sharpe drawdown pnl slippage winrate macd cagr takeprofit bullish tradingstrategy "
    "cerebro handledata handlebar ordertarget ordershares setuniverse setbenchmark "
    "setholdings setcash marketcap peratio dividendyield bollinger klines tradingview nasdaq nifty "
    "oversold overbought headshoulder doubletop doublebottom engulfing "
    "profitfactor walkforward swinghigh swinglow pivothigh pivotpoint neckline supertrend "
    "entrysignal exitsignal"
)
# Warehouses and any time series have these too.
_SHARED_TALK = (
    "stock buyprice sellprice initialcash portfolio breakout crossover argrelextrema "
    ".pctchange( .cumprod( .cummax("
)
_MUCH_TALK = 3
# A longer file has a few words of anything.
_MAX_DOUBTFUL_CHARACTERS = 100_000
_TRADERS_WORDS = (
    "trading backtest screener watchlist ticker equity portfolio pnl sharpe drawdown volatility "
    "candle candlestick kline ohlc ohlcv timeframe lookback doji engulfing vcp bull bullish bearish "
    "breakout pullback swing trough resistance liquidity overbought oversold sma rsi atr adx macd vwap rvol "
    "bollinger roe earning dividend turnover 策略 交易 信号 买入 卖出 趋势 股票 选股 金叉 均线 涨停 成交"
)
# Shops, games and numerical libraries use these too.
_COMMON_WORDS = (
    "price stock trade market sector buy sell profit high low close volume symbol signal strategy scanner "
    "bar body shadow shoulder gap peak pivot trend reversal momentum indicator ma ema pct"
)

# A bare `.close` is more often a method than a column.
_KEY = re.compile(
    r"""["']([^"'\n]{1,40})["']\]|(?:\.get|\.col)\(["'](\w{1,40})["']|\.query\(f?["']([^"'\n]{1,200})"""
    r"""|\.(Close|close(?=[.\[]| *[-+*/<>])|[Hh]igh|[Ll]ow|[Vv]olume)\b(?!\()"""
)
_INITIAL = re.compile(r"\.([ohlcv])(?=[.\[)]| *[-+*/<>])")
_FOREIGN_CLOSE = re.compile(rf"""[."'](?i:{FOREIGN_CLOSE.replace(" ", "|")})\b""")
_AXIS_TICKER = re.compile(r"matplotlib(?:\.| import [\w, ]{0,60})ticker")
_WORD = re.compile(r"[a-z]+\d*|收[盘盤]|종가|終値|成交量|涨跌幅|换手率|最新价")
# The day on which a ticket was closed is no closing price.
_MOMENT = re.compile(r"(?:open|close)_?(?:date|at\b)")
_SURE_COLUMN = re.compile(f"{_CLOSING_PRICE}|{_INDICATORS}")
# Anything that is measured has averages, highs and lows.
_TRADERS_COLUMN = re.compile(rf"{_CLOSING_PRICE}|{_TRADERS_INDICATORS}|symbol|returns")
_AVERAGE = re.compile(r"[es]ma\d+")
_LIKELY_COLUMN = re.compile(_FIELDS)
_INDICATOR_NAME = re.compile(r"(?<![a-z])(?:[es]ma|rsi|atr|macd|vwap)(?![a-z])")
_IMPORT = re.compile(rf"(?:import|from) (?:{_LIBRARIES})\b(?![\w ]*=)")
_PICKS_LEVEL = re.compile(r"pick_\w{0,30}(?:level|pivot)\w{0,30}\(")
_RUNS_BACKTEST = re.compile(r"backtest(?<![a-z]backtest)\w*\(|Backtest\w*\(")
# Forecasting libraries run backtests too.
_WHAT_IS_TRADED = "trade trading symbol capital equity profit signal coin"
_TELLING_NAMES = "scan screen backtest swing breakout"
_TABLES = (
    "pandas numpy .iloc[ .loc[ df[ .rolling( .iterrows( .itertuples( .at[ .iat[ .groupby( ].shift( pl.col("
)
_FOREIGN_TALK = "volum hoch tief haut accion acao acoes aktie kurs cours cotac cotiz bolsa borsa hisse"
_OVER_TIME = ".rolling( .shift( .pct_change( .ewm("

_INTRADAY = re.compile(
    r"""["'/](?:\d+ ?(?:m|min|minute|h|hour)|\d+t|minute|hour)["'/]|between_time\(|0?9:30|time\(9, ?30\)"""
    r"|intraday|pre_?market|timeframe\.(?:minute|hour)"
)
_DAILY = re.compile(r"""["'/](?:1 ?d|1 ?day|day|d)["'/]|daily|timeframe\.day""")


def market_of(source: Source) -> Market:
    if _reads_market_data(source.code, source.path):
        return "yes"
    is_short = len(source.text) <= _MAX_DOUBTFUL_CHARACTERS
    return "perhaps" if is_short and _talks_of_prices(f"{source.path} {source.text}") else "no"


def _reads_market_data(code: str, path: str) -> bool:
    has_tables = count_terms(_TABLES, code) > 0
    # A library that draws candlesticks compares prices too, but holds no table of them.
    if "graph_objs" in code and not has_tables:
        return False
    if "(QCAlgorithm)" in code:
        return True
    keys = {"".join(spellings) for spellings in _KEY.findall(code)}
    words = set(_WORD.findall(_MOMENT.sub("", " ".join(keys).lower())))
    sure = sum(1 for word in words if _SURE_COLUMN.fullmatch(word))
    likely = sum(1 for word in words if _LIKELY_COLUMN.fullmatch(word))
    folded = fold(code)
    talk = count_terms(_TRADE_TALK, folded) - bool(_AXIS_TICKER.search(code))
    # Tables have pivots too, but not beside candles.
    talk += "pivot" in folded and "candle" in folded
    if {"high", "low"} & words and _PICKS_LEVEL.search(code):
        return True
    has_library = bool(_IMPORT.search(code))
    if _spells_bars_otherwise(code, keys):
        sure, likely = sure + 1, likely + 1
    elif not (talk or has_library or _are_traders_columns(keys, words)):
        return False
    talk += count_terms(_SHARED_TALK, folded)
    if talk >= _MUCH_TALK or (has_library and (sure or likely or talk)):
        return True
    if {"high", "low", "close"} <= words:
        return True
    if _RUNS_BACKTEST.search(code) and (talk > 1 or count_terms(_WHAT_IS_TRADED, folded)):
        return True
    if has_tables:
        if sure or any(columns <= words for columns in _TELLING_COLUMNS):
            return True
        if likely >= 2 and count_terms(_TELLING_NAMES, path.rpartition("/")[2].lower()):
            return True
        if count_terms("backtest backtrad", path.lower()) and count_terms(_WHAT_IS_TRADED, folded):
            return True
        # A warehouse has stock too, but no symbols.
        talk -= "stock" in folded and "symbol" not in words
        return talk > 0 and likely + ("volume" in words) >= 2
    return sure >= 2 or (sure > 0 and likely + talk + len(set(_INDICATOR_NAME.findall(code))) >= 2)


def _spells_bars_otherwise(code: str, keys: set[str]) -> bool:
    """Data vendors shorten the columns of a bar to their initials, and people translate them."""
    if "c" in keys and len(keys & set("ohlv")) >= 2 and not keys & {"a", "b"}:
        return True
    if "pandas" not in code:
        return False
    initials = keys.intersection("ohlcv").union(_INITIAL.findall(code))
    # Colours and physics have three such letters too, but no history.
    over_time = count_terms(_OVER_TIME, code) > 0
    if "c" in initials and len(initials) + over_time >= 4:
        return True
    return over_time and bool(_FOREIGN_CLOSE.search(code)) and count_terms(_FOREIGN_TALK, fold(code)) > 0


def _are_traders_columns(keys: set[str], words: set[str]) -> bool:
    """An `ema` or a `volume` among a runner's or a shop's columns is no sign of a market."""
    if any(map(_TRADERS_COLUMN.fullmatch, words)):
        return True
    known = {word for word in words if _SURE_COLUMN.fullmatch(word) or _LIKELY_COLUMN.fullmatch(word)}
    averages = {word for word in known if _AVERAGE.fullmatch(word)}
    if len(averages) >= 2 or (averages and "price" in known) or any(bar <= known for bar in _BAR_COLUMNS):
        return True
    return 2 * sum(not known.isdisjoint(_WORD.findall(key.lower())) for key in keys) > len(keys)


def _talks_of_prices(text: str) -> bool:
    """Prices in plain lists or variables. That is too little to be sure, so the model has the last word."""
    words = {word.removesuffix("s") for word in words_in(" ".join(set(text.split())))}
    telling, common = (words.intersection(terms.split()) for terms in (_TRADERS_WORDS, _COMMON_WORDS))
    has_bars = {"high", "low", "close"} <= words and not words.isdisjoint(("price", "bar", "pivot"))
    return bool(telling or has_bars) and len(telling | common) >= _MUCH_TALK


def is_intraday(code: str) -> bool:
    lowered = code.lower()
    return len(_INTRADAY.findall(lowered)) > len(_DAILY.findall(lowered))
