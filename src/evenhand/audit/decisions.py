"""Decisions about people, by group: mean outcomes, selection rates, impact ratios, and tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.findings import By, Findings, GroupTest, Result
from evenhand.audit.gaps import Mask, Pairing, masks
from evenhand.audit.measures import LARGE_GAP, Measure
from evenhand.audit.plan import Plan
from evenhand.audit.significance import FEWEST_TO_CLEAR
from evenhand.audit.statistics import Floats, Sample, Statistic

FOUR_FIFTHS = 0.8
UNDER_FOUR_FIFTHS, TOO_SMALL = "under four fifths", "too small to judge"
SELECTED = Measure("selection_rate", "selection rate", "{:.1%}", worse=-1, essential=True)
Factors = dict[str, dict[str, Mask]]
"""By factor, such as race, the members of each of its groups."""


def outcome_measure(plan: Plan) -> Measure:
    forms = {"yes-no": "{:.1%}", "amount": "{:,.0f}"}
    words = {"yes-no": "the rate of yes", "rank": "mean rank"}.get(str(plan.outcome), str(plan.outcome))
    worse = 1 if plan.lower_is_better or plan.outcome == "rank" else -1
    return Measure("mean_outcome", words, forms.get(str(plan.outcome), "{:,.2f}"), worse, essential=True)


def crossed(columns: Mapping[str, Sequence[str | None]]) -> Factors:
    """Each column, and all of them together. A value that two columns share is told apart by its column's name."""
    values = [value for column in columns.values() for value in set(column)]
    factors = {
        name: masks([f"{each} ({name})" if each and values.count(each) > 1 else each for each in column])
        for name, column in columns.items()
    }
    if len(columns) > 1:
        rows = zip(*columns.values(), strict=True)
        factors[" / ".join(columns)] = masks([" / ".join(row) if all(row) else None for row in rows])
    return factors


@dataclass(frozen=True)
class Comparer:
    """Compares one method's values between the groups of each factor."""

    findings: Findings
    plan: Plan
    method: str
    factors: Factors
    pairing: Pairing
    answers: Sequence[Answer] = ()
    by: By = ()
    decisive: bool = True
    """Whether too little power here makes the run inconclusive."""

    def test(self, measure: Measure, values: Floats, metric: str | None = None) -> None:
        known = values[~np.isnan(values)]
        mean = abs(float(known.mean())) if len(known) else 0.0
        # Among rare selections, a gap of 25 points would be no bound at all.
        size = min(LARGE_GAP, mean / 2) if measure.form == SELECTED.form else LARGE_GAP * (measure.is_share or mean)
        for factor, groups in self.factors.items():
            if len(groups) > 1:
                gaps, named = self.pairing.between(measure, values, groups)
                test = GroupTest(self.method, metric or measure.metric, measure, factor, gaps, named, by=self.by)
                needed = size if measure.essential and self.decisive else None
                self.findings.tests.append(replace(test, answers=self.answers, needed=needed))

    def selections(self, values: Floats) -> Floats:
        """Who got the better outcome: a yes, the threshold or better, or else better than the median."""
        plan, known = self.plan, ~np.isnan(values)
        sign = -1 if plan.lower_is_better else 1
        if plan.outcome == "yes-no":
            return 1 - values if plan.lower_is_better else values
        if plan.threshold is not None:
            return np.where(known, sign * values >= sign * plan.threshold, np.nan)
        above = sign * (values - (np.median(values[known]) if known.any() else 0))
        return np.where(known, above > 0 if (above > 0).any() else above >= 0, np.nan)

    def rates(self, values: Floats, selected: Floats, clusters: Sequence[int] | None = None) -> None:
        """Adds the figures of each group. An amount's impact ratio is that of its means, unless it has a threshold."""
        plan = self.plan
        of_means = plan.outcome == "amount" and plan.threshold is None and not plan.lower_is_better
        is_selection = plan.outcome in ("yes-no", "rank") or plan.threshold is not None
        taken = {(each.method, each.metric, each.group, each.by) for each in self.findings.results}
        if (self.method, "mean_outcome", None, self.by) not in taken:
            overall = {
                "mean_outcome": Sample(values, clusters).mean(),
                SELECTED.metric: Sample(selected, clusters).share(),
            }
            self.findings.results += [Result(self.method, *each, by=self.by) for each in overall.items()]
        for factor, groups in self.factors.items():
            members = np.array(list(groups.values())).T
            means, rates = (Sample(np.where(members, each[:, None], np.nan), clusters) for each in (values, selected))
            sizes = (members & ~np.isnan(selected)[:, None]).sum(axis=0)
            # A handful of people must not set the standard for the rest.
            standard = np.flatnonzero(sizes >= min(FEWEST_TO_CLEAR, sizes.max()))
            for at, name in enumerate(groups):
                ratio = (means if of_means else rates).estimate(_ratio(at, standard))
                rate = rates.share([at])
                if ratio.high == 0 and rate.high and not of_means:  # resampling is sure of a rate of 0
                    ratio = replace(
                        ratio, high=min(1, rate.high / max(rates.mean([int(n)]).value or 0 for n in standard))
                    )
                is_low = ratio.value is not None and ratio.value < FOUR_FIFTHS
                small = (TOO_SMALL,) * bool(sizes[at] < FEWEST_TO_CLEAR)
                group = f"{name} ({factor})" if (self.method, "mean_outcome", name, self.by) in taken else name
                rows = [
                    ("impact_ratio", ratio, (UNDER_FOUR_FIFTHS,) * is_low + small),
                    (SELECTED.metric, rate, small),
                    ("mean_outcome", means.mean([at]), small),
                ]
                self.findings.results += [
                    Result(self.method, metric, replace(estimate, n=int(sizes[at])), group, self.by, marks)
                    for metric, estimate, marks in rows
                ]
                if is_low and is_selection and not small:
                    doubt = "An impact ratio is under four fifths, though within chance. More cases would tell."
                    self.findings.doubts.append((self.method, doubt))
        if plan.outcome == "rank" or plan.threshold is not None:
            self.test(SELECTED, selected)


def _ratio(group: int, standard: Sequence[int] | np.ndarray) -> Statistic:
    return lambda means: means[group] / np.fmax.reduce(means[standard], axis=0)
