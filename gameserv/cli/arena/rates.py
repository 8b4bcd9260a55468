"""How sure a win rate is."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def interval(count: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sound at rates near 0 and 1."""
    centre = count + _Z**2 / 2
    spread = _Z * sqrt(count * (games - count) / games + _Z**2 / 4)
    scale = games + _Z**2
    return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)
