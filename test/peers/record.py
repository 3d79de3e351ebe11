"""Writes answers.json: generated bars, and what TA-Lib, pandas and Spark compute from them.

Run it with the packages of .ci/requirements.txt, and Java for Spark. answers.test.js needs only its output.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyspark
import talib
from pyspark.sql import SparkSession

IDS = ["A", "B", "C"]
DAYS = 45


def generated_bars() -> Any:
    """Random walks in id and day order. Gappy is Close with some values missing, and Lot has ties."""
    random = np.random.default_rng(7)
    rows = len(IDS) * DAYS
    close = (100 + random.normal(size=(len(IDS), DAYS)).cumsum(axis=1)).ravel().round(2)
    return pd.DataFrame(
        {
            "id": np.repeat(IDS, DAYS),
            "day": np.tile(np.arange(DAYS), len(IDS)),
            "High": (close + random.uniform(0.1, 2, rows)).round(2),
            "Low": (close - random.uniform(0.1, 2, rows)).round(2),
            "Close": close,
            "Volume": random.integers(100, 1000, rows).astype(float),
            "Gappy": np.where(random.uniform(size=rows) < 0.08, np.nan, close),
            "Lot": random.integers(1, 9, rows).astype(float),
        }
    )


def from_talib(bars: Any) -> dict[str, Any]:
    """By formula, TA-Lib's values for the first id."""
    high, low, close, volume = (bars[name].to_numpy()[:DAYS].copy() for name in ["High", "Low", "Close", "Volume"])
    answers = {}
    for name in ["SMA", "EMA", "WMA", "TRIMA", "DEMA", "TEMA", "KAMA", "RSI", "CMO", "TRIX", "ROC", "LINEARREG"]:
        answers[f"{name}(Close, 7)"] = getattr(talib, name)(close, 7)
    # ADX and MACD are left out: they start differently, as docs/migrating.md says, and these series are short.
    for name in ["ATR", "NATR", "CCI", "WILLR"]:
        answers[f"{name}(High, Low, Close, 7)"] = getattr(talib, name)(high, low, close, 7)
    return answers | {
        "BB_UPPER(Close, 10, 2)": talib.BBANDS(close, 10, 2, 2)[0],
        "AROON_UP(High, 7)": talib.AROON(high, low, 7)[1],
        "SAR(High, Low)": talib.SAR(high, low),
        "MFI(High, Low, Close, Volume, 7)": talib.MFI(high, low, close, volume, 7),
        "OBV(Close, Volume)": talib.OBV(close, volume),
        "AD(High, Low, Close, Volume)": talib.AD(high, low, close, volume),
    }


def from_pandas(bars: Any) -> dict[str, Any]:
    """By formula, pandas' values for every row."""
    by_id = bars.groupby("id")["Gappy"]
    by_day = bars.groupby("day")["Gappy"]
    answers = {}
    windows = {"SUM": "sum", "SMA": "mean", "MAX": "max", "MEDIAN": "median", "STDDEV": "std", "SKEW": "skew"}
    for name, method in windows.items():
        answers[f"{name}(Gappy, 6)"] = by_id.rolling(6).agg(method)
        answers[f"{name}(Gappy, 6, minPeriods = 4)"] = by_id.rolling(6, min_periods=4).agg(method)
    return answers | {
        "LAG(Gappy, 2)": by_id.shift(2),
        "DIFF(Gappy)": by_id.diff(),
        "FILL(Gappy)": by_id.ffill(),
        "CUMSUM(Gappy)": by_id.cumsum(),
        "CUMMAX(Gappy)": by_id.cummax(),
        "SMA(Gappy, 6, gaps = 'skip')": by_id.transform(lambda x: x.dropna().rolling(6).mean().reindex(x.index)),
        "RANK(Gappy)": by_day.rank(method="min", ascending=False),
        "DEMEAN(Gappy)": bars["Gappy"] - by_day.transform("mean"),
    }


def from_spark(bars: Any) -> dict[str, Any]:
    """By SQL expression, Spark's values for every row."""
    by_day = "over (partition by id order by day)"
    by_lot = "over (partition by id order by Lot)"
    recent = "over (partition by id order by day rows between 3 preceding and 1 following)"
    near = "over (partition by id order by Lot range between 2 preceding and current row)"
    expressions = [
        *(f"{call} {by_lot}" for call in ["rank()", "dense_rank()", "percent_rank()", "cume_dist()", "sum(Gappy)"]),
        *(f"{call} {by_day}" for call in ["ntile(7)", "lag(Gappy, 2)"]),
        *(f"{name}(Gappy) {recent}" for name in ["count", "avg", "min", "stddev"]),
        f"avg(Gappy) {near}",
    ]
    spark = SparkSession.builder.master("local[1]").config("spark.sql.shuffle.partitions", 1).getOrCreate()
    frame = spark.createDataFrame(bars).replace(float("nan"), None)
    rows = frame.selectExpr("id", "day", *expressions).orderBy("id", "day").collect()
    spark.stop()
    return {expression: [row[2 + index] for row in rows] for index, expression in enumerate(expressions)}


def cells(values: Any) -> list[Any]:
    """Values for JSON, with null for missing, and numbers to 12 digits."""
    return [value if isinstance(value, str) else None if pd.isna(value) else float(f"{value:.12g}") for value in values]


def section(name: str, columns: dict[str, Any]) -> str:
    """A member of the file's object, with a line for each column."""
    lines = (f"{json.dumps(key)}:{json.dumps(cells(values), separators=(',', ':'))}" for key, values in columns.items())
    return f'"{name}":{{\n' + ",\n".join(lines) + "\n}"


def main() -> None:
    bars = generated_bars()
    peers = f"TA-Lib {talib.__version__}, pandas {pd.__version__} and Spark {pyspark.__version__}"
    members = [
        f'"about":"Generated by record.py, from random numbers, with {peers}."',
        section("bars", dict(bars)),
        section("talib", from_talib(bars)),
        section("pandas", from_pandas(bars)),
        section("spark", from_spark(bars)),
    ]
    Path(__file__).with_name("answers.json").write_text("{\n" + ",\n".join(members) + "\n}\n")


if __name__ == "__main__":
    main()
