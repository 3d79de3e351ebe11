"""The Python half of bench/python.mjs: reads its inputs, times a peer, and hands back the answer."""

import json
import statistics
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

folder = Path(sys.argv[1])
settings: dict[str, Any] = json.loads(sys.argv[2])


def array(name: str) -> NDArray[np.float64]:
    """An input array, by the name that the suite gave it."""
    return np.fromfile(folder / f"{name}.f64")


def measure(
    label: str,
    work: Callable[[], Any],
    answer: Callable[[Any], Any] = lambda result: result,
    seconds: float = 0.5,
    least: int = 5,
) -> None:
    """Reports the median time of `work`. `answer` turns its result into numbers to check, and is not timed."""
    file = f"{uuid.uuid4()}.f64"
    np.asarray(answer(work()), dtype=np.float64).tofile(folder / file)
    times: list[float] = []
    while not times or (not settings["quick"] and (len(times) < least or sum(times) < seconds)):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(json.dumps({"label": label, "ms": statistics.median(times) * 1000, "file": file}))
