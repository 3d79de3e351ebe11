"""Polars on the cases of bench/suites/everyday.mjs. Each answer is the count and the sum of the column `out`."""

from collections.abc import Callable
from functools import partial

import polars as pl
from peer import array, measure, settings

PATTERN = "%d/%m/%Y %H:%M:%S"
n, x, y, name, time = (pl.col(column) for column in ("n", "x", "y", "name", "time"))
frame = (
    pl.DataFrame({column: array(column) for column in ("id", "code", "seconds", "n", "x", "y", "z")}, nan_to_null=True)
    .cast({"id": pl.Int32, "n": pl.Int32, "code": pl.Int64})
    .with_columns(
        name=pl.format("S{}.US", "code"), time=(pl.col("seconds") * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
    )
    .with_columns(stamp=time.dt.strftime(PATTERN))
)
other = frame.select(pl.col("id").unique()).with_columns(n=pl.col("id") % 30)
months = 12 * (time.dt.year() - 2020) + time.dt.month().cast(pl.Int32) - 1
days = time.dt.day().cast(pl.Int32) - 15 + time.dt.epoch("s") % 86_400 / 86_400


def moving(expression: pl.Expr) -> pl.Expr:
    """An expression along each id's times."""
    return expression.over("id", order_by="time")


def compare_sets(how: str) -> pl.DataFrame:
    """The distinct pairs that the other frame has, or lacks."""
    pairs = frame.lazy().select("id", "n").unique()
    joined = pairs.join(other.lazy(), on=["id", "n"], how="semi" if how == "intersect" else "anti", nulls_equal=True)
    return joined.rename({"n": "out"}).collect()


COLUMNS = {
    "fillna": x.fill_null(0),
    "rlike": name.str.contains(r"1[0-4]\."),
    "regexpExtract": name.str.extract(r"([1-9]\d*)\.").fill_null(""),
    "regexpReplace": name.str.replace_all("0+", "-"),
    "splitPart": name.str.split_exact(".", 1).struct.field("field_0"),
    "concatWs": pl.concat_str(name, n, separator="/", ignore_nulls=True),
    "lpad": name.str.pad_start(16, "*"),
    "instr": name.str.find(".", literal=True) + 1,
    "toTimestamp": pl.col("stamp").str.to_datetime(PATTERN, time_unit="ms"),
    "dateFormat": time.dt.strftime(PATTERN),
    "unixTimestamp": time.dt.epoch("s"),
    "fromUnixtime": pl.from_epoch(pl.col("seconds").cast(pl.Int64)).dt.strftime("%Y-%m-%d %H:%M:%S"),
    "lastDay": time.dt.date().dt.month_end(),
    "monthsBetween": months + pl.when(time.dt.day() == 15).then(0).otherwise(days / 31),
    "dateAdd by a column": time + pl.duration(days=n, time_unit="ms"),
    "moving median": moving(y.rolling_median(20, min_samples=1)),
    "moving percentile by range": y.rolling_quantile_by(
        "time", "30d", quantile=0.9, interpolation="linear", closed="both"
    ).over("id"),
    "moving corr": moving(pl.rolling_corr("y", "z", window_size=20, min_samples=2)),
    "moving covariance": moving(pl.rolling_cov("y", "z", window_size=20, min_samples=2)),
}
AGGREGATES = {"maxBy": n.max_by("y"), "mode": n.mode().min(), "countDistinct of two": pl.struct(n, name).n_unique()}
TRANSFORMS: dict[str, Callable[[], pl.DataFrame]] = {
    "dropna": lambda: frame.select("id", "time", out=x).drop_nulls(),
    "sample": lambda: frame.select("id", "time", out=x).sample(fraction=0.1, seed=1),
    "intersect": partial(compare_sets, "intersect"),
    "except": partial(compare_sets, "except"),
    "union with missing columns": lambda: pl.concat([frame.select(out=x), frame.select(y)], how="diagonal"),
    "join with a condition": lambda: (
        frame.lazy().select("id", out=y).join(other.lazy(), on="id").filter(pl.col("out") > n).collect()
    ),
    "as-of join without equal times": lambda: frame.select("id", "time").join_asof(
        frame.select("id", "time", out=y), on="time", by="id", allow_exact_matches=False, check_sortedness=False
    ),
}


def run(case: str) -> pl.DataFrame:
    """One case's result."""
    if case in COLUMNS:
        return frame.lazy().select(out=COLUMNS[case]).collect()
    return frame.lazy().group_by("id").agg(out=AGGREGATES[case]).collect() if case in AGGREGATES else TRANSFORMS[case]()


def totals(result: pl.DataFrame) -> list[float]:
    """The count and the sum of a result's values. Text counts as its length."""
    out = result["out"]
    values = (out.str.len_chars() if out.dtype == pl.String else out.to_physical()).cast(pl.Float64).fill_nan(None)
    return [values.count(), float(values.sum())]


for case in settings["cases"]:
    measure(case, partial(run, case), totals)
