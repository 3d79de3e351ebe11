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


def beta_expansion(count: int) -> list[float]:
    """
    The Taylor coefficients of z / u from the first power on, where u u' = z (1 + g u - h u^2). That of z^n is a sum of
    terms in g^(n - 2i) h^i, listed by i. Each is held as a polynomial in h, with g = 1.
    """

    def product(a: list[list[mpf]], b: list[list[mpf]], n: int, first: int, last: int) -> list[mpf]:
        pairs = [(a[j], b[n - j]) for j in range(first, last + 1)]
        return [sum(x[k] * y[i - k] for x, y in pairs for k in range(i + 1)) for i in range(count)]

    one = [mpf(i == 0) for i in range(count)]
    u, inverse = [one], [one]  # u / z, and z / u
    for n in range(1, count + 1):
        square, cross = [0, *product(u, u, n - 2, 0, n - 2)], product(u, u, n, 1, n - 1)
        u.append([(u[n - 1][i] - square[i]) / (n + 2) - cross[i] / 2 for i in range(count)])
        inverse.append([-c for c in product(u, inverse, n, 1, n)])
    return [float(c) for n in range(1, count + 1) for c in inverse[n][: n // 2 + 1]]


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
fit("PEAK", lambda x: (x + 1) ** x * mp.exp(-x) / mp.factorial(x), chebyshev(0, 16), 10, 10)
print("BETA", beta_expansion(11), sep="\n  ")
print("TEMME", temme(20), sep="\n  ")
print("PEAKS", [float(mp.exp(-k) * mpf(k) ** k / mp.factorial(k)) for k in range(16)], sep="\n  ")
