"""Indicators over every series of a panel, with TA-Lib."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import talib
from peer import array, measure, settings

columns = {name: list(array(name).reshape(settings["series"], -1)) for name in settings["columns"]}
cores = os.cpu_count() or 1
threads = ThreadPoolExecutor(cores)


def compare(label: str, function: Callable[..., Any], case: dict[str, Any]) -> None:
    """Times a function on one thread and on all of them. The suite takes the faster."""
    bars = list(zip(*(columns[name] for name in case["inputs"]), strict=True))

    def run(part: list[tuple[Any, ...]]) -> list[Any]:
        return [function(*series, *case["args"]) for series in part]

    def answer(results: list[Any]) -> Any:
        return np.concatenate(
            [r[case["output"]] if isinstance(r, tuple) else r for r in results[: settings["checked"]]]
        )

    share = -(-len(bars) // cores)
    parts = [bars[first : first + share] for first in range(0, len(bars), share)]
    measure(f"{label} alone", lambda: run(bars), answer, seconds=0.1)
    measure(f"{label} threaded", lambda: [r for part in threads.map(run, parts) for r in part], answer, seconds=0.1)


for formula, case in settings["cases"].items():
    compare(formula, getattr(talib, case["name"]), case)
