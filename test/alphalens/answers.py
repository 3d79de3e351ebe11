"""What alphalens says of momentum on a folder of prices, as JSON, for check.mjs."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from alphalens import performance, utils
from scipy import stats

request = json.load(sys.stdin)
horizons, buckets, sectors = request["horizons"], request["buckets"], request["sectors"]
files = {name: Path(request["folder"], f"{name}.csv") for name in sectors}
columns = {name: pd.read_csv(path, index_col="Date", parse_dates=True)["Adj Close"] for name, path in files.items()}
prices = pd.DataFrame(columns).sort_index()
factor = (prices / prices.shift(request["period"]) - 1).stack().dropna()
with contextlib.redirect_stdout(sys.stderr):
    data = utils.get_clean_factor_and_forward_returns(
        factor, prices, groupby=sectors, quantiles=buckets, periods=horizons, filter_zscore=None
    )

ic = performance.factor_information_coefficient(data)
# Each sector and date is a call of its own, so all dates would take most of the time.
ic_by_sector = performance.factor_information_coefficient(data.iloc[: 100 * len(sectors)], by_group=True)
returns, _ = performance.mean_return_by_quantile(data, by_date=True, demeaned=False)
spread, _ = performance.compute_mean_returns_spread(returns, buckets, 1)


def by_date(values: Any) -> dict[str, float]:
    return {str(date.date()): value for date, value in values.dropna().items()}


def answer(horizon: int, name: str) -> dict[str, Any]:
    quantiles = range(buckets, 0, -1)
    return {
        "ic": by_date(ic[name]),
        "summary": {"ic": ic[name].mean(), "icStd": ic[name].std(), "icT": stats.ttest_1samp(ic[name].dropna(), 0)[0]},
        "sectors": {sector: by_date(own.droplevel("group")) for sector, own in ic_by_sector[name].groupby("group")},
        # Its spread is for half of the capital on each side.
        "longShort": by_date(2 * spread[name]),
        "returns": [by_date(returns[name].xs(quantile)) for quantile in quantiles],
        "turnover": [by_date(performance.quantile_turnover(data["factor_quantile"], q, horizon)) for q in quantiles],
        "autocorrelation": by_date(performance.factor_rank_autocorrelation(data, horizon)),
    }


json.dump([answer(horizon, name) for horizon, name in zip(horizons, ic.columns, strict=True)], sys.stdout)
