"""Reads a CSV file with each peer, and writes what the peer understood as Parquet and as CSV of its own."""

import sys
from pathlib import Path

import duckdb
import polars as pl
import pyarrow.csv
import pyarrow.parquet

source = Path(sys.argv[1])
folder = source.parent

table = pyarrow.csv.read_csv(
    source,
    parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
    convert_options=pyarrow.csv.ConvertOptions(null_values=[""], strings_can_be_null=True),
)
pyarrow.parquet.write_table(table, folder / "pyarrow.parquet")
pyarrow.csv.write_csv(table, folder / "pyarrow.csv")

frame = pl.read_csv(source, try_parse_dates=True)
frame.write_parquet(folder / "polars.parquet")
frame.write_csv(folder / "polars.csv")

duckdb.sql("SET TimeZone = 'America/New_York'")
relation = duckdb.read_csv(str(source))
relation.write_parquet(str(folder / "duckdb.parquet"))
relation.write_csv(str(folder / "duckdb.csv"))
