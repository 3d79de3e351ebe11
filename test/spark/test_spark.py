"""npm run test:spark. The adapter on a real Spark, beside the engine on one machine, over generated rows."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stdout
from datetime import date, datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyspark
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "src/spark"))
import quantframe_spark as qf  # noqa: E402

FOLDER = Path(tempfile.mkdtemp(prefix="quantframe-spark-"))
MODULES = [str(HERE / "functions.mjs")]
TALK = "DECILE(RSI(Price, 14, ['S1', 'S2', 'S3', 'S5', 'S8', 'S13', 'S21', 'S34', 'S39', 'S10', 'S11', 'S12']))"
ALTERNATING = "RANK(EMA(PERCENTILE(ROC(Price, 3), by = Sector), 5))"
FIBONACCI = "RECUR(PREV(1) + PREV(2), [0, 1])"
FORECAST = {"stock": "POISSON_QUANTILE(0.95, Rate)", "short": "POISSON_SF(Orders, Rate)"}


def setUpModule() -> None:
    # The command is found on the PATH, as it is once the package is installed.
    command = FOLDER / "quantframe"
    command.write_text(f'#!/bin/sh\nexec node "{ROOT}/dist/cli.js" "$@"\n')
    command.chmod(0o755)
    home = Path(pyspark.__file__).parent
    os.environ.update(
        PATH=f"{FOLDER}{os.pathsep}{os.environ['PATH']}",
        PYSPARK_PYTHON=sys.executable,
        PYTHONWARNINGS="ignore",
        SPARK_HOME=str(home),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
        SPARK_TEST_FOLDER=str(FOLDER),
    )


def tearDownModule() -> None:
    shutil.rmtree(FOLDER)


def market() -> pa.Table:
    """Shuffled rows with gaps, ties and nulls. Some ids start late, and every seventh stops early."""
    random = np.random.default_rng(1)
    series, day = np.divmod(random.permutation(40 * 300), 300)
    kept = (day >= series * 2) & (random.random(len(day)) > 0.05) & ((series % 7 > 0) | (day < 270))
    rows = {
        "id": [f"S{n}" for n in series],
        "date": pa.array((18_000 + day).astype("i4"), pa.date32()),
        "Price": pa.array(random.normal(100, 5, len(day)).round(), mask=random.random(len(day)) < 0.05),
        "Rate": random.random(len(day)) * 30,
        "Orders": pa.array(random.integers(0, 40, len(day)), mask=day > 295),
        "Sector": pa.array([["Energy", "Banks", "Tech"][n % 3] for n in series], mask=series == 4),
    }
    return pa.table(rows).filter(kept)


class OnSpark(unittest.TestCase):
    master: str
    spark: SparkSession
    df: DataFrame

    @classmethod
    def setUpClass(cls) -> None:
        settings: dict[str, Any] = {
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "OFF",
            "spark.sql.session.timeZone": "America/New_York",
            "spark.sql.warehouse.dir": str(FOLDER / "warehouse"),
            "spark.sql.shuffle.partitions": 2,
            "spark.sql.adaptive.enabled": False,
            # Groups then straddle Spark's batches.
            "spark.sql.execution.arrow.maxRecordsPerBatch": 101,
        }
        cls.spark = SparkSession.builder.master(cls.master).config(map=settings).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)
        cls.df = cls.spark.createDataFrame(market()).repartition(2).cache()

    def agrees(self, kind: str, formula: Any, df: DataFrame | None = None, **options: Any) -> DataFrame:
        """Checks that Spark gives the engine's columns and, bit for bit, its values."""
        df = self.df if df is None else df
        rows = df.toArrow()
        with pa.ipc.new_file(FOLDER / "rows.arrow", rows.schema) as file:
            file.write_table(rows)
        spelt = {{"from_": "from", "max_age": "maxAge"}.get(name, name): value for name, value in options.items()}
        query = {"path": str(FOLDER / "rows.arrow"), "kind": kind.replace("_t", "T"), "formula": formula, **spelt}
        answer = subprocess.check_output(["node", HERE / "engine.mjs", json.dumps(query, default=str)])
        expected = pa.ipc.open_file(answer).read_all()

        result: DataFrame = getattr(qf, kind)(df, formula, batch_rows=1500, **options)
        keys = ["time", *options.get("by", [])] if kind == "by_time" else ["id", "time"]
        found = result.toArrow().sort_by([(key, "ascending") for key in keys])
        self.assertEqual(found.column_names, expected.column_names)
        for name in found.column_names:
            self.assertLess(found[name].null_count, len(found), f"{name} has no values to compare")
            self.assertTrue(found[name].equals(expected[name].cast(found[name].type)), f"{name} differs")
        return result


class LocalCluster(OnSpark):
    """Executors are processes of their own, which have the command but not the Python module."""

    master = "local-cluster[2,1,1024]"

    def test_the_talks_query(self) -> None:
        self.agrees("latest", TALK)

    def test_stages_that_alternate_twice(self) -> None:
        self.assertEqual(shuffles(self.agrees("history", ALTERNATING)), ["c0", "c1", "c0", "c1"])

    def test_fibonacci(self) -> None:
        result = self.agrees("history", FIBONACCI)
        first = result.where("id = 'S1'").orderBy("time").take(8)
        self.assertEqual([row.value for row in first], [0, 1, 1, 2, 3, 5, 8, 13])

    def test_a_poisson_forecast_without_a_shuffle(self) -> None:
        self.assertEqual(shuffles(self.agrees("history", FORECAST)), [])


def shuffles(result: DataFrame) -> list[str]:
    """The keys of the adapter's shuffles in order: c0 is the id, and c1 the time."""
    plan: str = result._jdf.queryExecution().executedPlan().toString()
    return [part[:2] for part in reversed(plan.split("Exchange hashpartitioning(")[1:])]


class Local(OnSpark):
    master = "local[2,2]"  # A task gets two attempts.

    def test_history_in_a_range_with_results_of_every_type(self) -> None:
        formulas = {
            "a.b": "DECILE(RSI(Price, 14))",
            "up": "DIFF(RANK(Orders, ['S1', 'S2', 'S4'])) > 0",
            "sector": "RANK(Price) < 9 ? Sector : 'other'",
            "before": "LAG(date)",
        }
        self.agrees("history", formulas, from_=date(2019, 9, 1), to="2019-12-01")

    def test_sparks_own_parquet_comes_back_with_its_times(self) -> None:
        given, result = str(FOLDER / "int96"), str(FOLDER / "int96.parquet")
        times = "('A', timestamp'2024-03-10 03:30:00.000001', 1.5D), ('B', timestamp'9999-12-30 12:00:00', 2.5D)"
        rows = self.spark.sql(f"SELECT * FROM VALUES {times} AS prices(id, time, value)")
        rows.write.partitionBy("id").parquet(given)
        subprocess.run(["quantframe", "query", "value", given, "--history", "--out", result], check=True)
        back = self.spark.read.parquet(result)
        self.assertEqual((back.dtypes, back.collect()), (rows.dtypes, rows.collect()))

    def test_row_wise_formulas_with_and_without_their_keys(self) -> None:
        self.agrees("history", {"sector": "Price > 100 ? Sector : 'other'", "busy": "Orders > Rate"})
        self.assertEqual(shuffles(self.agrees("history", "id == 'S1' ? Price : Rate", to="2019-12-01")), [])

    def test_by_time_with_groups_and_a_range(self) -> None:
        formulas = {"ic": "CS_CORR(LAG(Price), Rate)", "total": "CUMSUM(ic)", "next": "LEAD(CS_COUNT(Orders))"}
        formulas["late"] = "CS_MEAN(SMA(Rate, 2, ['S1', 'S39']))"
        by = {"Sector": "Sector", "half": "LAG(NTILE(Rate, 2))"}
        self.agrees("by_time", formulas, by=by, from_="2019-09-01", to="2019-12-01")

    def test_looking_ahead_past_the_range(self) -> None:
        self.agrees("history", "LEAD(RANK(Price), 3)", to="2019-12-01")

    def test_latest_with_stale_ids_and_columns_that_end_apart(self) -> None:
        formulas = {
            "deep": ALTERNATING,
            "orders": "RANK(FILL(Orders), by = Sector)",
            "ended": "COALESCE(Orders, -1)",
            "tech": "Sector == 'Tech' && id != 'S2'",
        }
        self.agrees("latest", formulas)

    def test_latest_before_some_ids_begin(self) -> None:
        self.agrees("latest", {"all": "RANK(Price)", "few": "RANK(Price, ['S1', 'S39'])"}, at="2019-06-01", max_age=0)

    def test_user_functions_and_derived_columns(self) -> None:
        functions = ["MOMENTUM(x, n = 20) = x / LAG(x, n) - 1"]
        options = {"functions": functions, "modules": MODULES, "derived": {"Paid": "Price * Orders"}}
        self.agrees("history", "DECILE(MOMENTUM(Paid)) + SINCE_START(Rate)", None, **options)

    def test_text_and_time_functions_and_long_keys(self) -> None:
        df = self.df.withColumn("Book", F.lit(1234567890123456789) + F.length("Sector") % 2)
        formulas = {
            "before": "UPPER(LAG(Sector))",
            "month": "dateTrunc('month', date)",
            "place": "SMA(RANK(EMA(Price, 3), by = concat(Sector, month(date))), 2)",
            "book": "RANK(SMA(Rate, 2), by = Book) + 0 * Book",
        }
        for kind in ("history", "latest"):
            self.agrees(kind, formulas, df)
        self.agrees("history", "lower(Sector) < 'f'", df)
        books = qf.history(df, "CS_SUM(1, by = Book) < CS_SUM(1, where = !ISNULL(Book))", from_="2020-01-01")
        self.assertEqual({row.value for row in books.collect()}, {True, None})

    def test_other_types_and_awkward_names(self) -> None:
        df = self.df.select(
            F.substring("id", 2, 2).cast("smallint").alias("c1"),
            F.col("date").cast("timestamp").alias("as.of"),
            F.col("Price").cast("decimal(9, 2)").alias("Adj `Close`"),
            F.array("Rate").alias("unused"),
        )
        formulas = {"rank": "RANK(SMA(`Adj ``Close```, 3))", "before": "LAG(IF(RANK(c1) > 2, `as.of`, null))"}
        result = self.agrees(
            "latest", formulas, df, id="c1", time="as.of", at=datetime(2020, 1, 1, tzinfo=timezone.utc)
        )
        self.assertEqual([held for _, held in result.dtypes], ["smallint", "timestamp", "double", "timestamp"])

    def test_instants_stay_instants_where_timestamp_means_one_without_a_zone(self) -> None:
        self.spark.conf.set("spark.sql.timestampType", "TIMESTAMP_NTZ")
        self.addCleanup(self.spark.conf.unset, "spark.sql.timestampType")
        # Every half hour of the night on which New York's clocks went back, so two pairs share a time of day.
        start = datetime(2020, 11, 1, 4, tzinfo=timezone.utc)
        at = F.timestamp_seconds(int(start.timestamp()) + 1800 * F.col("id"))
        df = self.spark.range(8).select(F.lit("A").alias("id"), at.alias("date"), F.col("id").alias("x"))
        result = self.agrees("history", {"sum": "CUMSUM(x)", "before": "LAG(date)"}, df, from_=start)
        self.assertEqual([held for _, held in result.dtypes], ["string", "timestamp", "double", "timestamp"])
        self.agrees("history", {"when": "IF(x > 2, date, null)"}, df)
        self.agrees("latest", "CUMSUM(x)", df, at="2020-11-01T05:00:00Z")

    def test_max_age_as_a_length_of_time(self) -> None:
        # The ids that stop early are 30 days behind the rest.
        fresh, stale = (self.agrees("latest", "Rate", max_age=age).dropna().count() for age in ("10d", "60d"))
        self.assertEqual((fresh, stale), (34, 40))

    def test_batches_that_are_larger_than_a_pipe(self) -> None:
        df = self.spark.range(0, 60_000, 1, 1).select((F.col("id") % 9).alias("id"), F.col("id").alias("date"))
        self.assertEqual(qf.history(df, "DIFF(date)").agg(F.sum("value")).collect()[0][0], 9 * (60_000 - 9))

    def test_the_example_in_the_docs(self) -> None:
        page = (ROOT / "docs/spark.md").read_text()
        ((code, output),) = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.DOTALL)
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, {})
        self.assertEqual(printed.getvalue().strip(), output.strip())

    def test_no_rows(self) -> None:
        self.assertEqual(qf.latest(self.df.where("Rate < 0"), ALTERNATING).collect(), [])

    def test_a_mistake_shows_before_any_job(self) -> None:
        df = self.df.withColumns({"tags": F.array("id"), "text": F.col("date").cast("string")})
        self.spark.sparkContext.setJobGroup("mistakes", "")
        mistakes: list[tuple[str, dict[str, Any], str, str]] = [
            ("RSI(Prize, 14)", {}, "UNKNOWN_COLUMN", "Did you mean Price"),
            ("RSI(Price, 0)", {}, "BAD_ARGUMENT", "n must be"),
            ("SMA(tags, 3)", {}, "UNSUPPORTED_TYPE", "tags is array<string>"),
            ("Price", {"time": "text"}, "BAD_KEY", "Cast it first"),
            ("Price", {"at": "yesterday"}, "BAD_OPTION", "at must be"),
            ("Price", {"command": str(FOLDER / "absent")}, "NO_COMMAND", "No such file"),
        ]
        for formula, options, code, message in mistakes:
            with self.assertRaisesRegex(qf.QuantframeError, message) as raised:
                qf.latest(df, formula, **options)
            self.assertEqual(raised.exception.code, code)
        self.assertEqual(self.spark.sparkContext.statusTracker().getJobIdsForGroup("mistakes"), [])

    def test_an_unknown_id_is_named(self) -> None:
        with self.assertRaisesRegex(qf.QuantframeError, "There is no id 'IBM'"):
            qf.history(self.df, "RSI(Price, 14, ['S1', 'IBM'])")

    def test_rows_with_one_id_and_time_are_named(self) -> None:
        twice = self.df.union(self.df.where("id = 'S1'"))
        with self.assertRaisesRegex(Exception, "Two rows have id S1 and date 2019-"):
            qf.history(twice, "SMA(Price, 3)").collect()

    def test_a_retry_after_a_crash_gives_the_same_result(self) -> None:
        self.agrees("history", "RANK(CRASH_ONCE(Price))", modules=MODULES)
        self.assertTrue((FOLDER / "crashed").exists())

    def test_a_crash_fails_the_task_with_its_own_message(self) -> None:
        with self.assertRaisesRegex(Exception, "ended with status 7. The last words of the process"):
            qf.history(self.df, "CRASH(Price)", modules=MODULES).collect()

    def test_a_missing_node_fails_the_task_with_its_own_message(self) -> None:
        node = FOLDER / "node-of-the-driver"
        node.symlink_to(str(shutil.which("node")))
        result = qf.history(self.df, "Price", command=["env", str(node), str(ROOT / "dist/cli.js")])
        node.unlink()
        with self.assertRaisesRegex(Exception, "node-of-the-driver.: No such file"):
            result.collect()


class Batching(unittest.TestCase):
    def test_a_task_holds_one_batch_of_whole_groups(self) -> None:
        sizes = [700, 1, 300, 5000, 20, 20, 990, 10]
        rows = pa.record_batch({"c0": np.repeat(np.arange(len(sizes)), sizes), "c1": np.arange(sum(sizes))})
        packed = qf._pack(rows, "c0")
        pieces = (packed[start : start + 3] for start in range(0, len(packed), 3))
        tables = qf._whole_groups(pieces, "c0", 1000)
        first = next(tables)
        self.assertLess(first.num_rows, rows.num_rows / 2)
        self.assertIsNotNone(pieces.gi_frame, "the rest is not read yet")  # type: ignore[attr-defined]
        whole = [first, *tables]
        self.assertEqual([len(table) for table in whole], [1001, 5000, 1030, 10])
        self.assertEqual(pa.concat_tables(whole).to_pydict(), rows.to_pydict())


class Packaging(unittest.TestCase):
    def test_pip_installs_the_module_at_the_packages_version(self) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        subprocess.run([*pip, "--target", FOLDER / "site", ROOT / "src/spark"], check=True)
        version = json.loads((ROOT / "package.json").read_text())["version"]
        installed = {path.name for path in (FOLDER / "site").iterdir()} - {"__pycache__"}
        self.assertEqual(installed, {"quantframe_spark.py", f"quantframe_spark-{version}.dist-info"})
