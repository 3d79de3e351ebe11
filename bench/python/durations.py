"""Polars' windows by duration, for each id."""

from functools import partial

import numpy as np
import polars as pl
from peer import array, measure, settings

ms = array("ms").astype(np.int64)
trades = pl.DataFrame({"id": np.arange(len(ms)) // settings["rows"], "time": ms, "x": array("Close")})
trades = trades.with_columns(pl.col("time").cast(pl.Datetime("ms"))).set_sorted("id")

for statistic in settings["statistics"]:
    options = {"ddof": 0} if statistic == "std" else {}
    rolling = getattr(pl.col("x"), f"rolling_{statistic}_by")("time", settings["duration"], min_samples=1, **options)
    measure(statistic, partial(trades.select, rolling.over("id")), lambda result: result["x"].to_numpy())
