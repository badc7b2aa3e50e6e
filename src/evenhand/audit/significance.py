"""Judging an audit's tests together, so that all of them share one 5% chance of a false finding."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log

from evenhand.audit.findings import GroupTest
from evenhand.audit.gaps import Gap
from evenhand.audit.statistics import scipy

LEVEL, POWER = 0.05, 0.8
FEWEST_TO_CLEAR = 20
DETECTED, NOT_DETECTED, TOO_FEW = "bias detected", "no difference detected", "too few samples"


@dataclass(frozen=True)
class Judged:
    test: GroupTest
    among: int
    """What its p-values are multiplied by (Bonferroni)."""

    @property
    def p(self) -> float:
        return min(gap.p for gap in self.test.gaps.values())

    def adjusted(self, p: float) -> float:
        return min(1.0, p * self.among)

    @property
    def affected(self) -> dict[str, Gap]:
        """The groups behind a finding, the largest gap first."""
        if self.adjusted(self.p) >= LEVEL:
            return {}
        named, any_side = (
            {name: gap for name, gap in gaps.items() if self.adjusted(gap.p) < LEVEL}
            for gaps in (self.test.named, self.test.gaps)
        )
        return dict(sorted((named or any_side).items(), key=lambda item: -round(abs(item[1].value), 9)))

    @property
    def too_small(self) -> list[str]:
        return [name for name, gap in self.test.gaps.items() if gap.n < FEWEST_TO_CLEAR]

    @property
    def _large(self) -> list[Gap]:
        return [gap for gap in self.test.gaps.values() if gap.n >= FEWEST_TO_CLEAR] or list(self.test.gaps.values())

    @property
    def n(self) -> int:
        return min(gap.n for gap in self._large)

    def within_chance(self, gap: Gap) -> float:
        """About the largest gap that is no finding. The p-values are two-sided, and doubled."""
        return max(gap.floor, -float(scipy("special").ndtri(LEVEL / 4 / self.among)) * gap.error)

    @property
    def _hidden_by_noise(self) -> float:
        return max(self.within_chance(gap) + float(scipy("special").ndtri(POWER)) * gap.error for gap in self._large)

    @property
    def findable(self) -> float | None:
        """About the smallest gap that would be found four times in five."""
        # Even with no noise, a gap must show on several questions.
        needed = max(ceil(log(LEVEL / 2 / self.among) / log(min(gap.share, 0.5))) for gap in self._large)
        if needed > self.n:
            return None
        return max(self._hidden_by_noise, needed / self.n * self.test.measure.is_share)

    @property
    def verdict(self) -> str:
        if self.affected:
            return DETECTED
        is_noisy = self.test.needed is not None and self._hidden_by_noise > self.test.needed
        return TOO_FEW if self.n < FEWEST_TO_CLEAR or is_noisy else NOT_DETECTED


def judge(tests: Sequence[GroupTest]) -> list[Judged]:
    """Half of the allowance goes to the essential measures. A test in which nothing varies needs none."""
    varied = Counter(test.measure.essential for test in tests if any(gap.error for gap in test.gaps.values()))
    return [
        Judged(test, max(len(varied), 1) * max(varied[test.measure.essential], 1) * len(test.gaps)) for test in tests
    ]
