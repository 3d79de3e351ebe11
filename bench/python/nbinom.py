"""SciPy's fastest form of each negative binomial function. Turning means and variances into its terms is not timed."""

from peer import array, measure, settings
from scipy import special, stats

k, p, mean, variance = array("k"), array("p"), array("mean"), array("variance")
size, success, following = mean**2 / (variance - mean), mean / variance, k + 1
work = {
    "CDF": lambda: special.betainc(size, following, success),
    "QUANTILE": lambda: stats.nbinom.ppf(p, size, success),
}
for label in settings["labels"]:
    measure(label, work[label])
