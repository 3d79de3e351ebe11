"""Polars and DuckDB on the cases of bench/suites/frame.mjs. Each answer is a sample of the result, in a fixed order."""

from collections.abc import Callable
from functools import partial

import duckdb
import numpy as np
import polars as pl
from peer import array, measure, settings

frame = pl.DataFrame({"id": array("id").astype(np.int32), "time": array("time").astype(np.int64), "x": array("x")})
names = pl.DataFrame({"id": np.arange(settings["groups"], dtype=np.int32), "weight": array("weight")})
x = pl.col("x")

WINDOWS = {
    "lag": (x.shift().over("id", order_by="time"), "lag(x) over (partition by id order by time)"),
    "moving avg": (
        x.rolling_mean(20, min_samples=1).over("id", order_by="time"),
        "avg(x) over (partition by id order by time rows 19 preceding)",
    ),
    "running sum": (x.cum_sum().over("id", order_by="time"), "sum(x) over (partition by id order by time)"),
    "rank": (x.rank("min").over("id"), "rank() over (partition by id order by x)"),
}
OTHERS: dict[str, Callable[[], pl.DataFrame]] = {
    "filter": lambda: frame.filter(x > 100),
    "sort": lambda: frame.sort("x").rename({"x": "out"}),
    "group": lambda: frame.group_by("id").agg(out=x.sum(), mean=x.mean(), high=x.max()),
    "join": lambda: frame.join(names, on="id"),
}
ANSWERS: dict[str, Callable[[pl.DataFrame], pl.Series]] = {
    "filter": lambda result: result["x"],
    "group": lambda result: result.sort("id")["out"],
    "join": lambda result: result["weight"].sort(),
}


def sample(case: str, result: pl.DataFrame) -> pl.Series:
    """Some of the values that the suite checks."""
    values = ANSWERS[case](result) if case in ANSWERS else result["out"]
    return values.gather_every(settings["stride"]).cast(pl.Float64).fill_null(np.nan)


database = duckdb.connect()
if any(case in WINDOWS for case in settings["cases"]):
    numbered = frame.with_row_index("place")
    database.execute("create table prices as from numbered")

for case in settings["cases"]:
    if case in OTHERS:
        measure(f"Polars {case}", OTHERS[case], partial(sample, case))
        continue
    expression, sql = WINDOWS[case]
    measure(f"Polars {case}", partial(frame.with_columns, out=expression), partial(sample, case))
    # DuckDB is spared putting its rows back in order, and copying any but one of the other columns.
    query = partial(database.execute, f"create or replace temp table result as select place, {sql} as out from prices")
    measure(f"DuckDB {case}", query, lambda _: sample("", database.sql("from result order by place").pl()))
