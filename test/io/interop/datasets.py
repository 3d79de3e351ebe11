"""The Python half of datasets.mjs: writes generated folders and pandas files, and prints the rows that each holds."""

import json
import sys
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

FREQUENCIES = ("Y", "Y-JUN", "Q", "Q-MAR", "M", "2M", "W", "W-FRI", "B", "D", "h", "min", "s", "ms")


def rows_of(frame: pd.DataFrame) -> Any:
    return json.loads(frame.to_json(orient="records", date_format="iso"))


def write_folders(folder: Path) -> dict[str, Any]:
    days = pd.to_datetime(["2024-01-02", "2024-01-03", "2024-01-02"])
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "venue": ["A/B é", "A/B é", None], "day": days})
    table = pa.table({"x": frame.x, "venue": frame.venue, "day": days.date})
    keys = ["venue", "day"]
    pq.write_to_dataset(table, folder / "pyarrow", keys)
    pl.DataFrame(table).write_parquet(folder / "polars", partition_by=keys)
    duckdb.from_arrow(table).write_parquet(str(folder / "duckdb"), partition_by=keys)
    return {name: rows_of(frame) for name in ("pyarrow", "polars", "duckdb")}


def write_indexes(folder: Path) -> dict[str, Any]:
    periods = {
        name: pd.PeriodIndex(["1969-03-14 09:30:01", "2024-12-30 23:59:59", None], freq=name) for name in FREQUENCIES
    }
    values = {"x": [1.5, 2.5, 3.5]}
    days = pd.date_range("2024-01-01", periods=3)
    frames = {
        "periods": pd.DataFrame(periods),
        "months": pd.DataFrame(values, pd.period_range("2024-01", periods=3, freq="M", name="month")),
        "unnamed": pd.DataFrame(values, days),
        "levels": pd.DataFrame(values, pd.MultiIndex.from_arrays([["A", "A", "B"], days], names=["firm", None])),
        "range": pd.DataFrame(values, pd.RangeIndex(2000, 2006, 2, name="year")),
    }
    expected = {}
    for name, frame in frames.items():
        frame.to_parquet(folder / f"{name}.parquet", row_group_size=2)
        frame.to_feather(folder / f"{name}.feather")
        flat = frame.reset_index(drop=name == "periods")
        starts = {key: cells.dt.start_time for key, cells in flat.items() if isinstance(cells.dtype, pd.PeriodDtype)}
        expected[f"{name}.parquet"] = expected[f"{name}.feather"] = rows_of(flat.assign(**starts))
    return expected


if __name__ == "__main__":
    where = Path(sys.argv[1])
    print(json.dumps(write_folders(where) | write_indexes(where)))
