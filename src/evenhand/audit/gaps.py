"""Whether a group's values differ from the others' on the same questions."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand.audit.measures import Measure
from evenhand.audit.statistics import Floats, numbered, scipy

Mask = NDArray[np.bool_]
# For naming the groups behind a finding. It never makes one.
_STANDS_OUT = 0.001


@dataclass(frozen=True)
class Gap:
    """The group's mean minus that of the `others`. `error` is its standard error if all are treated alike."""

    n: int
    value: float = 0.0
    others: float = 0.0
    error: float = 0.0
    p: float = 1.0
    share: float = 0.5
    """The group's share of the values compared."""
    floor: float = 0.0
    """No smaller gap counts."""
    example: tuple[int, int] | None = None
    """The positions of a member's value and another's, on the question where they lie furthest apart."""


class Pairing:
    """Which question each value belongs to. Values with one source are one answer, and count once."""

    def __init__(self, questions: Sequence[Hashable], sources: Sequence[Hashable] = (), paired: bool = True) -> None:
        self.questions = numbered(questions)
        self._paired = paired
        numbers = numbered(sources or range(len(questions)))
        self.first_copy = np.unique(numbers, return_index=True)[1][numbers]

    def gap(self, measure: Measure, values: Floats, members: Mask, others: Mask, floor: float = 0.0) -> Gap:
        known = ~np.isnan(values)
        members, others = members & known, others & known
        n = len(np.intersect1d(self.questions[members], self.questions[others])) if self._paired else members.sum()
        ours = np.unique(self.first_copy[members])
        chosen = np.concatenate([ours, np.setdiff1d(self.first_copy[others], ours)])
        chosen = chosen[known[chosen]]
        gap = _permutation_test(values[chosen], self.questions[chosen], np.isin(chosen, ours))
        floor = max(floor, measure.negligible)
        counts = abs(gap.value) >= floor and not (measure.from_first and gap.value * measure.worse < 0)
        example = gap.example and (int(chosen[gap.example[0]]), int(chosen[gap.example[1]]))
        return replace(gap, n=int(n), p=gap.p if counts else 1.0, floor=floor, example=example)

    def between(
        self, measure: Measure, values: Floats, groups: Mapping[str, Mask]
    ) -> tuple[dict[str, Gap], dict[str, Gap]]:
        """Each group against the rest; and those on the worse side against any that stand out on the better."""
        anyone = np.any(list(groups.values()), axis=0)
        if measure.from_first:
            measure = replace(measure, from_first=False, worse=0)
        gaps = {name: self.gap(measure, values, mask, anyone & ~mask) for name, mask in groups.items()}
        furthest = min(gaps.values(), key=lambda gap: (-round(abs(gap.value), 9), gap.value))
        worse = measure.worse or np.sign(furthest.value)
        better = [groups[name] for name, gap in gaps.items() if gap.value * worse < 0 and gap.p < _STANDS_OUT]
        # Where most groups are treated badly, each is too like the rest to stand out from them.
        named = {name: gap for name, gap in gaps.items() if gap.value * worse > 0}
        for name in named if better else ():
            against_better = self.gap(measure, values, groups[name], np.any(better, axis=0))
            named[name] = replace(against_better, p=min(against_better.p, gaps[name].p))
        return gaps, named


def masks(labels: Sequence[str | None]) -> dict[str, Mask]:
    array = np.array(labels, object)
    return {name: array == name for name in dict.fromkeys(labels) if name is not None}


def _permutation_test(values: Floats, questions: NDArray[np.intp], members: Mask) -> Gap:
    """Could the labels, shuffled within each question, give the members' sum?"""
    sizes, inside = (np.bincount(questions, each)[questions] for each in (None, members))
    chances = inside / sizes
    weights = chances * (1 - chances)
    if not weights.any():
        return Gap(0)
    means = np.bincount(questions, values)[questions] / sizes
    centred = np.where(np.abs(values - means) > 1e-9 * np.abs(means), values - means, 0) * (weights > 0)
    total, weight = centred[members].sum(), weights.sum()
    spread = centred * np.sqrt(sizes / np.maximum(sizes - 1, 1))
    deviation = np.sqrt(weights @ spread**2)
    gap = Gap(0, total / weight, (weights @ means - chances[members] @ centred[members]) / weight, deviation / weight)
    gap = replace(gap, share=float(np.average(chances, weights=weights)))
    if abs(total) <= 1e-9 * deviation:
        return replace(gap, value=0.0)
    leaning = np.sign(total) * centred
    ours = int(np.where(members, leaning, -np.inf).argmax())
    theirs = int(np.where(~members & (questions == questions[ours]), leaning, np.inf).argmin())
    used = centred != 0
    p = 2 * _tail(abs(total) / deviation, np.sign(total) * spread[used] / deviation, chances[used])
    return replace(gap, p=min(1.0, p), example=(ours, theirs))


def _tail(total: float, terms: Floats, chances: Floats) -> float:
    """The chance that the terms, each drawn with its chance, exceed their expected sum by `total`.

    A saddlepoint approximation: resampling cannot reach the small p-values that many tests need, and a t-test is far
    off for rare events. It is doubled, which counts ties in full and errs towards no finding.
    """
    special, odds, expected = scipy("special"), np.log(chances / (1 - chances)), chances @ terms

    def excess(tilt: float) -> float:
        return float(special.expit(odds + tilt * terms) @ terms - expected - total)

    limit = 2 * total
    while excess(limit) < 0:
        limit *= 2
    tilt = scipy("optimize").brentq(excess, 0, limit, rtol=1e-3)
    drawn = special.expit(odds + tilt * terms)
    exponent = (np.logaddexp(0, odds + tilt * terms) + np.log1p(-chances)).sum() - tilt * (expected + total)
    return float(np.exp(exponent) * special.erfcx(tilt * np.sqrt(drawn * (1 - drawn) @ terms**2 / 2)))
