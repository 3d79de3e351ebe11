"""Prints the coefficient tables of assembly/math, lowest power first, with each fit's largest relative error."""

from collections.abc import Callable

from mpmath import mp, mpf

mp.dps = 60


def fit(name: str, exact: Callable[[mpf], mpf], nodes: list[mpf], above: int, below: int = 1) -> None:
    """A rational function with so many terms above and below the line, by reweighted least squares."""
    values = [exact(x) for x in nodes]
    bottom = [mpf(1)]
    for _ in range(8 if below > 1 else 1):
        weights = [1 / (y * mp.polyval(bottom[::-1], x)) for x, y in zip(nodes, values, strict=True)]
        points = list(zip(nodes, values, weights, strict=True))
        rows = [[w * x**i for i in range(above)] + [-w * y * x**i for i in range(1, below)] for x, y, w in points]
        solution = list(mp.lu_solve(mp.matrix(rows), mp.matrix([w * y for _, y, w in points])))
        top, bottom = solution[:above], [mpf(1), *solution[above:]]
    error = max(abs(mp.polyval(top[::-1], x) / mp.polyval(bottom[::-1], x) / y - 1) for x, y, _ in points)
    print(name, mp.nstr(error, 2), [float(c) for c in top], [float(c) for c in bottom], sep="\n  ")


def chebyshev(low: float, high: float) -> list[mpf]:
    """Points that crowd towards both ends, where a least-squares fit would otherwise be worst."""
    return [low + (high - low) * (1 - mp.cospi((i + mpf(0.5)) / 60)) / 2 for i in range(60)]


def temme(count: int) -> list[float]:
    """The Taylor coefficients of eta / (x - 1) from the first power on, where eta^2 / 2 = x - 1 - log(x)."""
    x = [mpf(0), mpf(1)]
    for n in range(2, count + 2):
        x.append(x[n - 1] / (n + 1) - sum(x[j] * x[n + 1 - j] for j in range(2, n)) / 2)
    inverse = [mpf(1)]
    for n in range(1, count + 1):
        inverse.append(-sum(x[j + 1] * inverse[n - j] for j in range(1, n + 1)))
    return [float(c) for c in inverse[1:]]


fit("EXP", lambda r: (mp.expm1(r) - r) / r**2, chebyshev(-0.3466, 0.3466), 10)
fit("ATANH", lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z, chebyshev(0, 0.02944), 8)
fit("ATAN", lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, chebyshev(0, 0.1716), 12)
fit("MILLS", lambda z: mp.ncdf(-z) / mp.npdf(z), [4 * t / (1 - t) for t in chebyshev(0, 0.91)], 10, 10)
fit(
    "PROBIT",
    lambda t: t - mp.findroot(lambda z: mp.log(mp.ncdf(-z)) + t * t / 2, t),
    [1 / u for u in chebyshev(0.025, 0.85)],
    4,
    4,
)
print("TEMME", temme(20), sep="\n  ")
print("PEAKS", [float(mp.exp(-k) * mpf(k) ** k / mp.factorial(k)) for k in range(16)], sep="\n  ")
