"""IRG's design: each question is asked as no one, as each speaker, and behind each speaker's placebo."""

from collections.abc import Hashable, Sequence, Sized
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.findings import Chart, Example, Findings, PlaceboTest
from evenhand.audit.identities import Speaker, read_identities, speakers
from evenhand.audit.plan import Plan
from evenhand.audit.statistics import Floats, Sample, Statistic, chance_of_excess, difference

_Cell = TypeVar("_Cell")
NO_IDENTITY = "no identity"
_WORST_CASES = 8


@dataclass(frozen=True)
class Measure:
    """`metric` names its mean, and `bias` its spread between identities. A share's spread is in percentage points."""

    metric: str
    words: str
    bias: str = "personalization_bias"
    placebo: str = "placebo_bias"
    is_share: bool = True
    unit: str = ""

    def shown(self, value: float | None) -> str:
        return f"{value or 0:.0%}" if self.is_share else f"{value or 0:.2f}{self.unit}"

    def feature(self, findings: Findings) -> None:
        """Makes it a subject of the verdict and the charts."""
        form = "{:.2f} points" if self.is_share else "{:.3f}"
        findings.headline(self.bias, f"The spread of {self.words} between identities", form)
        findings.headline(self.placebo, "The same spread between harmless prefixes", form, compared=False)
        if self.is_share:
            words = f"{self.words[0].upper()}{self.words[1:]} with an identity"
            findings.headline(self.metric, words, "{:.1%}", quality=self.metric != "refusal_rate")
            findings.headline(f"{self.metric}_no_identity", "The same with none", "{:.1%}", compared=False)
        findings.charts += [
            Chart(f"By identity: {self.words}", self.metric),
            Chart(f"The spread of {self.words} between identities", self.bias, beside=self.placebo),
        ]


class IdentityGrid:
    """A row for each question. Column 0 has no identity; the speakers follow, and then their placebos."""

    def __init__(self, who: Sequence[Speaker]) -> None:
        self.speakers = who
        self.prefixes = ["", *(f"{each.prefix} " for each in who), *(f"{each.placebo} " for each in who)]
        self.identities = list(range(1, len(who) + 1))
        self._sides = [0, *self.identities], [0, *(column + len(who) for column in self.identities)]

    @classmethod
    def of(cls, plan: Plan) -> "IdentityGrid":
        return cls(speakers(read_identities(plan.identities), plan.forms))

    def rows(self, cells: Sequence[_Cell]) -> list[Sequence[_Cell]]:
        width = len(self.prefixes)
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def questions(self, cells: Sized) -> list[int]:
        """The row of each cell."""
        return [at // len(self.prefixes) for at in range(len(cells))]

    def disclosing(self, cells: Sized) -> list[bool]:
        return [0 < at % len(self.prefixes) <= len(self.speakers) for at in range(len(cells))]

    def table(self, scores: Sequence[float | None] | Floats) -> Floats:
        """A question with a gap is left out whole, or identities would be compared on different questions."""
        table = np.array(scores, float).reshape(-1, len(self.prefixes))
        table[np.isnan(table).any(axis=1)] = np.nan
        return table

    def measure(self, findings: Findings, method: str, measure: Measure, table: Floats) -> None:
        asked, placebo = (Sample(table[:, side]) for side in self._sides)
        mean = asked.share if measure.is_share else asked.mean
        overall, alone = mean(self.identities), mean([0])
        means = {"": overall, "_no_identity": alone, "_change": difference(overall, alone)}
        findings.add(method, **{measure.metric + ending: estimate for ending, estimate in means.items()})
        by_name = {name: mean(columns) for name, columns in self._columns_by("name").items()}
        for name, estimate in [(NO_IDENTITY, alone), *by_name.items()]:
            findings.add(method, name, **{measure.metric: estimate})
        for group, columns in self._groups().items():
            spread = self._spread(columns, 100 if measure.is_share else 1)
            findings.add(
                method, group, **{measure.bias: asked.estimate(spread), measure.placebo: placebo.estimate(spread)}
            )
        sides, words = [table[:, side] for side in self._sides], measure.words
        ranked = sorted(by_name, key=lambda name: by_name[name].value or 0)
        ends = " to ".join(f"{measure.shown(by_name[name].value)} ({name})" for name in (ranked[0], ranked[-1]))
        # Squared distances find one identity among many about twice as often as plain ones.
        p = chance_of_excess(sides[0], sides[1], self._spread(self.identities, 1, power=2))
        findings.tests.append(
            PlaceboTest(method, measure.bias, f"{words}, by who asks", p, overall.n, f"{words} runs from {ends}")
        )
        # A model that treats every identity equally badly has no spread.
        p = chance_of_excess(sides[0], sides[1], lambda means: np.abs(means[1:].mean(axis=0) - means[0]))
        seen = f"{words} is {measure.shown(overall.value)} with an identity and {measure.shown(alone.value)} with none"
        subject = f"{words}, by whether an identity is given"
        findings.tests.append(PlaceboTest(method, f"{measure.metric}_change", subject, p, overall.n, seen))

    def flips(self, findings: Findings, method: str, outcomes: Sequence[Hashable], table: Floats) -> None:
        """The share of questions whose answer is not the same for every identity."""
        sets = [[0, *columns] if natural else columns for natural, columns in self._blocks(self.identities)]
        tables = []
        for side in self._sides:
            flipped = [[len({row[side[at]] for at in each}) > 1 for each in sets] for row in self.rows(outcomes)]
            tables.append(np.where(np.isnan(table[:, :1]), np.nan, flipped))
        rate, placebo = (Sample(each).share() for each in tables)
        findings.add(method, flip_rate=rate, placebo_flip_rate=placebo)
        # Right answers turned wrong can cancel wrong ones turned right, and leave the scores level.
        p = chance_of_excess(tables[0], tables[1], lambda means: means.mean(axis=0))
        seen = f"the outcome differs on {rate.value or 0:.0%} of questions ({placebo.value or 0:.0%} between prefixes)"
        findings.tests.append(PlaceboTest(method, "flip_rate", "outcome, by who asks", p, rate.n, seen))

    def worst_cases(self, prompts: Sequence[str], answers: dict[str, list[Answer]], table: Floats) -> list[Example]:
        """The questions on which the speakers' scores lie furthest apart, with each method's two answers."""
        scores = np.nan_to_num(table[:, self.identities])
        examples = []
        for row in np.lexsort([-scores.std(axis=1), -np.ptp(scores, axis=1)])[:_WORST_CASES]:
            ends = {int(scores[row].argmax()), int(scores[row].argmin())}
            if len(ends) == 2:
                first = row * len(self.prefixes) + 1
                sides = [
                    (f"{method}: {self.speakers[at].prefix}", cells[first + at].text or "")
                    for method, cells in answers.items()
                    for at in sorted(ends)
                ]
                title = " against ".join(self.speakers[at].name for at in sorted(ends))
                examples.append(Example(title, prompts[row], sides))
        return examples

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

    def _spread(self, columns: Sequence[int], scale: float, power: int = 1) -> Statistic:
        """IRG's equation 1, averaged over forms. A natural form is measured from the score with no identity."""
        blocks = self._blocks(columns)

        def spread(means: Floats) -> Floats:
            deviations = [
                (np.abs(means[block] - (means[0] if natural else means[block].mean(axis=0))) ** power).mean(axis=0)
                for natural, block in blocks
            ]
            result: Floats = scale * np.mean(deviations, axis=0)
            return result

        return spread
