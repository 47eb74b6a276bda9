"""Quantiles of the beta and Student's t distributions, so that users need not install scipy."""

import math
from functools import lru_cache

_PRECISION = 1e-13
_CLOSE_ENOUGH = 1e-10
_TINY = 1e-300


def beta_cdf(x: float, a: float, b: float) -> float:
    if not 0 < x < 1:
        return float(x >= 1)
    # The continued fraction converges quickly only on the near side of the mean.
    if x > (a + 1) / (a + b + 2):
        return 1 - _lower_tail(1 - x, b, a)
    return _lower_tail(x, a, b)


@lru_cache(maxsize=4096)
def beta_quantile(share: float, a: float, b: float) -> float:
    """The quantile of Beta(a, b), by Newton's method with bisection as a fallback."""
    low, high, x = 0.0, 1.0, a / (a + b)
    while high - low > _PRECISION and 0 < x < 1:
        excess = beta_cdf(x, a, b) - share
        low, high = (x, high) if excess < 0 else (low, x)
        step = excess / max(_kernel(x, a, b) / (x * (1 - x)), _TINY)
        if abs(excess) < _CLOSE_ENOUGH:
            break
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def t_quantile(share: float, freedom: float) -> float:
    """The quantile of Student's t with `freedom` degrees of freedom. `share` must be over 0.5."""
    x = max(beta_quantile(2 * (1 - share), freedom / 2, 0.5), _TINY)
    return math.sqrt(freedom * (1 - x) / x)


def _kernel(x: float, a: float, b: float) -> float:
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta)


def _lower_tail(x: float, a: float, b: float) -> float:
    # Lentz's method on 1 + d1 / (1 + d2 / (1 + ...)).
    fraction, above, below = 1.0, 1.0, 0.0
    for step in range(1, 100_000):
        m = step // 2
        term = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term *= x / ((a + step - 1) * (a + step))
        below = 1 / ((1 + term * below) or _TINY)
        above = (1 + term / above) or _TINY
        fraction *= above * below
        if abs(above * below - 1) < _PRECISION:
            break
    return _kernel(x, a, b) / a / fraction
