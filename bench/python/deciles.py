"""DECILE(RSI(Close, 14)) on every date, with TA-Lib and NumPy and with Polars."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import talib
from peer import array, measure, settings

series, days = settings["series"], settings["days"]
close = array("Close").reshape(series, days)
threads = ThreadPoolExecutor(os.cpu_count())
BLOCK = 32


def with_talib(parts: int) -> np.ndarray:
    """Sorts each date only to find the nine edges, in blocks of dates that stay in cache, on every core."""
    rsi = np.empty_like(close)
    deciles = np.empty(close.shape, dtype=np.int8)

    def indicators(rows: np.ndarray) -> None:
        for row in rows:
            rsi[row] = talib.RSI(close[row], 14)

    def buckets(first: int) -> None:
        block = np.ascontiguousarray(rsi[:, first : first + BLOCK].T)
        ordered = np.sort(block, axis=1)
        result = np.ones(block.shape, dtype=np.int8)
        for edge in range(1, 10):
            result += (block < ordered[:, edge * series // 10, None]).view(np.int8)
        deciles[:, first : first + BLOCK] = result.T

    list(threads.map(indicators, np.array_split(np.arange(series), parts)))
    list(threads.map(buckets, range(0, days, BLOCK)))
    return deciles


frame = pl.DataFrame(
    {
        "id": np.repeat(np.arange(series, dtype=np.int32), days),
        "date": np.tile(np.arange(days, dtype=np.int32), series),
        "Close": close.ravel(),
    }
).with_columns(pl.col("id").set_sorted())


def with_polars() -> pl.Series:
    move = pl.col("Close").diff()
    gains = move.clip(lower_bound=0).ewm_mean(alpha=1 / 14, adjust=False)
    moves = move.abs().ewm_mean(alpha=1 / 14, adjust=False)
    place = pl.col("rsi").rank("ordinal", descending=True).over("date")
    query = frame.lazy().with_columns(rsi=(100 * gains / moves).over("id")).select((place - 1) * 10 // series + 1)
    return query.collect().to_series()


if settings["job"] == "deciles":
    # Calls of TA-Lib from several threads contend for the interpreter, so the suite takes the faster way.
    measure("TA-Lib alone", lambda: with_talib(1), np.ravel)
    measure("TA-Lib threaded", lambda: with_talib(os.cpu_count() or 1), np.ravel)
    measure("Polars", with_polars, lambda result: result.to_numpy())
else:
    names = pl.Series(array("id")).cast(pl.Int32).cast(pl.String).str.zfill(6)
    unsorted = pl.DataFrame({"id": "S" + names, "date": array("day").astype(np.int32), "Close": close.ravel()})
    measure("Polars", lambda: unsorted.sort("id", "date"), lambda result: result["Close"].to_numpy())
