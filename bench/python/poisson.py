"""SciPy's fastest form of each Poisson function."""

import numpy as np
from peer import array, measure, settings
from scipy import special, stats

k, p, rate = array("k"), array("p"), array("rate")
few = rate[: settings["forecasts"], None]
work = {
    "PMF": lambda: np.exp(special.xlogy(k, rate) - special.gammaln(k + 1) - rate),
    "CDF": lambda: special.pdtr(k, rate),
    "SF": lambda: special.pdtrc(k, rate),
    "QUANTILE": lambda: stats.poisson.ppf(p, rate),
    "table": lambda: special.pdtr(np.arange(settings["upTo"] + 1.0), few).ravel(),
}
for label in settings["labels"]:
    measure(label, work[label])
