"""Prints seeded cases as JSON, with answers to 50 digits: {function: [[argument, …, answer], …]}."""

import json
import math
import random
import sys
from decimal import ROUND_HALF_UP, Decimal

from mpmath import mp, mpf

mp.dps = 50
random.seed(1)
count = int(sys.argv[1])


def spread(low: float, high: float) -> float:
    """A number whose logarithm is uniform."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def mass(k: int, rate: float) -> mpf:
    return mp.exp(k * mp.log(rate) - rate - mp.loggamma(k + 1))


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


def rounded(x: float, digits: int) -> float:
    return float(Decimal(repr(x)).quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP))


points = [poisson_point() for _ in range(count)]
both = [tails(*point) for point in points]
bases = [spread(1e-4, 1e4) for _ in range(count)]
decimals = [round(random.uniform(-1, 1) * spread(1, 1e9), random.randrange(5)) for _ in range(count)]
cases = {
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
