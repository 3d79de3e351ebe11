"""Prints generated demand as JSON, with each peer's forecast of the row after each row, or null where it has none."""

import json
from typing import Any

import numpy as np
from statsforecast.models import TSB, CrostonClassic, CrostonSBA, SimpleExponentialSmoothing
from statsmodels.tsa.holtwinters import ExponentialSmoothing

random = np.random.default_rng(1)
steps = np.arange(150)
regular = random.poisson((20 + steps / 5) * (1 + 0.5 * np.sin(2 * np.pi * steps / 7))).astype(float)
intermittent = (random.poisson(4, len(steps)) * (random.random(len(steps)) < 0.3) * (steps > 2)).astype(float)


def holt_winters(season: int, alpha: float, beta: float, gamma: float, phi: float) -> list[float | None]:
    """From the mean of the first season, which is a single row for Holt's method. The last row is left out."""
    first = regular[:season]
    seasonal = {"seasonal": "add", "seasonal_periods": season, "initial_seasonal": first - first.mean()}
    model = ExponentialSmoothing(
        regular[season:],
        trend="add",
        damped_trend=True,
        initialization_method="known",
        initial_level=first.mean(),
        initial_trend=0,
        **(seasonal if season > 1 else {}),
    )
    fit = model.fit(alpha, beta, gamma if season > 1 else None, phi, optimized=False)
    return [None] * (season - 1) + list(fit.fittedvalues)


def each_row(model: Any, y: Any) -> list[float]:
    return [float(model.forecast(y[:end], 1)["mean"][0]) for end in range(1, len(y) + 1)]


cases = [
    ("statsforecast", "ses", regular, [0.3], each_row(SimpleExponentialSmoothing(0.3), regular)),
    ("statsmodels", "holt", regular, [0.4, 0.2, 0.9], holt_winters(1, 0.4, 0.2, 0, 0.9)),
    ("statsmodels", "holt", regular, [0.1, 0.05], holt_winters(1, 0.1, 0.05, 0, 1)),
    ("statsmodels", "holtWinters", regular, [7, 0.2, 0.1, 0.3, 0.95], holt_winters(7, 0.2, 0.1, 0.3, 0.95)),
    ("statsforecast", "croston", intermittent, [], each_row(CrostonSBA(), intermittent)),
    ("statsforecast", "croston", intermittent, [0.1, 0], each_row(CrostonClassic(), intermittent)),
    ("statsforecast", "tsb", intermittent, [0.2, 0.05], each_row(TSB(0.2, 0.05), intermittent)),
]
print(json.dumps(cases, default=list))
