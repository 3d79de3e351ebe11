"""Indicators over every series of a panel, with TA-Lib."""

from collections.abc import Callable
from typing import Any

import talib
from each_series import measure_each_series
from peer import settings


def indicator(name: str, args: list[float]) -> Callable[..., Any]:
    function = getattr(talib, name)
    return lambda *series: function(*series, *args)


def output(index: int) -> Callable[[Any], Any]:
    return lambda result: result[index] if isinstance(result, tuple) else result


for formula, case in settings["cases"].items():
    measure_each_series(formula, indicator(case["name"], case["args"]), case["inputs"], output(case["output"]))
