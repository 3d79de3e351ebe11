"""The whole job with Polars, for timing as a process: files.py JOB INPUT OUTPUT."""

import sys
from pathlib import Path

import polars as pl

job, source, target = sys.argv[1:]
SCHEMA = {"Date": pl.Date}


def scan() -> pl.LazyFrame:
    if source.endswith(".parquet"):
        return pl.scan_parquet(source)
    if Path(source).is_dir():
        # The file's path stands in for its ticker until the rows are few.
        return pl.scan_csv(f"{source}/*.csv", schema_overrides=SCHEMA, include_file_paths="Ticker")
    return pl.scan_csv(source, schema_overrides=SCHEMA)


def deciles() -> pl.LazyFrame:
    """Each id's rows are in time order already, which Polars is spared from checking. Its RSI has no warm-up."""
    move = pl.col("Close").diff()
    gains = move.clip(lower_bound=0).ewm_mean(alpha=1 / 14, adjust=False)
    moves = move.abs().ewm_mean(alpha=1 / 14, adjust=False)
    rsi = 100 * gains / moves
    place = pl.col("rsi").rank("ordinal", descending=True)
    decile = (place - 1) * 10 // pl.col("rsi").count() + 1
    if job == "newest":
        newest = scan().group_by("Ticker").agg(pl.col("Date").last(), rsi=rsi.last())
        return newest.select(id="Ticker", time="Date", value=decile)
    return scan().with_columns(rsi=rsi.over("Ticker")).select(id="Ticker", time="Date", value=decile.over("Date"))


if job == "convert":
    scan().sink_parquet(target, compression="snappy")
elif job == "read":
    Path(target).write_text(str(pl.read_csv(source, schema_overrides=SCHEMA)["Close"][-1]))
elif target.endswith(".parquet"):
    deciles().collect().write_parquet(target, compression="snappy")
else:
    deciles().collect().write_csv(target)
