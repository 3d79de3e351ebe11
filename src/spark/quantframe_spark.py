"""quantframe's formulas on Spark DataFrames.

The `quantframe` command plans a query on the driver and computes it on the executors. This module only moves rows:
it shuffles them as each stage asks, and pipes batches of whole groups through one process for each task.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import cloudpickle
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

__all__ = ["QuantframeError", "by_time", "history", "latest"]

# Tasks carry this code with them, so executors need not have the module.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

Time = str | int | float | date
Batches = Iterator[pa.RecordBatch]

BATCH_ROWS = 500_000
# Spark counts a packed row as one when it sizes its Arrow batches, so this bounds their real size.
_PACKED_ROWS = 256
_ARROW_UDF: Any = getattr(F, "arrow_udf", None)
_ARROW_TYPES = {
    "double": pa.float64(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "boolean": pa.bool_(),
    "string": pa.string(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
    "timestamp_ntz": pa.timestamp("us"),
}


class QuantframeError(Exception):
    """A refusal or a failure of the quantframe command. `code` is stable, and the message is for people."""

    def __init__(self, message: str, code: str = "COMMAND_FAILED") -> None:
        super().__init__(message)
        self.code = code


def history(
    df: DataFrame,
    formula: str | Mapping[str, str],
    id: str = "id",
    time: str = "date",
    *,
    from_: Time | None = None,
    to: Time | None = None,
    functions: str | Sequence[str] = (),
    modules: str | Sequence[str] = (),
    derived: Mapping[str, str] | None = None,
    command: str | Sequence[str] = "quantframe",
    batch_rows: int = BATCH_ROWS,
) -> DataFrame:
    """One row for each input row: `id`, `time`, and `value` or a column for each named formula."""
    request = _request("history", df, formula, id, time, functions, modules, derived, {"from": from_, "to": to})
    return _run(df, request, command, batch_rows)


def latest(
    df: DataFrame,
    formula: str | Mapping[str, str],
    id: str = "id",
    time: str = "date",
    *,
    at: Time | None = None,
    max_age: float | str | None = None,
    functions: str | Sequence[str] = (),
    modules: str | Sequence[str] = (),
    derived: Mapping[str, str] | None = None,
    command: str | Sequence[str] = "quantframe",
    batch_rows: int = BATCH_ROWS,
) -> DataFrame:
    """One row for each id, with its newest values at or before `at`. The columns are those of `history`."""
    request = _request("latest", df, formula, id, time, functions, modules, derived, {"to": at})
    if max_age is not None:
        request["maxAge"] = max_age if isinstance(max_age, str) else json.dumps(float(max_age))
    return _run(df, request, command, batch_rows)


def by_time(
    df: DataFrame,
    formula: str | Mapping[str, str],
    id: str = "id",
    time: str = "date",
    *,
    by: str | Sequence[str] | Mapping[str, str] = (),
    from_: Time | None = None,
    to: Time | None = None,
    functions: str | Sequence[str] = (),
    modules: str | Sequence[str] = (),
    derived: Mapping[str, str] | None = None,
    command: str | Sequence[str] = "quantframe",
    batch_rows: int = BATCH_ROWS,
) -> DataFrame:
    """One row for each time and group, from aggregates across ids: `time`, the keys of `by`, and the formulas."""
    request = _request("byTime", df, formula, id, time, functions, modules, derived, {"from": from_, "to": to})
    request["by"] = dict(by) if isinstance(by, Mapping) else _listed(by)
    return _run(df, request, command, batch_rows)


def _request(
    kind: str,
    df: DataFrame,
    formula: str | Mapping[str, str],
    id: str,
    time: str,
    functions: str | Sequence[str],
    modules: str | Sequence[str],
    derived: Mapping[str, str] | None,
    bounds: Mapping[str, Time | None],
) -> dict[str, Any]:
    # PySpark takes a datetime without a zone for local time wherever the column has instants.
    instants = any(name.lower() == time.lower() and held == "timestamp" for name, held in df.dtypes)

    def spelt(bound: Time) -> str | float:
        if isinstance(bound, datetime) and instants and bound.tzinfo is None:
            bound = bound.astimezone()
        return bound.isoformat() if isinstance(bound, date) else bound if isinstance(bound, float) else str(bound)

    return {
        "kind": kind,
        "formulas": dict(formula) if isinstance(formula, Mapping) else formula,
        "columns": df.dtypes,
        "id": id,
        "time": time,
        "functions": _listed(functions),
        "hasArrowUdf": _ARROW_UDF is not None,
        "modules": _listed(modules),
        "derived": dict(derived or {}),
        **{name: spelt(bound) for name, bound in bounds.items() if bound is not None},
    }


def _listed(words: str | Sequence[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def _column(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def _sql_type(held: str) -> str:
    """A type of `df.dtypes` as a cast must spell it. There, `timestamp` means whatever spark.sql.timestampType says."""
    return "timestamp_ltz" if held == "timestamp" else held


def _run(df: DataFrame, request: dict[str, Any], command: str | Sequence[str], batch_rows: int) -> DataFrame:
    if not isinstance(batch_rows, int) or batch_rows < 1:
        raise QuantframeError(f"batch_rows must be a whole number from 1 up, not {batch_rows!r}.", "BAD_OPTION")
    program = _listed(command)
    plan = _ask(program, {"request": request})
    id, time = plan["keys"]
    ids = _column(id).cast("string")
    if plan["listed"]:
        found = df.select(ids).where(ids.isin(plan["listed"])).distinct().collect()
        _ask(program, {"request": request, "found": [row[0] for row in found]})
    if plan["only"] is not None:
        df = df.where(ids.isin(plan["only"]))

    # From here on columns go by position, whatever their names.
    stages, names = plan["stages"], plan["names"]
    reads = zip(plan["columns"], stages[0]["types"], strict=True)
    inputs = [_column(name).cast(_sql_type(held)).alias(f"c{i}") for i, (name, held) in enumerate(reads)]
    task = partial(_task, program=program, opening={"request": request, "version": plan["version"]})
    if stages[0]["by"] == "row":
        function = _as_function(partial(task, stage=0, rows=batch_rows, types=plan["types"]), plan["types"])
        rows = df.select(_column(id).alias("id"), _column(time).alias("time"), function(*inputs).alias("out"))
        return rows.select("id", "time", *(F.col(f"out.c{i}").alias(name) for i, name in enumerate(names)))

    rows = df.select(inputs)
    keys = [{"id": "c0", "time": "c1"}.get(stage["by"]) for stage in stages]
    if keys[0]:
        rows = rows.mapInArrow(partial(_packed, key=keys[0], rows=batch_rows), _schema(stages[0]["types"], keys[0]))
    for index, (stage, key, next_key) in enumerate(zip(stages, keys, [*keys[1:], None], strict=True)):
        if key:
            rows = rows.repartition(key).sortWithinPartitions(key)
        elif stage["by"] == "all":
            rows, batch_rows = rows.repartition(1), sys.maxsize
        types = stages[index + 1]["types"] if index + 1 < len(stages) else plan["types"]
        work = partial(task, stage=index, rows=batch_rows, types=types, key=key, next_key=next_key)
        rows = rows.mapInArrow(work, _schema(types, next_key))
    given = {field.name: field.dataType for field in df.schema}
    leading = {"time": time} if request["kind"] == "byTime" else {"id": id, "time": time}
    casts = (F.col(f"c{i}").cast(given[column]).alias(name) for i, (name, column) in enumerate(leading.items()))
    return rows.select(*casts, *(F.col(f"c{i}").alias(name) for i, name in enumerate(names, len(leading))))


def _as_function(task: Callable[[Batches], Batches], types: Sequence[str]) -> Any:
    """A task as a function from columns to a struct of its results."""

    def batch_of(given: pa.Array | tuple[pa.Array, ...]) -> pa.RecordBatch:
        arrays = given if isinstance(given, tuple) else (given,)
        return pa.record_batch({f"c{i}": array for i, array in enumerate(arrays)})

    def function(columns: Iterator[pa.Array]) -> Iterator[pa.Array]:
        return (batch.to_struct_array() for batch in task(map(batch_of, columns)))

    return _ARROW_UDF(function, _schema(types, None))


def _schema(types: Sequence[str], key: str | None) -> str:
    return ", ".join(
        f"c{i} {held}" if key in (None, f"c{i}") else f"c{i} array<{held}>"
        for i, held in enumerate(map(_sql_type, types))
    )


# Spark spends far more on a row than on an array element, so what it shuffles is packed: a key, and for each other
# column an array of that key's values.


def _pack(batch: pa.RecordBatch, key: str) -> pa.RecordBatch:
    codes = pc.dictionary_encode(batch[key], null_encoding="encode").indices.to_numpy()
    if (np.diff(codes) < 0).any():
        order = pc.sort_indices(codes)
        batch, codes = batch.take(order), codes[order]
    starts = np.union1d(np.flatnonzero(np.diff(codes)) + 1, np.arange(0, len(codes), _PACKED_ROWS))
    offsets = pa.array(np.append(starts, len(codes)), pa.int32())
    columns = {name: pa.ListArray.from_arrays(offsets, batch[name]) for name in batch.column_names}
    return pa.record_batch(columns | {key: batch[key].take(starts)})


def _unpack(batch: pa.RecordBatch, key: str) -> pa.RecordBatch:
    columns = {name: batch[name].flatten() for name in batch.column_names if name != key}
    owners = np.repeat(np.arange(len(batch), dtype=np.int32), _sizes(batch, key))
    columns[key] = pa.DictionaryArray.from_arrays(owners, batch[key])
    return pa.record_batch({name: columns[name] for name in batch.column_names})


def _sizes(batch: pa.RecordBatch, key: str) -> Any:
    return batch["c1" if key == "c0" else "c0"].value_lengths().to_numpy()


def _gathered(batches: Batches, rows: int) -> Iterator[pa.Table]:
    """Tables of at least `rows` rows, and then the rest."""
    held: list[pa.RecordBatch] = []
    count = 0
    for batch in batches:
        held.append(batch)
        if (count := count + len(batch)) >= rows:
            yield pa.Table.from_batches(held)
            held, count = [], 0
    if count:
        yield pa.Table.from_batches(held)


def _whole_groups(batches: Batches, key: str, rows: int) -> Iterator[pa.Table]:
    """Unpacks batches that are sorted by key, into tables that end with the group that takes them to `rows` rows."""
    held: list[pa.RecordBatch] = []
    count, last = 0, None
    for batch in filter(len, batches):
        ends = pc.run_end_encode(batch[key]).run_ends.to_numpy()
        starts = np.append(0, ends[:-1])
        cut = 0
        for start, size in zip(starts.tolist(), np.add.reduceat(_sizes(batch, key), starts).tolist(), strict=True):
            if count >= rows and (start > 0 or batch[key][0] != last):
                yield pa.Table.from_batches([*held, _unpack(batch[cut:start], key)])
                held, count, cut = [], 0, start
            count += size
        held.append(_unpack(batch[cut:], key))
        last = batch[key][-1]
    if count:
        yield pa.Table.from_batches(held)


def _packed(batches: Batches, key: str, rows: int) -> Batches:
    for table in _gathered(batches, rows):
        yield from (_pack(batch, key) for batch in table.combine_chunks().to_batches())


def _task(
    batches: Batches,
    program: list[str],
    opening: dict[str, Any],
    stage: int,
    rows: int,
    types: list[str],
    key: str | None = None,
    next_key: str | None = None,
) -> Batches:
    """One stage over one partition, which comes packed by `key` and leaves packed by `next_key`."""
    tables = _whole_groups(batches, key, rows) if key else _gathered(batches, rows)
    if (first := next(tables, None)) is None:
        return
    schema = pa.schema([(f"c{i}", _ARROW_TYPES[held]) for i, held in enumerate(types)])
    with _Process(program) as process:
        process.exchange(json.dumps(opening | {"stage": stage}).encode())
        for table in chain([first], tables):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, table.schema) as writer:
                writer.write_table(table)
            result = pa.ipc.open_stream(process.exchange(sink.getvalue())).read_all()
            result = result.rename_columns(schema.names).cast(schema)
            if next_key:
                yield from _packed(iter(result.to_batches()), next_key, sys.maxsize)
            else:
                yield from filter(len, result.to_batches())


def _ask(program: list[str], opening: dict[str, Any]) -> Any:
    with _Process(program) as process:
        return json.loads(process.exchange(json.dumps(opening).encode()))


class _Process:
    """`quantframe spark`, which answers each message with one. A message is its length in 8 bytes, then its content."""

    def __init__(self, program: list[str]) -> None:
        self.name = " ".join(program)
        # A file, unlike a pipe, cannot fill up and block the process.
        self.log = tempfile.TemporaryFile()
        try:
            self.child: Any = subprocess.Popen(
                [*program, "spark"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log
            )
        except OSError as error:
            self.log.close()
            remedy = "The driver and every executor need Node and quantframe, on the PATH or named in command=."
            raise QuantframeError(f"Cannot run {self.name}: {error.strerror}. {remedy}", "NO_COMMAND") from None

    def __enter__(self) -> _Process:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.wait()
        for file in (self.child.stdin, self.child.stdout, self.log):
            with suppress(BrokenPipeError):
                file.close()

    def exchange(self, message: bytes | pa.Buffer) -> bytes:
        with suppress(BrokenPipeError):
            self.child.stdin.write(len(message).to_bytes(8, "little"))
            self.child.stdin.write(message)
            self.child.stdin.flush()
        header: bytes = self.child.stdout.read(8)
        if len(header) == 8:
            # Any text, such as a wrapper script's greeting, would make a length beyond all reason.
            if header[-1] != 0:
                raise QuantframeError(f"{self.name} printed text where an answer was due: {header!r}…")
            answer: bytes = self.child.stdout.read(length := int.from_bytes(header, "little"))
            if len(answer) == length:
                return answer
        raise self.failure()

    def failure(self) -> QuantframeError:
        status = self.child.wait()
        self.log.seek(0)
        log = self.log.read().decode(errors="replace").strip()
        if refusal := re.search(r"^quantframe error (\w+): (.*)", log, re.MULTILINE | re.DOTALL):
            return QuantframeError(refusal[2], refusal[1])
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return QuantframeError(f"{self.name} {ending}. {log[-4000:]}".strip())
