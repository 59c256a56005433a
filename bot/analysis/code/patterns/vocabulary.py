"""The words of trading code, by topic. They are matched in lower case and without underscores."""

IN_CODE = {
    "backtest": "backtest simulat walkforward 回测 回測",
    "account": "cash capital equity balance portfolio shares holding invest 资金 持仓",
    "costs": "commission slip feerate fees cost leverage 手续费",
    "performance": "sharpe drawdown maxdd mdd cagr sortino calmar winrate hitrate profitfactor expectancy "
    "totalret avgret annret annualret wins 胜率 勝率 回撤 收益率",
    "trades": "pnl profit trades tradelog exitprice exitreason exitdate sellprice buyprice entrydate",
    "position": "position intrade",
    "orders": ".buy( .sell( buyorder sellorder ordertarget golong goshort",
    "forward": "forwardret fwd futureret horizon holddays holdingdays holdperiod maxhold shift(-",
    "scan": "scan screen 选股 選股 筛选 扫描",
    "picks": "candidate passed passes criteria condition qualif matches hits setup reasons watchlist selected",
    "limits": "threshold minvol minprice minscore pricemin volratio volumeratio avgvol tolerance",
    "latest": "iloc[-1] iloc[-2] .tail( latest prev [-1]",
    "signals": "signal \"buy\" 'buy' score",
    "storage": "sqlite sqlalchemy .execute( .commit( tosql insert cache pickle parquet json.dump",
    "web": "flask fastapi jsonify streamlit .route( blueprint",
    "tests": "assert unittest pytest mock random.",
    "learning": "sklearn keras torch .fit( .predict(",
    "live": "createorder placeorder submitorder websocket telegram webhook sleep( .now(",
}
IN_DEFINITIONS = {
    "backtest": "backtest simulat runstrategy",
    "scan": "scan screen filter select",
    "search": "detect find check signal evaluate analy score pattern strategy",
    "indicator": "calc compute add indicator",
}
IN_HEADER = {
    "backtest": "backtest back-test 回测 回測 백테스트",
    "scan": "scan screen 选股 選股 筛选 掃描 扫描 策略",
    "support": "fetch download load chart plot util config indicator debug verify diagnos",
}
# What a simulation keeps track of.
RECORDS = "strategyret stratret cumret cumulativeret buyandhold buyhold " + " ".join(
    IN_CODE[topic] for topic in ("account", "performance", "trades", "position")
)


def count_terms(terms: str, text: str) -> int:
    """How many different terms occur in a text that has been through `fold`."""
    return sum(term in text for term in terms.split())


def fold(text: str) -> str:
    return text.lower().replace("_", "")
