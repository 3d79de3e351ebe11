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


def sample(work: Callable[[], Any], seconds: float, least: int) -> list[float]:
    """The times of at least so many calls, which take at least so long in all."""
    times: list[float] = []
    while len(times) < least or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times


def measure(
    label: str,
    work: Callable[[], Any],
    answer: Callable[[Any], Any] = lambda result: result,
    seconds: float = settings["seconds"],
    least: int = settings["iterations"],
    once: bool = False,
) -> None:
    """Reports the first and the median time of `work`, sampled as in bench/harness.mjs.

    `answer` turns its result into numbers to check, and is not timed. With `once`, for work that takes a minute,
    the first call is the only one.
    """
    file = f"{uuid.uuid4()}.f64"
    start = time.perf_counter()
    result = work()
    first = time.perf_counter() - start
    np.asarray(answer(result), dtype=np.float64).tofile(folder / file)
    del result
    if not settings["quick"] and not once:
        sample(work, 0.3 * seconds, 1)
    times = [first] if once else sample(work, 0, 1) if settings["quick"] else sample(work, seconds, least)
    print(json.dumps({"label": label, "ms": statistics.median(times) * 1000, "first": first * 1000, "file": file}))
