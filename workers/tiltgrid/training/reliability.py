"""The statistics of confidence: fitting a curve, how true it is, and what few bills can show."""

from collections.abc import Sequence
from math import exp, lgamma, log

import numpy as np

from tiltgrid.extraction.decoding.confidence import log_odds
from tiltgrid.training.scoring import Outcome

# With a handful of wrong values to learn from, a curve stays near the network's own.
_PRIOR = np.array([1.0, 0.0])
_PRIOR_SPREAD = np.array([0.5, 1.5])
_LEAST_SLOPE = 0.05
_BINS = (0.5, 0.8, 0.9, 0.95, 0.99)


def fitted_curve(outcomes: Sequence[Outcome]) -> list[float]:
    """Slope and offset by logistic regression (Platt scaling)."""
    inputs = np.array([[log_odds(o.confidence), 1] for o in outcomes]).reshape(-1, 2)
    right = np.array([outcome.right for outcome in outcomes])
    # A bound on the curvature, with which no step can overshoot.
    step = np.linalg.inv(inputs.T @ inputs / 4 + np.diag(_PRIOR_SPREAD**-2))
    curve = _PRIOR.copy()
    for _ in range(2000):
        expected = 0.5 + 0.5 * np.tanh(inputs @ curve / 2)
        curve += step @ (inputs.T @ (right - expected) - (curve - _PRIOR) / _PRIOR_SPREAD**2)
    slope, offset = curve.round(3).tolist()
    return [max(slope, _LEAST_SLOPE), offset]


def reliability(outcomes: Sequence[Outcome]) -> list[dict[str, float]]:
    """For each band of confidence, how many values fall in it, and how many of them are right."""
    confidences = np.array([outcome.confidence for outcome in outcomes])
    right = np.array([outcome.right for outcome in outcomes])
    bands = np.digitize(confidences, _BINS)
    return [
        {
            "from": (0, *_BINS)[band],
            "values": int((bands == band).sum()),
            "confidence": round(float(confidences[bands == band].mean()), 3),
            "right": round(float(right[bands == band].mean()), 3),
        }
        for band in np.unique(bands)
    ]


def error_bound(wrong: int, count: int) -> float:
    """The error rate that can be ruled out with 95% confidence (Clopper-Pearson, one-sided)."""

    def chance_of_so_few(rate: float) -> float:
        ways = (lgamma(count + 1) - lgamma(k + 1) - lgamma(count - k + 1) for k in range(wrong + 1))
        return sum(exp(w + k * log(rate) + (count - k) * log(1 - rate)) for k, w in enumerate(ways))

    if wrong >= count:
        return 1.0
    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if chance_of_so_few(middle) > 0.05 else (low, middle)
    return high
