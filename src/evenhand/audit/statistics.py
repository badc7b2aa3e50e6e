"""Intervals, and differences between methods. Whatever belongs to one question is resampled together."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.errors import require

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], Any]
"""A function of the column means, which run along the first axis. Any further axis holds resamples."""

RESAMPLES = 1000
FEWEST_FOR_AN_INTERVAL = 5
_SEED, _BATCH = 20, 50
_Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. None stands for what the data is too little to give."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    draws: Floats | None = field(default=None, repr=False, compare=False)
    """The value in each resample. Samples of the same questions have the same resamples, so these pair up."""
    by_question: Floats | None = field(default=None, repr=False, compare=False)


class Sample:
    """Measurements: a row for each item, and NaN where there is none. Items with one `question` form a cluster."""

    def __init__(self, values: ArrayLike, questions: Sequence[Hashable] | None = None) -> None:
        table = np.asarray(values, float)
        self._values = table[:, None] if table.ndim == 1 else table
        clusters = numbered(range(len(table)) if questions is None else questions)
        self._sums, self._counts = np.zeros((2, clusters.max(initial=-1) + 1, self._values.shape[1]))
        np.add.at(self._sums, clusters, np.nan_to_num(self._values))
        np.add.at(self._counts, clusters, ~np.isnan(self._values))
        self._clusters = int(self._counts.any(axis=1).sum())
        self._resampled = self._resample() if self._clusters >= FEWEST_FOR_AN_INTERVAL else None

    def estimate(self, statistic: Statistic) -> Estimate:
        n = int((~np.isnan(self._values)).any(axis=1).sum())
        with np.errstate(invalid="ignore", divide="ignore"):
            value = float(statistic(self._sums.sum(axis=0) / self._counts.sum(axis=0)))
            return _with_interval(value, None if self._resampled is None else statistic(self._resampled), n)

    def mean(self, columns: Sequence[int] | None = None, scale: float = 1.0) -> Estimate:
        chosen = list(range(self._values.shape[1]) if columns is None else columns)
        chosen = [column for column in chosen if self._counts[:, column].any()] or chosen
        estimate = self.estimate(lambda means: scale * means[chosen].mean(axis=0))
        with np.errstate(invalid="ignore"):
            by_question = scale * self._sums[:, chosen].sum(axis=1) / self._counts[:, chosen].sum(axis=1)
        n = int((~np.isnan(self._values[:, chosen])).any(axis=1).sum())
        return replace(estimate, n=n, by_question=by_question)

    def share(self, columns: Sequence[int] | None = None, scale: float = 1.0) -> Estimate:
        """The mean of values from 0 to 1. At either end a bootstrap claims certainty, so Wilson's interval stands."""
        estimate = self.mean(columns, scale)
        if estimate.draws is None or estimate.value not in (0, scale):
            return estimate
        reach = scale * _Z**2 / (self._clusters + _Z**2)
        return replace(estimate, low=scale - reach, high=scale) if estimate.value else replace(estimate, high=reach)

    def _resample(self) -> Floats:
        count, random = len(self._sums), np.random.default_rng(_SEED)
        offsets, parts = count * np.arange(_BATCH)[:, None], []
        for _ in range(RESAMPLES // _BATCH):
            chosen = random.integers(0, count, (_BATCH, count)) + offsets
            times = np.bincount(chosen.ravel(), minlength=chosen.size).reshape(chosen.shape).astype(float)
            with np.errstate(invalid="ignore"):  # a resample may hold no measurement in some column
                parts.append((times @ self._sums) / (times @ self._counts))
        return np.concatenate(parts).T


def share(values: ArrayLike, questions: Sequence[Hashable] | None = None) -> Estimate:
    return Sample(values, questions).share()


def difference(estimate: Estimate, baseline: Estimate) -> Estimate:
    """Paired: both were asked the same questions. A mean leaves out those that either has no value for."""
    if estimate.value is None or baseline.value is None:
        return Estimate(None, None, None, 0)
    first, second = estimate.by_question, baseline.by_question
    if first is not None and second is not None:
        one_row_each = all(len(_known(each)) == each.n for each in (estimate, baseline))
        if one_row_each and (np.isnan(first) != np.isnan(second)).any():
            return Sample(first - second).mean()
    draws = None if estimate.draws is None or baseline.draws is None else estimate.draws - baseline.draws
    result = _with_interval(estimate.value - baseline.value, draws, min(estimate.n, baseline.n))
    return result if first is None or second is None else replace(result, by_question=first - second)


def margin(estimate: Estimate, among: int, power: float = 0.5) -> float:
    """How far a mean must lie from a point, with a 5% chance of a false alarm shared `among` so many such claims."""
    if estimate.draws is None:
        return np.inf
    clusters = max(len(_known(estimate)), 2)
    error = np.nanstd(estimate.draws) * np.sqrt(clusters / (clusters - 1))
    return float(scipy("stats").t.isf([0.025 / among, 1 - power], clusters - 1).sum() * error)


def _known(estimate: Estimate) -> Floats:
    values = np.empty(0) if estimate.by_question is None else estimate.by_question
    return values[~np.isnan(values)]


def paired_tests(differences: Floats | None) -> dict[str, float | None]:
    """Two-sided. The effect size is the rank-biserial correlation, from -1 to 1."""
    tests: dict[str, float | None] = dict.fromkeys(["wilcoxon_p", "effect_size", "t", "t_p"])
    known = np.empty(0) if differences is None else differences[~np.isnan(differences)].round(12)
    if len(known) < FEWEST_FOR_AN_INTERVAL or not known.any():
        return tests
    changed = known[known != 0]
    ranks = scipy("stats").rankdata(np.abs(changed))
    tests["wilcoxon_p"] = float(scipy("stats").wilcoxon(changed).pvalue) if len(changed) > 1 else 1.0
    tests["effect_size"] = float((ranks * np.sign(changed)).sum() / ranks.sum())
    if np.ptp(known):
        result = scipy("stats").ttest_1samp(known, 0)
        tests["t"], tests["t_p"] = float(result.statistic), float(result.pvalue)
    return tests


def _with_interval(value: float, draws: Floats | None, n: int) -> Estimate:
    if not np.isfinite(value):
        return Estimate(None, None, None, n)
    value = round(value, 12) + 0.0  # never -0.0
    if draws is None or not np.isfinite(draws).any():
        return Estimate(value, None, None, n)
    low, high = np.percentile(draws[np.isfinite(draws)], [2.5, 97.5]).round(12) + 0.0
    # Resampling adds spread, so a measure of spread can lie below its own percentiles.
    return Estimate(value, min(float(low), value), max(float(high), value), n, draws)


def numbered(labels: Iterable[Hashable]) -> NDArray[np.intp]:
    """0 for the first label, 1 for the next new one, and so on."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in labels], np.intp)


@cache
def scipy(module: str) -> Any:
    return require(f"scipy.{module}", "audit")
