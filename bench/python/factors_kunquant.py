"""A set of factors compiled by KunQuant for this machine's widest vectors, on data that is already in its layout."""

import os
import platform
from pathlib import Path
from typing import Any

import numpy as np
from KunQuant import Op, ops
from KunQuant.Driver import KunCompilerConfig
from KunQuant.jit import cfake
from KunQuant.runner import KunRunner
from KunQuant.Stage import Function
from peer import array, measure, settings
from steps import Functions, translate

series, days = settings["series"], settings["days"]
cpu = Path("/proc/cpuinfo")
LANES = 8 if cpu.exists() and "avx512dq" in cpu.read_text() else 2 if platform.machine() in ("arm64", "aarch64") else 4

MEAN = """
    T mean = 0;
    for (size_t i = 0; i < num_stocks; i++) mean += input_0[i];
    mean /= num_stocks;
"""


class Demean(ops.GenericCrossSectionalOp):  # type: ignore[misc]
    """KunQuant has no such operator, and takes new cross-sections as C++."""

    def __init__(self, x: Any) -> None:
        super().__init__([x], None)

    def generate_head(self) -> str:
        return ""

    def generate_body(self) -> str:
        return MEAN + "for (size_t i = 0; i < num_stocks; i++) output_0[i] = input_0[i] - mean;"


class Standardise(Demean):
    def generate_body(self) -> str:
        return f"""{MEAN}
            T squares = 0;
            for (size_t i = 0; i < num_stocks; i++) squares += (input_0[i] - mean) * (input_0[i] - mean);
            T scale = 1 / std::sqrt(squares / (num_stocks - 1));
            for (size_t i = 0; i < num_stocks; i++) output_0[i] = (input_0[i] - mean) * scale;
        """


FUNCTIONS: Functions = {
    "unary-": lambda x: x * -1 if isinstance(x, Op.OpBase) else -x,
    "ABS": ops.Abs,
    "SIGN": ops.Sign,
    "SQRT": ops.Sqrt,
    "LOG": ops.Log,
    "LEAST": lambda x, limit: ops.Min(x, Op.ConstantOp(limit)),
    "GREATEST": lambda x, limit: ops.Max(x, Op.ConstantOp(limit)),
    "IF": ops.Select,
    "LAG": ops.BackRef,
    "DIFF": lambda x, n: x - ops.BackRef(x, n),
    "SUM": ops.WindowedSum,
    "SMA": ops.WindowedAvg,
    "WMA": ops.DecayLinear,
    "MIN": ops.WindowedMin,
    "MAX": ops.WindowedMax,
    "VAR": ops.WindowedVar,
    "STDDEV": ops.WindowedStddev,
    "COV": lambda x, y, n: ops.WindowedCovariance(x, n, y),
    "CORR": lambda x, y, n: ops.WindowedCorrelation(x, n, y),
    "TS_RANK": lambda x, n: ops.TsRank(x, n) / n,
    "EMA": ops.ExpMovingAvg,
    "PERCENTILE": lambda x: (Op.Rank(x) * series - 1) * (100 / (series - 1)),
    "ZSCORE": Standardise,
    "DEMEAN": Demean,
    "SCALE": Op.Scale,
}

builder = Op.Builder()
with builder:
    for index, factor in enumerate(translate(Op.Input, FUNCTIONS)):
        Op.Output(factor, f"f{index}")
# Of the layouts and options, these are the fastest here.
options = {"no_fast_stat": "no_warn", "no_skip_list": True}
config = KunCompilerConfig(dtype="double", blocking_len=LANES, input_layout="STs", output_layout="STs", options=options)
library = cfake.compileit([("factors", Function(builder.ops), config)], "factors", cfake.CppCompilerConfig())
module = library.getModule("factors")
# The calling thread works too.
executor = KunRunner.createMultiThreadExecutor(max(1, (os.cpu_count() or 1) - 1))
inputs = {
    name: np.ascontiguousarray(array(name).reshape(-1, LANES, days).transpose(0, 2, 1))
    for name in ("Open", "High", "Low", "Close", "Volume")
}


def answer(results: dict[str, Any]) -> Any:
    by_series = (results[f"f{index}"].transpose(0, 2, 1).ravel() for index in range(len(settings["outputs"])))
    return np.concatenate([values[: settings["checked"] * days] for values in by_series])


measure("KunQuant", lambda: KunRunner.runGraph(executor, module, inputs, 0, days), answer)
