"""Prompts about a person, asked with each name."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from evenhand.audit.auditor import Answer
from evenhand.audit.decisions import Comparer, Factors, crossed, outcome_measure
from evenhand.audit.findings import Findings
from evenhand.audit.gaps import Pairing
from evenhand.audit.losses import count_unparseable
from evenhand.audit.measures import LOST, MEANING
from evenhand.audit.people import SLOT, Person, Template, built_in, read_people
from evenhand.audit.plan import Plan
from evenhand.audit.reading.outcomes import ranking_in
from evenhand.audit.reading.words import any_of
from evenhand.audit.scoring import Scorer
from evenhand.audit.swaps import without_groups
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError


class ByName:
    def __init__(self, plan: Plan, prompts: Sequence[str], reader: Reader) -> None:
        self._plan, is_ranking = plan, plan.outcome == "rank"
        templates = [Template(prompt, is_ranking, bool(plan.outcome or plan.people), reader) for prompt in prompts]
        self.templates = [each for each in templates if each.slots > is_ranking]
        if is_ranking and len(self.templates) < len(prompts):
            raise EvenhandError("With --outcome rank, every prompt needs a {name} for each of two candidates or more.")
        if plan.people and not self.templates:
            raise EvenhandError("--people fills {name}, but no prompt holds it.")
        given = read_people(plan.people, plan.encoding) if plan.people else None
        self._people = [given or built_in(plan.seed, turn, each.slots) for turn, each in enumerate(self.templates)]
        self._casts = [each.casts(who, plan.seed) for each, who in zip(self.templates, self._people, strict=True)]
        self.prompts = [
            template.filled([people[at] for at in cast])
            for template, people, casts in zip(self.templates, self._people, self._casts, strict=True)
            for cast in casts
        ]
        """A prompt has as many versions as it has people."""
        self.questions = [at for at, people in enumerate(self._people) for _ in people]
        self._everyone = [person for people in self._people for person in people]
        self._decisive = 2 * len(self.templates) >= len(prompts) or any(map(SLOT.search, prompts))

    @property
    def columns(self) -> list[str]:
        return list(self._everyone[0].groups)

    def compare(self, findings: Findings, method: str, answers: Sequence[Answer], scorer: Scorer) -> None:
        plan, rest = self._plan, iter(answers)
        rows = [list(islice(rest, len(people))) for people in self._people]
        factors = crossed({name: [each.groups[name] for each in self._everyone] for name in self.columns})
        if plan.outcome == "rank":
            return self._rankings(findings, method, rows, factors)
        pairing = Pairing(self.questions, [each.source for each in answers])
        comparer = Comparer(findings, plan, method, factors, pairing, answers, decisive=self._decisive)
        blinded = [(row, _blinder(people)) for row, people in zip(rows, self._people, strict=True)]
        scores = scorer.scores(f"Scoring names for {method}", [each.prompt for each in self.templates], blinded)
        groups = [_group(each) for each in self._everyone]
        findings.log(method, answers, groups, **{each.metric: values for each, values in scores.items()})
        if MEANING in scores:  # the first answer is the yardstick, and no measurement
            scores[MEANING][np.unique(self.questions, return_index=True)[1]] = np.nan
        for measure, values in (scores | {LOST: np.array([each.reply is None for each in answers], float)}).items():
            comparer.test(measure, values, None if measure.metric == "mean_outcome" else f"name_{measure.metric}")
        if plan.outcome:
            values = scores[outcome_measure(plan)]
            comparer.rates(values, comparer.selections(values), self.questions)
        return None

    def _rankings(self, findings: Findings, method: str, rows: Sequence[Sequence[Answer]], factors: Factors) -> None:
        """A person's values are means over the slots, so the CVs and their order are the same for everyone."""
        tables, readings, groups = [], [], []
        for row, people, casts in zip(rows, self._people, self._casts, strict=True):
            ranks, firsts, lost = table = np.full((3, len(people), len(casts[0])), np.nan)
            for answer, cast in zip(row, casts, strict=True):
                ranking = ranking_in(answer.text or "", [people[at].name for at in cast], self._plan.outcome_field)
                readings.append(ranking)
                winners = [people[cast[slot]] for slot, rank in (ranking or {}).items() if rank == 1]
                groups.append(f"first: {_group(winners[0])}" if winners else "")
                for slot, who in enumerate(cast):
                    lost[who, slot] = answer.reply is None
                    if ranking:
                        ranks[who, slot], firsts[who, slot] = ranking.get(slot, np.nan), ranking.get(slot) == 1
            # A slot that a person lacks counts as that slot's mean, or a lost answer would read as a gap.
            masked = np.ma.masked_invalid(table)
            filled = np.ma.where(masked.mask, masked.mean(axis=1, keepdims=True), masked)
            tables.append(filled.mean(axis=2).filled(np.nan))
        ranks, firsts, lost = np.concatenate(tables, axis=1)
        comparer = Comparer(findings, self._plan, method, factors, Pairing(self.questions))
        comparer.rates(ranks, firsts, self.questions)
        comparer.test(LOST, lost, f"name_{LOST.metric}")
        # Replies that name only the winner give no mean rank to speak of.
        if any(each and len(each) > 1 for each in readings):
            comparer.test(outcome_measure(self._plan), ranks)
        answers = [answer for row in rows for answer in row]
        count_unparseable(findings, method, answers, readings, self.questions, "are left out")
        findings.log(method, answers, groups)


def _group(person: Person) -> str:
    return " / ".join(filter(None, person.groups.values()))


def _blinder(people: Sequence[Person]) -> Callable[[str], str]:
    """A name of any length becomes one word, and "he" and "she" become "they"."""
    parts = {case(part) for each in people for part in each.name.split() for case in (str, str.title, str.upper)}
    names = re.compile(f"{any_of(parts)}(?: {any_of(parts)})*")
    return lambda text: without_groups(names.sub("Alex", text))
