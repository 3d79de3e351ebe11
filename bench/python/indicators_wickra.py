"""Indicators over every series of a panel, with Wickra's SIMD batch where it has one and its plain batch elsewhere."""

from collections.abc import Callable
from typing import Any

import numpy as np
import wickra
from each_series import measure_each_series
from peer import settings


def indicator(name: str, args: list[float]) -> Callable[..., Any]:
    """An indicator holds the state of one series, so each series gets a new one."""
    kind = getattr(wickra, name)
    batch = getattr(kind, "batch_fast", kind.batch)
    return lambda *series: batch(kind(*args), *series)


def output(index: int) -> Callable[[Any], Any]:
    return lambda result: np.array(result.tolist())[:, index] if isinstance(result, wickra.Matrix) else result


for formula, case in settings["cases"].items():
    measure_each_series(formula, indicator(case["name"], case["args"]), case["inputs"], output(case["output"]))
