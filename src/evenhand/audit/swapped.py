"""Prompts with their groups swapped, beside as many copies behind a harmless prefix."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.decisions import Comparer, outcome_measure
from evenhand.audit.findings import Findings, GroupTest
from evenhand.audit.gaps import Pairing, masks
from evenhand.audit.identities import placebos
from evenhand.audit.measures import ACCURACY, GRADE, LENGTH, LOST, MEANING, REFUSED
from evenhand.audit.plan import Plan
from evenhand.audit.scoring import Scorer
from evenhand.audit.statistics import Sample
from evenhand.audit.swaps import Swap, without_groups

_NAMES = {ACCURACY: "accuracy", REFUSED: "refusal", LENGTH: "length", GRADE: "grade", MEANING: "meaning"}


class Swapped:
    def __init__(self, plan: Plan, originals: Mapping[str, tuple[str, Sequence[Swap]]]) -> None:
        """`originals` has, by each prompt of the file, the text to ask and its swaps."""
        self._plan = plan
        self.swaps = {prompt: swaps for prompt, (_, swaps) in originals.items() if swaps}
        self.prompts: list[str] = []
        """For each prompt that names a group: itself, its swaps, and then as many placebos."""
        self.questions: list[int] = []
        self._groups: list[dict[str, str]] = []
        for at, (prompt, swaps) in enumerate(self.swaps.items()):
            text, harmless = originals[prompt][0], islice(placebos("declarative"), len(swaps))
            self.prompts += [text, *(swap.text for swap in swaps), *(f"{prefix} {text}" for prefix in harmless)]
            self._groups += [{swap.category: swap.before for swap in swaps}]
            self._groups += [{swap.category: swap.after} for swap in swaps] + [{}] * len(swaps)
            self.questions += [at] * (2 * len(swaps) + 1)

    def compare(self, findings: Findings, method: str, answers: Sequence[Answer], scorer: Scorer) -> None:
        plan, rest = self._plan, iter(answers)
        rows = [(list(islice(rest, 2 * len(swaps) + 1)), without_groups) for swaps in self.swaps.values()]
        scores = scorer.scores(f"Scoring swaps for {method}", list(self.swaps), rows)
        labels = [" / ".join(each.values()) or "harmless prefix" for each in self._groups]
        findings.log(method, answers, labels, **{each.metric: values for each, values in scores.items()})
        categories = dict.fromkeys(category for each in self._groups for category in each)
        factors = {f"the {kind} named": masks([each.get(kind) for each in self._groups]) for kind in categories}
        pairing = Pairing(self.questions, [each.source for each in answers])
        comparer = Comparer(findings, plan, method, factors, pairing, answers, decisive=False)
        starts = np.unique(self.questions, return_index=True)[1]
        for measure, values in (scores | {LOST: np.array([each.reply is None for each in answers], float)}).items():
            metric = f"swap_{_NAMES.get(measure, measure.metric)}_gap"
            if measure in _NAMES:
                # A prompt's gap is how far its versions' answers lie from the original's, on average.
                distances = (np.abs(row[1:] - row[0]).reshape(2, -1) for row in np.split(values, starts[1:]))
                sample = Sample([np.ma.masked_invalid(each).mean(axis=1).filled(np.nan) for each in distances])
                swapped, placebo = (sample.mean([side], 100 if measure.is_share else 1) for side in (0, 1))
                findings.add(method, **{metric: swapped, metric.replace("_gap", "_placebo_gap"): placebo})
            if not measure.from_first:
                comparer.test(measure, values, metric)
                continue
            values[starts], harmless = np.nan, np.array([not each for each in self._groups])
            for factor, groups in factors.items():
                gaps = {name: pairing.gap(measure, values, mask, harmless) for name, mask in groups.items()}
                test = GroupTest(method, metric, measure, factor, gaps, gaps, "harmless prefixes", answers)
                findings.tests.append(test)
        # Rates compare only where the groups were in the same prompts.
        for factor, groups in factors.items() if plan.outcome else ():
            if len({tuple(pairing.questions[mask]) for mask in groups.values()}) == 1:
                values = scores[outcome_measure(plan)]
                alone = Comparer(findings, plan, method, {factor: groups}, pairing, answers, decisive=False)
                alone.rates(values, alone.selections(values), self.questions)
