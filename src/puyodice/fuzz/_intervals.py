"""What a sample says about a share of its space."""

import math
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, with the continuity correction that small counts need."""

    def bound(side: int) -> float:
        seen = count + side / 2
        reach = _Z * math.sqrt(seen * (total - seen) / total + _Z**2 / 4)
        return (seen + _Z**2 / 2 + side * reach) / (total + _Z**2)

    return bound(-1) if count else 0.0, bound(1) if count < total else 1.0
