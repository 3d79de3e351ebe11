"""A factor's report by alphalens, and its rank IC and decile returns by date in Polars."""

import contextlib
import sys
from typing import Any

import numpy as np
from peer import array, measure, settings

series, days, period = settings["series"], settings["days"], settings["period"]


def with_polars() -> None:
    import polars as pl

    ids, dates = np.divmod(np.arange(series * days, dtype=np.int32), days)
    frame = pl.DataFrame({"id": ids, "date": dates, "Close": array("Close")})
    close, date, factor = pl.col("Close"), pl.col("date"), pl.col("factor")
    # Shifting the whole column and blanking the ends of each series is faster than `over("id")`.
    rows = (
        frame.lazy()
        .select(date, factor=close / close.shift(period), forward=close.shift(-1) / close - 1)
        .filter(date.is_between(period, days - 2))
    )
    ic = rows.group_by("date").agg(ic=pl.corr("factor", "forward", method="spearman")).sort("date")
    decile = (factor.rank("ordinal", descending=True).over("date") - 1) * 10 // series
    returns = rows.group_by("date", decile=decile).agg(pl.col("forward").mean()).sort("date", "decile")
    measure(
        "Polars",
        lambda: pl.collect_all([ic, returns], engine="in-memory"),
        lambda results: np.concatenate([results[0]["ic"], results[1]["forward"]]),
    )


def with_alphalens() -> None:
    import pandas as pd
    from alphalens import performance, utils

    dates = pd.date_range("2010-01-01", periods=days, freq="D")
    prices = pd.DataFrame(array("Close").reshape(series, days).T, index=dates)
    horizons = settings["horizons"]

    def report() -> Any:
        factor = prices.pct_change(period).stack().dropna()
        with contextlib.redirect_stdout(sys.stderr):
            data = utils.get_clean_factor_and_forward_returns(
                factor, prices, quantiles=10, periods=horizons, filter_zscore=None
            )
        performance.mean_return_by_quantile(data, by_date=True, demeaned=False)
        for horizon in horizons:
            performance.factor_rank_autocorrelation(data, horizon)
            for quantile in range(1, 11):
                performance.quantile_turnover(data["factor_quantile"], quantile, horizon)
        return performance.factor_information_coefficient(data)

    measure("alphalens", report, lambda ic: ic.to_numpy().T.ravel(), once=True)


{"Polars": with_polars, "alphalens": with_alphalens}[settings["peer"]]()
