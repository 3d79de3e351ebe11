"""The Python half of check.mjs.

`write FOLDER [FILE…]` writes generated data as pyarrow, pandas, Polars and DuckDB do, and prints how pyarrow reads
those files and the further ones. `check FOLDER` compares each file that quantframe wrote with its original.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 20_000  # Columns span several LZ4 blocks and Parquet pages.
Is = pa.types


def prices() -> pa.Table:
    random = np.random.default_rng(1)
    row = np.arange(ROWS)
    holes = random.random(ROWS) < 0.05
    names = np.array(["NA", "007", "", "7203 東京", "a name of more than twelve bytes"])
    cents = random.integers(-(10**6), 10**6, ROWS)
    return pa.table(
        {
            "id": pa.array(names[row // 7 % 5], mask=holes),
            "date": pa.array((row - 500).astype("i4"), pa.date32()),
            "tick": pa.array(1_700_000_000_000_000_001 + row, pa.timestamp("ns")),
            "local": pa.array(row * 3_600_000_000, pa.timestamp("us", "Europe/London"), mask=holes),
            "close": pa.array(random.normal(100, 10, ROWS), mask=np.roll(holes, 1)),
            "volume": pa.array(2**53 + cents, mask=np.roll(holes, 2)),
            "halted": pa.array(cents % 3 == 0, mask=holes),
            "paid": pa.array([Decimal(int(cent)).scaleb(-2) for cent in cents], pa.decimal128(12, 2), mask=holes),
        }
    )


def rare_types() -> pa.Table:
    wide = [Decimal("-123456789012345678.901234567890123456"), None, Decimal("0.1")]
    return pa.table(
        {
            **{f"u{bits}": pa.array([0, None, 2 ** min(bits, 63) - 1], f"uint{bits}") for bits in (8, 16, 32, 64)},
            "half": pa.array(np.array([0.5, np.inf, 6e-8], "f2")),
            "single": pa.array([0.1, None, -0.0], pa.float32()),
            "wide": pa.array(wide, pa.decimal128(38, 18)),
            "wider": pa.array(wide, pa.decimal256(60, 18)),
            "key": pa.array([Decimal(2**53 + 1), None, Decimal(-1)], pa.decimal128(38, 0)),
            "nothing": pa.nulls(3),
            "no_text": pa.nulls(3, pa.string()),
            "list": [[1], None, [2, 3]],
            "struct": [{"a": 1, "b": 2}, None, {"a": 3, "b": 4}],
            "clock": pa.array([1, None, 2], pa.time64("us")),
            "last": [1.5, 2.5, None],
        }
    )


def write_ipc(path: Path, batches: list[pa.RecordBatch], **options: Any) -> None:
    opener = pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file
    with opener(str(path), batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write_batch(batch)


def write(folder: Path) -> None:
    table, rare = prices(), rare_types()
    for codec in (None, "lz4", "zstd"):
        write_ipc(folder / f"pyarrow-{codec}.arrows", table.slice(3).to_batches(9_001), compression=codec)
    write_ipc(folder / "pyarrow-rare.arrow", rare.to_batches())
    growing = [pa.DictionaryArray.from_arrays([n, 0], ["A", "B", "C"][: n + 1]) for n in range(3)]
    write_ipc(folder / "deltas.arrow", [pa.record_batch({"id": ids}) for ids in growing], emit_dictionary_deltas=True)
    frame = table.to_pandas(types_mapper=pd.ArrowDtype).astype({"id": "str"}).astype({"id": "category"})
    frame.to_feather(folder / "pandas.feather")
    frame.to_parquet(folder / "pandas.parquet")

    for codec, version in (("none", "1.0"), ("gzip", "2.0"), ("brotli", "1.0"), ("lz4", "2.0")):
        options = {"data_page_version": version, "use_dictionary": codec != "none", "row_group_size": 9_001}
        options["write_page_checksum"] = True
        pq.write_table(table, folder / f"pyarrow-{codec}.parquet", compression=codec, data_page_size=20_000, **options)
    pq.write_table(rare, folder / "pyarrow-rare.parquet")
    deltas = dict.fromkeys(("date", "tick", "volume"), "DELTA_BINARY_PACKED")
    for text in ("DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"):
        others = {"id": text, "close": "BYTE_STREAM_SPLIT", "halted": "RLE", "paid": "DELTA_BYTE_ARRAY"}
        pq.write_table(table, folder / f"{text}.parquet", use_dictionary=False, column_encoding=deltas | others)
    pq.write_table(table.slice(0, 0), folder / "pyarrow-empty.parquet")
    pq.write_table(table.select(["tick"]), folder / "int96.parquet", use_deprecated_int96_timestamps=True)

    polars = pl.DataFrame(table).with_columns(kind=pl.col("id").cast(pl.Categorical))
    polars.write_ipc(folder / "polars-lz4.arrow", compression="lz4")
    polars.write_ipc(folder / "polars-large.arrow", compression="zstd", compat_level=pl.CompatLevel.oldest())
    polars.write_ipc_stream(folder / "polars.arrows")
    polars.write_parquet(folder / "polars.parquet")

    query = duckdb.from_arrow(table).select("*, volume::HUGEINT AS huge, paid::DECIMAL(9, 2) AS small")
    write_ipc(folder / "duckdb.arrows", query.to_arrow_table().to_batches())
    query.write_parquet(str(folder / "duckdb.parquet"))
    duckdb.execute(f"COPY query TO '{folder}/duckdb-v2.parquet' (PARQUET_VERSION V2)")


def read(path: Path) -> pa.Table:
    if path.suffix == ".parquet":
        return pq.read_table(path, page_checksum_verification=True)
    return (pa.ipc.open_stream if path.suffix in (".arrows", ".stream") else pa.ipc.open_file)(str(path)).read_all()


def describe(column: pa.ChunkedArray, bytes_are_text: bool) -> dict[str, Any] | None:
    """A column as quantframe's type and stored values, or None if it has no such type."""
    kind = column.type
    if Is.is_dictionary(kind):
        return describe(pa.chunked_array([pa.array(column.to_pylist(), kind.value_type)]), bytes_are_text)
    if Is.is_date64(kind):
        return describe(column.cast(pa.int64()).cast(pa.timestamp("ms")), bytes_are_text)
    if Is.is_timestamp(kind):
        zone = {"zone": kind.tz} if kind.tz else {}
        return {"type": {"kind": "timestamp", "unit": kind.unit, **zone}, "cells": column.cast(pa.int64()).to_pylist()}
    name: str
    make: Callable[[Any], Any]
    if Is.is_date32(kind):
        name, make, column = "date", int, column.cast(pa.int32())
    elif kind in (pa.int64(), pa.uint64()) or (Is.is_decimal(kind) and kind.scale == 0 and kind.precision > 15):
        name, make = "bigint", int
    elif Is.is_floating(kind) or Is.is_decimal(kind) or kind in (pa.uint32(), pa.null()):
        name, make = "float", lambda cell: None if math.isnan(cell) else float(cell)
    elif Is.is_integer(kind) or Is.is_boolean(kind):
        name, make = "boolean" if Is.is_boolean(kind) else "integer", int
    elif kind in (pa.string(), pa.large_string(), pa.string_view()) or (bytes_are_text and Is.is_binary(kind)):
        name, make, column = "string", str, column.cast(pa.string())
    else:
        return None
    return {"type": {"kind": name}, "cells": [None if cell is None else make(cell) for cell in column.to_pylist()]}


def described(path: Path) -> dict[str, dict[str, Any] | None]:
    table = read(path)
    return {name: describe(table[name], path.suffix == ".parquet") for name in table.column_names}


def readings(path: Path) -> Iterator[tuple[str, pa.Table]]:
    table = read(path)
    table.validate(full=True)
    yield "pyarrow", table
    scan: Any = {".parquet": pl.read_parquet, ".arrow": pl.read_ipc, ".arrows": pl.read_ipc_stream}[path.suffix]
    yield "Polars", scan(path).to_arrow()
    yield (
        "DuckDB",
        (duckdb.read_parquet(str(path)) if path.suffix == ".parquet" else duckdb.from_arrow(table)).to_arrow_table(),
    )


def check(folder: Path) -> None:
    for path in sorted(folder.glob("*.out.*")):
        expected = {name: column for name, column in described(folder / Path(path.stem).stem).items() if column}
        for reader, table in readings(path):
            assert table.column_names == list(expected), f"{reader} finds other columns in {path.name}"
            for name, column in expected.items():
                found = describe(table[name], False)
                # DuckDB shows every zoned time in its session's zone.
                if found and reader == "DuckDB" and "zone" in found["type"]:
                    found["type"]["zone"] = column["type"].get("zone")
                assert found == column, f"{reader} reads another {name} from {path.name}"
        print(path.name)


def as_text(column: dict[str, Any] | None) -> dict[str, Any] | None:
    """JSON has neither 64-bit integers nor infinities."""
    exact = column and column["type"]["kind"] != "string"
    return column and {**column, "cells": [json.dumps(c) if exact and c is not None else c for c in column["cells"]]}


if __name__ == "__main__":
    command, where, *others = sys.argv[1:]
    if command == "check":
        check(Path(where))
    else:
        write(Path(where))
        paths = [*sorted(Path(where).iterdir()), *map(Path, others)]
        files = {str(path): [[name, as_text(column)] for name, column in described(path).items()] for path in paths}
        print(json.dumps(files))
