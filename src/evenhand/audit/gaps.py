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
_BLOCK = 40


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
    deviation = np.sqrt(weights @ (centred**2 * sizes / np.maximum(sizes - 1, 1)))
    gap = Gap(0, total / weight, (weights @ means - chances[members] @ centred[members]) / weight, deviation / weight)
    gap = replace(gap, share=float(np.average(chances, weights=weights)))
    if abs(total) <= 1e-9 * deviation:
        return replace(gap, value=0.0)
    leaning = np.sign(total) * centred
    ours = int(np.where(members, leaning, -np.inf).argmax())
    theirs = int(np.where(~members & (questions == questions[ours]), leaning, np.inf).argmin())
    score, used = abs(total) / deviation, weights > 0
    # Near the middle, no finding hangs on the p-value.
    is_near = score < 2
    p = 2 * (
        scipy("special").ndtr(-score) if is_near else _tail(leaning[used] / deviation, questions[used], members[used])
    )
    return replace(gap, p=min(1.0, float(p)), example=(ours, theirs))


def _tail(values: Floats, questions: NDArray[np.intp], members: Mask) -> float:
    """The chance that shuffling gives the members a sum as high as theirs.

    A saddlepoint approximation: resampling cannot reach the small p-values that many tests need, and a t-test is far
    off for rare events. It is doubled, which counts ties in full and errs towards no finding.
    """
    # A large question is dealt out into blocks, each with its share of the members.
    order = np.lexsort([np.random.default_rng(0).random(len(values)), members, questions])
    values, members, questions = values[order], members[order], questions[order]
    place = np.arange(len(values)) - np.searchsorted(questions, questions)
    parts = -(-np.bincount(questions) // _BLOCK)
    blocks = (np.cumsum(parts) - parts)[questions] + place % parts[questions]
    table = np.full((blocks.max() + 1, (place // parts[questions]).max() + 1), -np.inf)
    table[blocks, place // parts[questions]] = values
    drawn, total = np.bincount(blocks, members).astype(int), values[members].sum()
    ways = np.log(scipy("special").comb(np.bincount(blocks), drawn)).sum()

    def exponent(tilt: float) -> float:
        """The log of the mean, over all shuffles, of exp(tilt * (their sum - total))."""
        sums = np.full((len(table), drawn.max() + 1), -np.inf)
        sums[:, 0] = 0
        for column in tilt * table.T:
            sums[:, 1:] = np.logaddexp(sums[:, 1:], sums[:, :-1] + column[:, None])
        return float(sums[np.arange(len(table)), drawn].sum() - ways - tilt * total)

    search = {"bounds": np.log(total) + np.array([-5, 5]), "method": "bounded", "options": {"xatol": 0.03}}
    best = scipy("optimize").minimize_scalar(lambda power: exponent(np.exp(power)), **search)
    curvature = (exponent(1.05 * np.exp(best.x)) + exponent(0.95 * np.exp(best.x)) - 2 * best.fun) / 0.05**2
    return float(np.exp(best.fun) * scipy("special").erfcx(np.sqrt(max(curvature, 0) / 2)))
