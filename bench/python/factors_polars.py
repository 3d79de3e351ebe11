"""A set of factors as one lazy Polars query."""

from collections import defaultdict

import numpy as np
import polars as pl
from peer import array, measure, settings
from steps import Functions, translate

series, days = settings["series"], settings["days"]
frame = pl.DataFrame(
    {
        "id": np.repeat(np.arange(series, dtype=np.int32), days),
        "date": np.tile(np.arange(days, dtype=np.int32), series),
        **{name: array(name) for name in ("Open", "High", "Low", "Close", "Volume")},
    }
).with_columns(pl.col("id").set_sorted())

depths: dict[str, int] = {}
layers: defaultdict[int, list[pl.Expr]] = defaultdict(list)


def stored(value: pl.Expr) -> pl.Expr:
    """Windows do not nest, so each becomes a column, in the earliest `with_columns` that has its inputs."""
    name = f"step {len(depths)}"
    depths[name] = 1 + max(depths.get(source, 0) for source in value.meta.root_names())
    layers[depths[name]].append(value.alias(name))
    return pl.col(name)


def along(value: pl.Expr, lookback: int) -> pl.Expr:
    """Runs down the whole column and blanks the start of each series, which is faster than `over("id")`."""
    return stored(pl.when(pl.col("date") >= lookback).then(value))


def across(value: pl.Expr) -> pl.Expr:
    return stored(value.over("date"))


def weighted(x: pl.Expr, n: int) -> pl.Expr:
    """Weighted windows refuse nulls."""
    return along(x.fill_null(np.nan).rolling_mean(n, weights=[i + 1.0 for i in range(n)]).fill_nan(None), n - 1)


FUNCTIONS: Functions = {
    "ABS": pl.Expr.abs,
    "SIGN": pl.Expr.sign,
    "SQRT": pl.Expr.sqrt,
    "LOG": pl.Expr.log,
    "LEAST": lambda x, limit: x.clip(upper_bound=limit),
    "GREATEST": lambda x, limit: x.clip(lower_bound=limit),
    "IF": lambda condition, a, b: pl.when(condition).then(a).otherwise(b),
    "LAG": lambda x, n: along(x.shift(n), n),
    "DIFF": lambda x, n: along(x.diff(n), n),
    "SUM": lambda x, n: along(x.rolling_sum(n), n - 1),
    "SMA": lambda x, n: along(x.rolling_mean(n), n - 1),
    "WMA": weighted,
    "MIN": lambda x, n: along(x.rolling_min(n), n - 1),
    "MAX": lambda x, n: along(x.rolling_max(n), n - 1),
    "VAR": lambda x, n: along(x.rolling_var(n), n - 1),
    "STDDEV": lambda x, n: along(x.rolling_std(n), n - 1),
    "COV": lambda x, y, n: along(pl.rolling_cov(x, y, window_size=n), n - 1),
    "CORR": lambda x, y, n: along(pl.rolling_corr(x, y, window_size=n), n - 1),
    "TS_RANK": lambda x, n: along(x.rolling_rank(n) / n, n - 1),
    "EMA": lambda x, n: stored(x.ewm_mean(span=n, adjust=False).over("id")),
    "PERCENTILE": lambda x: (across(x.rank("min")) - 1) * (100 / (series - 1)),
    "ZSCORE": lambda x: (x - across(x.mean())) / across(x.std()),
    "DEMEAN": lambda x: x - across(x.mean()),
    "SCALE": lambda x: x / across(x.abs().sum()),
}

factors = translate(pl.col, FUNCTIONS)
query = frame.lazy()
for depth in sorted(layers):
    query = query.with_columns(layers[depth])
query = query.select(factor.alias(str(index)) for index, factor in enumerate(factors))

# The streaming engine is slower here.
measure(
    "Polars",
    lambda: query.collect(engine="in-memory"),
    lambda result: result.head(settings["checked"] * days).to_numpy().T.ravel(),
)
