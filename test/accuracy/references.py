"""Prints seeded cases as JSON, with answers to 20 digits or more: {function: [[argument, …, answer], …]}."""

import itertools
import json
import math
import random
import sys
from decimal import ROUND_HALF_UP, Decimal, getcontext
from statistics import NormalDist

from mpmath import mp, mpf

mp.dps = getcontext().prec = 80
random.seed(1)
count = int(sys.argv[1])


def spread(low: float, high: float) -> float:
    """A number whose logarithm is uniform."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def log_mass(k: int, rate: float) -> mpf:
    return k * mp.log(rate) - rate - mp.loggamma(k + 1)


def mass(k: int, rate: float) -> mpf:
    return mp.exp(log_mass(k, rate))


def tails(k: int, rate: float) -> tuple[mpf, mpf]:
    """P(X <= k) and P(X > k). The outer one is summed in big integers, since mpmath's gammainc fails at large rates."""
    top, bottom = rate.as_integer_ratio()
    below = k + 1 < rate
    first = j = k if below else k + 1
    term, total = 1 << 100, 0
    while term:
        total += term
        term = term * j * bottom // top if below else term * top // (bottom * (j + 1))
        j += -1 if below else 1
    outer = mass(first, rate) * total / 2**100
    return (outer, 1 - outer) if below else (1 - outer, outer)


def poisson_point() -> tuple[int, float]:
    """From the bulk, the far tails, tiny rates, or the borders between the kernel's methods."""
    rate = spread(1e-3, random.choice([100, 1e5, 1e9]))
    small = random.randrange(60)
    large = int(spread(20, 8000))
    return random.choice(
        [
            (max(0, int(rate + random.gauss(0, 2) * math.sqrt(rate))), rate),
            (max(0, int(rate + random.uniform(-38, 38) * (math.sqrt(rate) + 3))), rate),
            (small, spread(0.01, 1000)),
            (small, spread(1e-300 ** (1 / (small + 1)), 1)),
            (large, large * spread(0.3, 3)),
            (large, (large + 1) * random.choice([0.45, 0.5**0.5, 1, 2**0.5, 1.9]) * random.uniform(0.99, 1.01)),
        ]
    )


def beta_fraction(a: Decimal, b: Decimal, x: Decimal) -> mpf:
    """The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method."""
    value = c = Decimal(1)
    d = Decimal(0)
    for m in itertools.count():
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        before = value
        for term in (odd, even):
            c, d = 1 + term / c, 1 / (1 + term * d)
            value *= c * d
        if abs(value / before - 1) < 1e-40:
            break
    return mpf(str(value))


def nbinom(k: int, mean: float, variance: float) -> dict[str, mpf]:
    """The negative binomial's mass, tails and loss at k."""
    if variance == mean:
        pmf, (lower, upper) = mass(k, mean), tails(k, mean)
        return {"Pmf": pmf, "Cdf": lower, "Sf": upper, "Loss": (mpf(mean) - k) * upper + mean * pmf}
    p = Decimal(mean) / Decimal(variance)
    size = Decimal(mean) * p / (1 - p)
    r, chance = mpf(str(size)), mpf(str(p))
    gammas = mp.loggamma(r + k) - mp.loggamma(r) - mp.loggamma(k + 1)
    pmf = mp.exp(gammas + r * mp.log(chance) + k * mp.log(1 - chance))
    front = pmf * (r + k) * (1 - chance)
    if p < (size + 1) / (size + k + 3):
        lower = front / (r * beta_fraction(size, Decimal(k + 1), p))
        upper = 1 - lower
    else:
        upper = front / ((k + 1) * beta_fraction(Decimal(k + 1), size, 1 - p))
        lower = 1 - upper
    return {"Pmf": pmf, "Cdf": lower, "Sf": upper, "Loss": (mpf(mean) - k) * upper + front / chance}


def nbinom_point() -> tuple[int, float, float]:
    """From next to the Poisson to far from it, in the bulk, the tails, and at the borders between the methods."""
    mean = spread(*random.choice([(1e-8, 1), (0.01, 100), (10, 1e4), (1e3, 1e9)]))
    by_size = mean / spread(*random.choice([(0.02, 0.1), (0.1, 100), (20, 50)]))
    excess = random.choice([0, spread(1e-15, 1e-3), spread(1e-3, 100), spread(1, 1e11), max(by_size, 1e-15)])
    variance = mean * (1 + excess)
    k = random.choice(
        [
            mean + random.gauss(0, 2) * math.sqrt(variance),
            mean + random.uniform(-38, 38) * (math.sqrt(variance) + 3),
            mean + excess * spread(0.01, 600),
            mean + excess * random.uniform(1.8, 2.2),
            mean * spread(0.3, 3),
            random.randrange(80),
        ]
    )
    return max(0, int(k)), mean, variance


def crps(actual: int, mean: float, variance: float) -> mpf:
    """The mean distance to the actual value, less half of that between two draws."""
    m, v = mpf(mean), mpf(variance)
    if v == m:
        half = m * mp.exp(-2 * m) * (mp.besseli(0, 2 * m) + mp.besseli(1, 2 * m))
    else:
        half = v * mp.hyp2f1(m * m / (v - m) + 1, 0.5, 2, -4 * v * (v - m) / m**2)
    return 2 * nbinom(actual, mean, variance)["Loss"] + actual - m - half


def scored_point() -> tuple[int, float, float]:
    mean = spread(0.05, 3000)
    variance = random.choice([mean, mean + mean**2 / spread(0.05, 100)])
    return max(0, int(random.gauss(mean, 2 * math.sqrt(variance)))), mean, variance


def log_tails(k: int, rate: float) -> tuple[mpf, mpf]:
    lower, upper = tails(k, rate)
    return (mp.log(lower), mp.log1p(-lower)) if lower < upper else (mp.log1p(-upper), mp.log(upper))


def normal_quantile(p: float) -> mpf:
    """Newton's method, from the standard library's answer."""
    z = mpf(NormalDist().inv_cdf(p))
    for _ in range(2):
        z -= (mp.ncdf(z) - p) / mp.npdf(z)
    return z


def rounded(x: float, digits: int) -> float:
    return float(Decimal(repr(x)).quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP))


points = [poisson_point() for _ in range(count)]
both = [tails(*point) for point in points]
bases = [spread(1e-4, 1e4) for _ in range(count)]
decimals = [round(random.uniform(-1, 1) * spread(1, 1e9), random.randrange(5)) for _ in range(count)]
dispersed = [(point, nbinom(*point)) for point in (nbinom_point() for _ in range(count // 4))]
few = range(count // 50)
remote = points[: len(few)] + [(int(spread(1, 1e12)), spread(*random.choice([(1e-310, 1), (1, 1e9)]))) for _ in few]
remote += [(int(rate + random.uniform(-200, 200) * math.sqrt(rate)), rate) for rate in (spread(1e5, 1e9) for _ in few)]
logs = [(point, log_tails(*point)) for point in remote]
chances = [random.choice([random.random(), spread(1e-300, 1), 0.5 - spread(1e-12, 0.1)]) for _ in few]
cases = {
    **{f"nbinom{name}": [[*point, answers[name]] for point, answers in dispersed] for name in dispersed[0][1]},
    "nbinomCrps": [[*point, crps(*point)] for point in (scored_point() for _ in few)],
    "poissonLogPmf": [[*point, log_mass(*point)] for point in remote],
    "poissonLogCdf": [[*point, lower] for point, (lower, _) in logs],
    "poissonLogSf": [[*point, upper] for point, (_, upper) in logs],
    "normalCdf": [[z, 0, 1, mp.ncdf(z)] for z in (random.uniform(-37, 9) for _ in few)],
    "normalQuantile": [[p, 0, 1, normal_quantile(p)] for p in chances],
    "poissonPmf": [[*point, mass(*point)] for point in points],
    "poissonCdf": [[*point, lower] for point, (lower, _) in zip(points, both, strict=True)],
    "poissonSf": [[*point, upper] for point, (_, upper) in zip(points, both, strict=True)],
    "exp": [[x, mp.exp(x)] for x in (random.choice([-1, 1]) * spread(1e-3, 709) for _ in range(count))],
    "log": [[x, mp.log(x)] for x in (spread(*random.choice([(0.5, 2), (1e-320, 1e308)])) for _ in range(count))],
    "pow": [[x, y, mpf(x) ** y] for x, y in ((x, random.uniform(-70, 70)) for x in bases)],
    "round": [[x, digits, rounded(x, digits)] for x, digits in ((x, random.randrange(-3, 5)) for x in decimals)],
}
LARGEST = {"sin": 1e9, "cos": 1e9, "tan": 1e9, "asin": 1, "acos": 1, "atan": 1e9, "sinh": 700, "cosh": 700, "tanh": 50}
for name, largest in LARGEST.items():
    arguments = [random.choice([-1, 1]) * spread(1e-6, largest) for _ in range(count // 5)]
    cases[name] = [[x, getattr(mp, name)(x)] for x in arguments]
cases["log10"] = [[x, mp.log10(x)] for x in bases]
print(json.dumps(cases, default=float))
