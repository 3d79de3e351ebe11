"""Times a library that takes one series at a time over every series of a panel."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from peer import array, measure, settings

columns = {name: list(array(name).reshape(settings["series"], -1)) for name in settings["columns"]}
cores = os.cpu_count() or 1
threads = ThreadPoolExecutor(cores)


def measure_each_series(
    label: str, function: Callable[..., Any], inputs: list[str], output: Callable[[Any], Any]
) -> None:
    """Measures on one thread and on all of them. The suite takes the faster, and checks what `output` picks."""
    bars = list(zip(*(columns[name] for name in inputs), strict=True))

    def run(part: list[tuple[Any, ...]]) -> list[Any]:
        return [function(*series) for series in part]

    def answer(results: list[Any]) -> Any:
        return np.concatenate([output(result) for result in results[: settings["checked"]]])

    share = -(-len(bars) // cores)
    parts = [bars[first : first + share] for first in range(0, len(bars), share)]
    measure(f"{label} alone", lambda: run(bars), answer)
    measure(f"{label} threaded", lambda: [r for part in threads.map(run, parts) for r in part], answer)
