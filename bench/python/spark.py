"""The Python half of bench/suites/spark.mjs: the adapter and its peers, on one Spark and the same cached rows."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import talib
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from scipy import special, stats

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "src/spark"))
import quantframe_spark as qf  # noqa: E402

settings = json.loads(sys.argv[1])
CORES: int = settings["cores"]
COMMAND = [settings["node"], str(ROOT / "dist/cli.js")]

os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", PYTHONWARNINGS="ignore")
options: dict[str, Any] = {
    "spark.driver.memory": "4g",
    # With any lower limit, Spark measures a batch again after each row that it adds.
    "spark.sql.execution.arrow.maxBytesPerBatch": 2**31 - 1,
    "spark.sql.shuffle.partitions": CORES,
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
}
spark = SparkSession.builder.master(f"local[{CORES}]").config(map=options).getOrCreate()


def market(days: int) -> DataFrame:
    """Generated rows, in order of id and then date."""
    row = F.col("id")
    spark.catalog.clearCache()
    df = spark.range(0, settings["rows"], 1, CORES).select(
        F.format_string("S%06d", (row / days).cast("int")).alias("id"),
        F.date_add(F.to_date(F.lit("2010-01-01")), (row % days).cast("int")).alias("date"),
        (100 + F.randn(1)).alias("Price"),
        (0.1 + 10 * F.rand(2)).alias("Rate"),
        F.floor(15 * F.rand(3)).cast("double").alias("Orders"),
    )
    df.cache().count()
    return df


def the_talks(df: DataFrame) -> DataFrame:
    """The talk's two transforms, with Spark's own expressions in place of its Scala UDFs."""
    newest_first = Window.partitionBy("id").orderBy(F.desc("date"))
    age, change = F.row_number().over(newest_first), F.col("Price") - F.lead("Price").over(newest_first)
    rows = df.select("id", (F.pow(13.0, age - 1) / F.pow(14.0, age)).alias("weight"), change.alias("change"))
    up, down = (F.sum(F.greatest(sign * F.col("change"), F.lit(0)) * F.col("weight")) for sign in (1, -1))
    rsi = rows.groupBy("id").agg((100 - 100 * down / (down + up)).alias("rsi"))
    return rsi.select("id", F.ntile(10).over(Window.orderBy(F.desc("rsi"))).alias("value"))


def by_id(df: DataFrame, columns: list[str], compute: Callable[[pd.DataFrame], Any], ordered: bool) -> DataFrame:
    def apply(rows: pd.DataFrame) -> pd.DataFrame:
        # As numbers, days sort much faster in pandas than as the date objects that Spark would make of them.
        rows = rows.sort_values("day") if ordered else rows
        return pd.DataFrame({"id": rows["id"], "day": rows["day"], "value": compute(rows)})

    days = df.select("id", F.unix_date("date").alias("day"), *columns)
    result = days.groupBy("id").applyInPandas(apply, "id string, day int, value double")
    return result.select("id", F.date_from_unix_date("day").alias("time"), "value")


def ta_lib(df: DataFrame) -> DataFrame:
    return by_id(df, ["Price"], lambda rows: talib.RSI(rows["Price"].to_numpy(), 14), ordered=True)


def with_deciles(rsi: DataFrame) -> DataFrame:
    decile = F.ntile(10).over(Window.partitionBy("time").orderBy(F.desc("value"), "id"))
    return rsi.where("value IS NOT NULL").withColumn("value", decile)


def poisson(df: DataFrame, formula: str, columns: list[str], compute: Callable[..., Any]) -> dict[str, DataFrame]:
    def in_batches(*series: pd.Series) -> pd.Series:
        return pd.Series(compute(*(each.to_numpy() for each in series)))

    udf = pandas_udf(in_batches, "double")  # type: ignore[call-overload]
    return {
        "quantframe": qf.history(df, formula, command=COMMAND),
        "applyInPandas, SciPy": by_id(df, columns, lambda rows: compute(*rows[columns].to_numpy().T), ordered=False),
        "pandas_udf, SciPy": df.select("id", "date", udf(*columns).alias("value")),
    }


def contenders(case: str) -> dict[str, DataFrame]:
    df = market(250 if case == "latest" else 2520)
    if case == "latest":
        ours = qf.latest(df, "DECILE(RSI(Price, 14, start = 'zero'))", command=COMMAND)
        return {"quantframe": ours, "window functions": the_talks(df)}
    if case == "rsi":
        return {"quantframe": qf.history(df, "RSI(Price, 14)", command=COMMAND), "applyInPandas, TA-Lib": ta_lib(df)}
    if case == "deciles":
        ours = qf.history(df, "DECILE(RSI(Price, 14))", command=COMMAND)
        return {"quantframe": ours, "applyInPandas, TA-Lib": with_deciles(ta_lib(df))}
    if case == "cdf":
        return poisson(df, "POISSON_CDF(Orders, Rate)", ["Orders", "Rate"], special.pdtr)
    return poisson(df, "POISSON_QUANTILE(0.95, Rate)", ["Rate"], lambda rate: stats.poisson.ppf(0.95, rate))


def shuffled_bytes() -> int:
    context = spark._jsc.sc()
    context.listenerBus().waitUntilEmpty()
    return int(context.statusStore().executorSummary("driver").totalShuffleWrite())


def measure(results: dict[str, DataFrame]) -> dict[str, Any]:
    """Contenders take turns, so that a slow spell of the machine falls on all of them."""
    figures: dict[str, Any] = {}
    times: dict[str, list[float]] = {label: [] for label in results}
    for label, result in results.items():
        # The sum for each id is the answer to check, and working it out warms everything up.
        sums = result.groupBy("id").agg(F.sum("value").alias("sum")).toArrow().sort_by("id")["sum"]
        figures[label] = {"sums": np.asarray(sums, float).tolist()}
    for _ in range(settings["runs"]):
        for label, result in results.items():
            before, start = shuffled_bytes(), time.perf_counter()
            result.write.format("noop").mode("overwrite").save()
            times[label].append(time.perf_counter() - start)
            figures[label].update(ms=statistics.median(times[label]) * 1000, shuffled=shuffled_bytes() - before)
    return figures


print(json.dumps({case: measure(contenders(case)) for case in settings["cases"]}))
