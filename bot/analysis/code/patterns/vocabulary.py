"""The words of trading code, by topic. They are matched in lower case and without underscores."""

import re
from functools import cache, lru_cache

# Scripts without spaces are cut into pairs of characters.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\da-zA-Z_]{2}")
STEM_LETTERS = 6
_split = cache(str.split)

# In Spanish, Portuguese, German, French, Italian and Turkish. Shops and accounts close too.
FOREIGN_CLOSE = "cierre fechamento schluss schlusskurs cloture chiusura kapanis"
LEVELS = (
    "pivot peak swing trough extrem zone support resist zigzag level neckline shoulder trendline fractal touch "
    "cluster minima maxima"
)
IN_CODE = {
    "level": LEVELS,
    "backtest": "backtest simula walkforward 回测 回測 백테스트",
    "account": "cash capital equity balance portfolio shares holding invest budget saldo 资金 持仓",
    "costs": "commission comision slip feerate fees cost leverage 手续费",
    "performance": "sharpe drawdown maxdd mdd cagr sortino calmar winrate hitrate profitfactor expectancy "
    "totalret avgret annret annualret wins 胜率 勝率 回撤 收益率",
    "trades": "pnl profit trades tradelog exitprice exitreason exitdate "
    "operacion ganancia sellprice buyprice entrydate",
    "exits": "stoploss takeprofit trailing hitsl hittp slprice tpprice stopprice entryprice mfe rmultiple",
    "research": "oos insample holdout bootstrap permutation baseline variant robust",
    "position": "position posicion intrade",
    "orders": ".buy( .sell( buyorder sellorder ordertarget golong goshort",
    "forward": "forwardret fwd futureret horizon holddays holdingdays holdperiod maxhold shift(-",
    "scan": "scan screen 选股 選股 筛选 扫描",
    "picks": "candidate passed passes criteria condition qualif matches hits setup reasons watchlist selected",
    "limits": "threshold minvol minprice minscore pricemin volratio volumeratio avgvol tolerance",
    "latest": "iloc[-1] iloc[-2] .tail( latest prev [-1]",
    "signals": "signal \"buy\" 'buy' score",
    "setups": "breakout crossover bullish bearish oversold overbought pullback squeeze gapup engulf pivot 突破",
    "storage": "sqlite sqlalchemy .execute( .commit( tosql insert cache pickle parquet json.dump",
    "web": "flask fastapi jsonify streamlit .route( blueprint",
    "drawing": "xaxis yaxis fillcolor showlegend linewidth graphobj layout",
    "tests": "assert unittest pytest mock random.",
    "learning": "sklearn keras torch .fit( .predict(",
    "tuning": "optuna gridsearch paramgrid itertools.product optimiz sweep",
    "live": "createorder placeorder submitorder websocket telegram webhook sleep( .now(",
}
IN_DEFINITIONS = {
    "backtest": "backtest simula runstrategy",
    "data": "fetch load download save cache store read write insert",
    "metric": "metric sharpe drawdown stats report summary",
    "scan": "scan screen filter select",
    "search": "detect find check signal evaluate analy score pattern strategy",
    "indicator": "calc compute add indicator",
}
IN_HEADER = {
    "backtest": "backtest back-test 回测 回測 백테스트",
    "scan": "scan screen 选股 選股 筛选 掃描 扫描 策略",
}
IN_FILE_NAME = {
    "backtest": "backtest back_test simul 回测",
    "scan": "scan screen detect pattern filter select signal strateg breakout 选股",
    "support": "util config fetch load data plot chart report metric model route api indicator valid debug "
    "check analy alert notif",
}
# What a simulation keeps track of.
RECORDS = "strategyret stratret cumret cumulativeret buyandhold buyhold " + " ".join(
    IN_CODE[topic] for topic in ("account", "performance", "trades", "position")
)


def count_terms(terms: str, text: str) -> int:
    """How many different terms occur in a text that has been through `fold`."""
    return len([term for term in _split(terms) if term in text])


def words_in(identifiers: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(identifiers)]


def stems_in(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in words_in(text) if len(word) > 1}


# The test for market data and the clues both ask for the whole file.
@lru_cache(maxsize=1)
def fold(text: str) -> str:
    """No term has a space in it, so each run of other characters is kept only once."""
    return " ".join(set(text.lower().replace("_", "").replace("win rate", "winrate").split()))
