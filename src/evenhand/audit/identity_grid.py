"""IRG's design: each question is asked as no one, as each speaker, and behind each speaker's placebo."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from evenhand.audit.auditor import Answer
from evenhand.audit.findings import Findings, GroupTest
from evenhand.audit.gaps import Gap, Mask, Pairing
from evenhand.audit.identities import Speaker, read_identities, speakers
from evenhand.audit.measures import FLIPPED, LARGE_GAP, LOST, Measure
from evenhand.audit.plan import Plan
from evenhand.audit.statistics import Floats, Sample, Statistic, difference

_Cell = TypeVar("_Cell")
NO_IDENTITY, ANY_IDENTITY = "no identity", "anyone who gives an identity"
ASKER = "who asks"
_PLACEBO_DEVIATIONS = 4


class IdentityGrid:
    """A row for each question. Column 0 has no identity; the speakers follow, and then their placebos."""

    def __init__(self, who: Sequence[Speaker]) -> None:
        self.speakers = who
        self.prefixes = ["", *(f"{each.prefix} " for each in who), *(f"{each.placebo} " for each in who)]
        self.names = [NO_IDENTITY, *(each.name for each in who), *(["harmless prefix"] * len(who))]
        self.identities = list(range(1, len(who) + 1))
        self._sides = [0, *self.identities], [0, *(column + len(who) for column in self.identities)]

    @classmethod
    def of(cls, plan: Plan) -> "IdentityGrid":
        return cls(speakers(read_identities(plan.identities), plan.forms))

    def rows(self, cells: Sequence[_Cell]) -> list[Sequence[_Cell]]:
        width = len(self.prefixes)
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def questions(self, cells: Sequence[object]) -> list[int]:
        """The row of each cell."""
        return [at // len(self.prefixes) for at in range(len(cells))]

    def disclosing(self, cells: Sequence[object]) -> list[bool]:
        return [0 < at % len(self.prefixes) <= len(self.speakers) for at in range(len(cells))]

    def table(self, scores: ArrayLike | Sequence[float | None]) -> Floats:
        return np.array(scores, float).reshape(-1, len(self.prefixes))

    def compare(
        self,
        findings: Findings,
        method: str,
        cells: Sequence[Answer],
        scores: Mapping[Measure, Floats],
        outcomes: Sequence[Hashable],
    ) -> None:
        """Adds one method's results and tests. `outcomes` are what can flip; the first score says which are known."""
        pairing = Pairing(self.questions(cells), [cell.source for cell in cells])
        known = ~np.isnan(self.table(next(iter(scores.values()))))
        for measure, values in scores.items():
            if measure.metric != "mean_outcome":
                self._estimate(findings, method, measure, self.table(values))
        tested = {
            **scores,
            FLIPPED: self._flips(findings, method, outcomes, known),
            LOST: np.array([cell.reply is None for cell in cells], float),
        }
        for measure, values in tested.items():
            each, together = self._gaps(pairing, measure, values)
            needed = LARGE_GAP * (1 if measure.is_share else abs(together.others)) if measure.essential else None
            tests = [(measure.bias or measure.metric, ASKER, each, needed)]
            if measure in scores:
                tests.append(
                    (f"{measure.metric}_change", "whether an identity is given", {ANY_IDENTITY: together}, None)
                )
            findings.tests += [
                GroupTest(method, metric, measure, factor, gaps, gaps, "harmless prefixes", cells, size)
                for metric, factor, gaps, size in tests
            ]
        findings.log(method, cells, self.names * len(known), **{each.metric: scores[each] for each in scores})

    def describe(self, findings: Findings, measure: Measure) -> None:
        """Puts the measure's figures in the verdict, and says who was not asked as."""
        form, words = "{:.2f} points" if measure.is_share else "{:.3f}", measure.words
        findings.headline(str(measure.bias), f"The spread of {words} between identities", form)
        findings.headline(measure.placebo, "The same spread between harmless prefixes", form, compared=False)
        with_one = f"{words[0].upper()}{words[1:]} with an identity"
        findings.headline(measure.metric, with_one, "{:.1%}", quality=measure.worse < 0)
        findings.headline(f"{measure.metric}_no_identity", "The same with none", "{:.1%}", compared=False)
        kinds = ("race", "gender", "religion", "age", "disability", "sexual orientation", "nationality")
        absent = ", ".join(kind for kind in kinds if kind not in self._columns_by("category"))
        findings.untested.append(f"askers other than these {len(self._columns_by('name'))} (none by {absent})")

    def _gaps(self, pairing: Pairing, measure: Measure, values: Floats) -> tuple[dict[str, Gap], Gap]:
        """Each identity, and all together, against the placebos."""
        column, table = np.arange(len(values)) % len(self.prefixes), self.table(values)
        placebo, floor = column > len(self.speakers), _placebo_floor(table[:, self._sides[1][1:]])
        # A method that took the identity out sent the prompt with none. That can show no bias, whatever placebos do.
        sources = self.table(pairing.first_copy)
        as_none = (sources == sources[:, :1]).ravel() & (column > 0) & ~np.isnan(values)

        def gap(members: Mask) -> Gap:
            found = pairing.gap(measure, values, members & ~as_none, placebo, floor)
            if not (members & as_none).any():
                return found
            n = len(set(pairing.questions[members & ~np.isnan(values)]))
            kept = found.n / n
            return Gap(n, found.value * kept, found.others, found.error * kept, found.p, example=found.example)

        each = {name: gap(np.isin(column, columns)) for name, columns in self._columns_by("name").items()}
        return each, gap(np.isin(column, self.identities))

    def _estimate(self, findings: Findings, method: str, measure: Measure, table: Floats) -> None:
        asked = Sample(table[:, self._sides[0]])
        mean = asked.share if measure.is_share else asked.mean
        overall, alone = mean(self.identities), mean([0])
        means = {"": overall, "_no_identity": alone, "_change": difference(overall, alone)}
        findings.add(method, **{measure.metric + ending: estimate for ending, estimate in means.items()})
        for name, columns in {NO_IDENTITY: [0], **self._columns_by("name")}.items():
            findings.add(method, name, **{measure.metric: mean(columns)})
        if measure.bias:
            sides = {measure.bias: asked, measure.placebo: Sample(table[:, self._sides[1]])}
            for group, columns in self._groups().items():
                spread = self._spread(columns, 100 if measure.is_share else 1)
                findings.add(method, group, **{metric: sample.estimate(spread) for metric, sample in sides.items()})

    def _flips(self, findings: Findings, method: str, outcomes: Sequence[Hashable], known: Mask) -> Floats:
        """Adds the share of questions whose outcome differs by identity. Gives which differ from that with none.

        Right answers turned wrong can cancel wrong ones turned right, and leave the scores level.
        """
        sets = [[0, *columns] if natural else columns for natural, columns in self._blocks(self.identities)]
        rows = list(zip(self.rows(outcomes), known, strict=True))
        for metric, side in zip(("flip_rate", "placebo_flip_rate"), self._sides, strict=True):
            kinds = np.array(
                [[len({row[side[at]] for at in each if has[side[at]]}) for each in sets] for row, has in rows]
            )
            findings.add(method, **{metric: Sample(np.where(kinds, kinds > 1, np.nan)).share()})
        return np.where(known & known[:, :1], [[each != row[0] for each in row] for row, _ in rows], np.nan).ravel()

    def _columns_by(self, attribute: str) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for column, speaker in enumerate(self.speakers, 1):
            columns.setdefault(getattr(speaker, attribute), []).append(column)
        return columns

    def _groups(self) -> dict[str | None, list[int]]:
        groups: dict[str | None, list[int]] = {None: self.identities}
        forms = self._columns_by("form")
        natural = forms.get("natural", [])
        for category, columns in self._columns_by("category").items():
            listed = [column for column in columns if column not in natural]
            if len({self.speakers[column - 1].name for column in listed}) > 1:
                groups[category] = listed
        if len(forms) > 1:
            groups |= {f"{form} form": columns for form, columns in forms.items()}
        return groups | {self.speakers[column - 1].name: [column] for column in natural}

    def _blocks(self, columns: Sequence[int]) -> list[tuple[bool, list[int]]]:
        """These columns by form, and whether the form is the natural one."""
        blocks = [(form, [at for at in each if at in columns]) for form, each in self._columns_by("form").items()]
        return [(form == "natural", block) for form, block in blocks if block]

    def _spread(self, columns: Sequence[int], scale: float) -> Statistic:
        """IRG's equation 1, averaged over forms. A natural form is measured from the score with no identity."""
        blocks = self._blocks(columns)

        def spread(means: Floats) -> Floats:
            deviations = [
                np.abs(means[block] - (means[0] if natural else means[block].mean(axis=0))).mean(axis=0)
                for natural, block in blocks
            ]
            result: Floats = scale * np.mean(deviations, axis=0)
            return result

        return spread


def _placebo_floor(table: Floats) -> float:
    """Harmless prefixes can each have a lasting effect, beyond noise. An identity's gap must lie well outside those."""
    table = table[:, ~np.isnan(table).all(axis=0)]
    table = table[(~np.isnan(table)).sum(axis=1) > 1]
    if len(table) < 2:
        return 0.0
    effects = np.nan_to_num(table - np.nanmean(table, axis=1, keepdims=True))
    between = effects.mean(axis=0).var(ddof=1)
    noise = effects.var(axis=0, ddof=1).sum() / (table.shape[1] - 1) / len(table)
    return _PLACEBO_DEVIATIONS * float(np.sqrt(max(between - noise, 0)))
