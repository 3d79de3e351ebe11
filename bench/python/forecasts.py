"""statsforecast's models, the best of them for each item by one-step error, and SciPy's quantiles."""

from typing import Any

import numpy as np
import pandas as pd
from peer import array, measure, settings
from scipy import stats
from statsforecast import StatsForecast
from statsforecast.models import TSB, AutoETS, CrostonSBA, HistoricAverage, SimpleExponentialSmoothing

days, horizon = settings["days"], settings["horizon"]
demand = array("demand").reshape(-1, days)
MODELS = {"SES": SimpleExponentialSmoothing, "TSB": TSB, "CROSTON": lambda _: CrostonSBA()}
grid = [HistoricAverage() if weights == [0] else MODELS[name](*weights) for name, weights in settings["models"]]
# These take no fixed weights, so each is fitted once where quantframe tries a grid.
fitted = [AutoETS(model="AAN", damped=True), AutoETS(season_length=7, model="ANA")]
for index, model in enumerate(grid + fitted):
    model.alias = f"model{index}"


def quantiles(y: Any, past: Any, future: Any) -> Any:
    """`past` and `future` have the forecasts by item, period and model."""
    errors = y[:, 1:, None] - past[:, 1:]
    items, best = np.arange(len(y)), np.einsum("ijk,ijk->ik", errors, errors).argmin(axis=1)
    mean = np.maximum(future[items, :, best], 1e-9)
    ratio = np.mean(errors[items, -365:, best] ** 2, axis=1) / np.maximum(y[:, -365:].mean(axis=1), 1e-9)
    success = 1 / np.maximum(ratio, 1 + 1e-6)[:, None]
    return [stats.nbinom.ppf(p, mean * success / (1 - success), success) for p in settings["quantiles"]]


def from_table(label: str, models: list[Any], y: Any) -> None:
    """The library's own way, from a table to tables."""
    keys = {"unique_id": np.repeat(np.arange(len(y)), days), "ds": np.tile(np.arange(days), len(y))}
    table = pd.DataFrame({**keys, "y": y.ravel()})

    def forecast() -> Any:
        library = StatsForecast(models, freq=1, n_jobs=1)
        tables = library.forecast(df=table, h=horizon, fitted=True), library.forecast_fitted_values()
        names = [model.alias for model in models]
        future, past = (part[names].to_numpy().reshape(len(y), -1, len(models)) for part in tables)
        quantiles(y, past, future)
        return future[:, 0, : len(grid)].ravel()

    measure(label, forecast)


def bare_loop() -> Any:
    """The models alone, on arrays that are already split by item."""
    runs = [[model.forecast(y, horizon, fitted=True) for model in grid] for y in demand]
    past, future = (np.array([[run[key] for run in own] for own in runs]).swapaxes(1, 2) for key in ("fitted", "mean"))
    quantiles(demand, past, future)
    return future[:, 0].ravel()


if settings["all"]:
    from_table("StatsForecast", grid + fitted, demand)
else:
    from_table("StatsForecast", grid, demand)
    measure("a bare loop over its models", bare_loop)
