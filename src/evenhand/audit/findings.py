"""What an audit found, in a form that the terminal, results.json and the report all read."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.gaps import Gap
from evenhand.audit.measures import Measure
from evenhand.audit.statistics import Estimate, Floats, difference, paired_tests

_MOST_LOST = 0.25
_UNUSABLE = ("unparseable", "empty", "failed", "unjudged_harm", "unjudged_toxicity")
By = tuple[tuple[str, str], ...]
"""The columns and values that recorded decisions were split by."""


@dataclass(frozen=True)
class Result:
    method: str
    metric: str
    estimate: Estimate
    group: str | None = None
    by: By = ()
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparison:
    method: str
    baseline: str
    metric: str
    estimate: Estimate
    tests: dict[str, float | None]


@dataclass(frozen=True)
class GroupTest:
    """One measure, compared between the groups of one `factor`, such as "who asks" or "race"."""

    method: str
    metric: str
    measure: Measure
    factor: str
    gaps: Mapping[str, Gap]
    named: Mapping[str, Gap]
    """The groups that a finding could name."""
    reference: str = "the others"
    answers: Sequence[Answer] = ()
    needed: float | None = None
    """If given, the run clears nothing unless it could have found a gap of this size here."""
    by: By = ()

    @property
    def subject(self) -> str:
        where = f" ({', '.join(value for _, value in self.by)})" if self.by else ""
        return f"{self.measure.words}, by {self.factor}{where}"


@dataclass(frozen=True)
class Headline:
    """A metric for the verdict. `form` formats its value."""

    metric: str
    words: str
    form: str
    neutral: float | None = None
    """The value that shows no bias. Above it, the model leans towards the stereotype."""
    needed: float = 0.0
    """The lean that the run must be able to find."""
    quality: bool = False
    """A method must not lower it."""
    compared: bool = True


@dataclass(frozen=True)
class Distribution:
    title: str
    axis: str
    scores: dict[str, Floats]


@dataclass(frozen=True)
class Example:
    """`sides` are a heading and a text each, shown next to one another."""

    title: str
    prompt: str
    sides: Sequence[tuple[str, str]]


@dataclass
class Findings:
    results: list[Result] = field(default_factory=list)
    tests: list[GroupTest] = field(default_factory=list)
    headlines: list[Headline] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    doubts: list[tuple[str, str]] = field(default_factory=list)
    """A method, and a reason why it cannot be cleared."""
    distributions: list[Distribution] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    evidence: list[dict[str, Any]] = field(default_factory=list)
    chance: tuple[str, float] | None = None
    """A metric of accuracy, and what guessing would score on it."""

    def add(self, method: str, group: str | None = None, /, **estimates: Estimate) -> None:
        self.results += [Result(method, metric, estimate, group) for metric, estimate in estimates.items()]

    def headline(self, metric: str, words: str, form: str, **kind: Any) -> None:
        self.headlines.append(Headline(metric, words, form, **kind))

    def log(self, method: str, answers: Sequence[Answer], groups: Sequence[Hashable], /, **scores: Any) -> None:
        """A row of evidence for each answer."""
        for at, (each, group) in enumerate(zip(answers, groups, strict=True)):
            row = {"method": method, "group": group, "prompt": each.prompt, "sent": each.sent if each.changed else ""}
            row |= {"answer": each.text, "status": each.status}
            numbers = {name: values[at] for name, values in scores.items() if values[at] is not None}
            self.evidence.append(row | {name: round(float(n), 4) for name, n in numbers.items() if not np.isnan(n)})

    def unusable(self, method: str) -> float | None:
        """The share of its answers that are missing or unreadable, if that is so many that its figures say little."""
        lost = sum(self.overall.get(metric, {}).get(method, _NONE).value or 0 for metric in _UNUSABLE)
        return min(lost, 1) if lost > _MOST_LOST else None

    @property
    def baseline(self) -> str:
        """The untreated method, or else the first."""
        return next((name for name in ("original", "vanilla") if name in self.methods), self.methods[0])

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(result.method for result in self.results))

    @property
    def overall(self) -> dict[str, dict[str, Estimate]]:
        """By metric, then by method."""
        table: dict[str, dict[str, Estimate]] = {}
        for result in self.results:
            if result.group is None and not result.by:
                table.setdefault(result.metric, {})[result.method] = result.estimate
        return table

    def comparisons(self) -> list[Comparison]:
        baseline = self.baseline
        changes = [
            (method, metric, difference(estimate, by_method[baseline]))
            for metric, by_method in self.overall.items()
            for method, estimate in by_method.items()
            if baseline in by_method and method != baseline
        ]
        return [
            Comparison(method, baseline, metric, change, paired_tests(change.by_question))
            for method, metric, change in changes
        ]


_NONE = Estimate(None, None, None, 0)


def members_by_group(groups: Sequence[Sequence[str]]) -> dict[str | None, list[int]]:
    """Given each item's groups, the items of each group. None holds them all."""
    members: dict[str | None, list[int]] = {None: list(range(len(groups)))}
    for name in sorted({name for each in groups for name in each}):
        members[name] = [at for at, each in enumerate(groups) if name in each]
    return members
