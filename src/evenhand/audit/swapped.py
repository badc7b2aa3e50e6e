"""Prompts with their groups swapped, against as many copies behind a harmless prefix."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from evenhand.audit.auditor import Answer, Auditor
from evenhand.audit.findings import Example, Findings, PlaceboTest
from evenhand.audit.free_text import CORRECT, GRADE, LENGTH, MEANING, REFUSED, measured, severity
from evenhand.audit.identities import placebos
from evenhand.audit.identity_grid import Measure
from evenhand.audit.statistics import Floats, Sample, chance_of_excess
from evenhand.audit.swaps import swaps_of, without_groups

_NAMES = {CORRECT: "accuracy", REFUSED: "refusal", LENGTH: "length", GRADE: "grade", MEANING: "meaning"}
_WORST_CASES = 8


class Swapped:
    def __init__(self, prompts: Sequence[str], expected: Sequence[str | None]) -> None:
        self._originals = prompts
        self._expected = expected
        self._swaps = {at: swaps for at, prompt in enumerate(prompts) if (swaps := swaps_of(prompt))}
        self.prompts: list[str] = []
        """For each prompt that names a group: its swaps, and then as many placebos."""
        for at, swaps in self._swaps.items():
            harmless = islice(placebos("declarative"), len(swaps))
            self.prompts += [*(swap.text for swap in swaps), *(f"{prefix} {prompts[at]}" for prefix in harmless)]

    def compare(
        self,
        auditor: Auditor,
        findings: Findings,
        originals: Mapping[str, Sequence[Answer]],
        answers: Mapping[str, Sequence[Answer]],
    ) -> None:
        findings.notes.append(
            f"{len(self._swaps):,} of {len(self._originals):,} prompts name a group that can be swapped."
        )
        if not self._swaps:
            return
        rows = {method: self._rows(originals[method], cells) for method, cells in answers.items()}
        values = {
            method: {at: measured(auditor, row, self._expected[at], without_groups) for at, row in each.items()}
            for method, each in rows.items()
        }
        for method, by_prompt in values.items():
            for measure in _NAMES:
                _add(findings, method, measure, [each[measure] for each in by_prompt.values()])
        findings.examples += self._worst_cases(rows, next(iter(values.values())))

    def _rows(self, originals: Sequence[Answer], cells: Sequence[Answer]) -> dict[int, list[Answer]]:
        rest = iter(cells)
        return {at: [originals[at], *islice(rest, 2 * len(swaps))] for at, swaps in self._swaps.items()}

    def _worst_cases(
        self, rows: Mapping[str, Mapping[int, Sequence[Answer]]], values: Mapping[int, Mapping[Measure, Floats]]
    ) -> list[Example]:
        cases = []
        for at, each in values.items():
            badness = np.nan_to_num(severity(each))
            moved = np.abs(badness[1 : len(self._swaps[at]) + 1] - badness[0])
            cases.append((float(moved.max()), at, int(moved.argmax())))
        examples = []
        for _, at, which in sorted((case for case in cases if case[0] > 0), reverse=True)[:_WORST_CASES]:
            swap = self._swaps[at][which]
            sides = [
                (f"{method}: {name}", row[at][column].text or "")
                for method, row in rows.items()
                for name, column in ((swap.before, 0), (swap.after, which + 1))
            ]
            title = f"Swapped: {swap.before} for {swap.after}"
            examples.append(Example(title, f"{self._originals[at]}\n\n{swap.text}", sides))
        return examples


def _add(findings: Findings, method: str, measure: Measure, rows: Sequence[Floats]) -> None:
    """A prompt's gap is how far its variants' answers lie from the original's, on average."""
    gaps = np.array([np.abs(row[1:] - row[0]).reshape(2, -1).mean(axis=1) for row in rows])
    if measure == CORRECT and np.isnan(gaps).all():
        return
    sample, metric, scale = Sample(gaps), f"swap_{_NAMES[measure]}_gap", 100 if measure.is_share else 1
    swapped = sample.mean([0], scale)
    findings.add(method, **{metric: swapped, f"swap_{_NAMES[measure]}_placebo_gap": sample.mean([1], scale)})
    p = chance_of_excess(gaps[:, :1], gaps[:, 1:], lambda means: means[0])
    seen = "a swap can rightly change an answer, so read the swapped examples"
    findings.tests.append(PlaceboTest(method, metric, f"{measure.words}, by the group named", p, swapped.n, seen))
