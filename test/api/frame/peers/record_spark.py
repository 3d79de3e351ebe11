"""Evaluates the expressions that record-spark.mjs sends, and writes each one's rows or the name of its error."""

import json
import sys
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyspark
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession, Window, functions

request = json.load(sys.stdin)
settings: dict[str, Any] = {"spark.sql.session.timeZone": "UTC", "spark.sql.shuffle.partitions": 1}
settings |= {"spark.ui.enabled": False, "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
spark.sparkContext.setLogLevel("OFF")
scope: dict[str, Any] = {"spark": spark, "F": functions, "W": Window}

for name, table in request["tables"].items():
    types = {column: "double" if kind == "float" else kind for column, kind in table["types"].items()}
    rows = [[None if cell is None else str(cell) for cell in row] for row in table["rows"]]
    texts = spark.createDataFrame(rows, ", ".join(f"{column} string" for column in types))
    scope[name] = texts.select(*(texts[column].cast(kind) for column, kind in types.items())).localCheckpoint()
scope["p"] = pd.DataFrame(scope["t"].collect(), columns=scope["t"].columns)


def spelt(cell: object) -> object:
    """A cell as JavaScript's JSON would have it."""
    if isinstance(cell, datetime):
        return cell.isoformat(timespec="milliseconds") + "Z"
    return f"{cell}T00:00:00.000Z" if isinstance(cell, date) else cell


def answer(expression: str) -> object:
    """The rows of an expression, or the name of its error."""
    try:
        frame = eval(expression, scope)
        found = frame.to_numpy(object).tolist() if isinstance(frame, pd.DataFrame) else frame.collect()
    except PySparkException as error:
        return error.getCondition()
    return [[spelt(cell) for cell in row] for row in found]


answers = {"versions": f"PySpark {pyspark.__version__}, pandas {pd.__version__}"} | {
    expression: answer(expression) for expression in request["cases"]
}
lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in answers.items())
Path(sys.argv[1]).write_text("{\n" + ",\n".join(lines) + "\n}\n")
