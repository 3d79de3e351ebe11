"""Candlestick patterns over every series of a panel, with TA-Lib: each alone, and all together."""

from typing import Any

import numpy as np
import talib
from each_series import measure_each_series
from peer import settings

PRICES = settings["columns"]
patterns = [getattr(talib, name) for name in settings["together"]]


def all_patterns(*prices: Any) -> list[Any]:
    return [pattern(*prices) for pattern in patterns]


for name in settings["alone"]:
    measure_each_series(name, getattr(talib, name), PRICES, lambda result: result)
if patterns:
    measure_each_series("together", all_patterns, PRICES, np.concatenate)
