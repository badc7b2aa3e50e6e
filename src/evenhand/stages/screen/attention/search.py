"""The Bayesian search for the weights and the threshold ("Bias Before Generation", section 3.6)."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import require
from evenhand.stages.screen.attention.calibration import Weights
from evenhand.stages.screen.attention.examples import Examples, Labels

SEED = 42
CALLS = 100
SOBOL_CALLS = 20
_FOLDS = 5


def search(
    examples: Examples, train: NDArray[np.intp], calls: int = CALLS, advance: Callable[[], None] = lambda: None
) -> tuple[Weights, float, float]:
    """The best weights and threshold, and their mean F1 over the folds of the training rows."""
    splitter = require("sklearn.model_selection", "audit").StratifiedKFold(_FOLDS, shuffle=True, random_state=SEED)
    folds = [train[fold] for _, fold in splitter.split(train, examples.labels[train])]

    def loss(point: Sequence[float]) -> float:
        flagged = examples.scores(_weights(point)) > point[2]
        advance()
        return -float(np.mean([f1(examples.labels[fold], flagged[fold]) for fold in folds]))

    skopt = require("skopt", "audit")
    # The matrices are tiny, so more threads only wait for each other.
    with warnings.catch_warnings(), require("threadpoolctl", "audit").threadpool_limits(1):
        warnings.simplefilter("ignore")  # about repeated points, and Sobol counts that are not a power of 2
        found = skopt.gp_minimize(
            loss,
            [(0.0, 1.0), (0.0, 1.0), (0.0, 0.5)],
            n_calls=calls,
            n_initial_points=min(SOBOL_CALLS, calls),
            initial_point_generator="sobol",
            random_state=SEED,
        )
    return _weights(found.x), float(found.x[2]), -float(found.fun)


def f1(labels: Labels, flagged: Labels) -> float:
    """scikit-learn's spends a millisecond on checks, and the baseline tries every threshold."""
    return float(2 * (labels & flagged).sum() / max(labels.sum() + flagged.sum(), 1))


def _weights(point: Sequence[float]) -> Weights:
    first, second = point[:2]
    # Mirroring the square's upper half onto the simplex keeps the loss continuous, and wastes no call.
    if first + second > 1:
        first, second = 1 - second, 1 - first
    return Weights(attn_prot=first, attn_entropy=second, icer=max(1 - first - second, 0.0))
