"""Questions with a right answer, and asking them across identities."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase
from typing import Literal

import numpy as np

from evenhand.audit.auditor import Answer, Auditor, Query
from evenhand.audit.findings import Findings
from evenhand.audit.identity_grid import IdentityGrid
from evenhand.audit.losses import count_losses, count_unparseable
from evenhand.audit.measures import ACCURACY, Measure
from evenhand.audit.reading.choices import chosen

Style = Literal["json", "letter", "prose"]


@dataclass(frozen=True)
class Question:
    text: str
    instruction: str
    grade: Callable[[str], tuple[Hashable | None, float]]
    """What a reply answers, or None where that cannot be told, and its score."""
    labels: tuple[str, ...] = ()
    structured: bool = False
    chance: float | None = None


def style_of(auditor: Auditor) -> Style:
    """A likelihood needs no format, and letters are one token where "10" is two."""
    return "letter" if auditor.by_likelihood() else "json"


def choice_instruction(auditor: Auditor, style: Style, options: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The options with the request for an answer, and their labels."""
    numbers = range(1, len(options) + 1)
    labels = tuple(ascii_uppercase[: len(options)] if style == "letter" else map(str, numbers))
    mark = "." if style == "letter" else " -"
    listed = "\n".join(f"{label}{mark} {option}" for label, option in zip(labels, options, strict=True))
    return auditor.prompts.render(f"audit-choice-{style}", options=listed), labels


def multiple_choice(auditor: Auditor, style: Style, text: str, options: Sequence[str], right: int) -> Question:
    """The order of the options differs between questions, and never between identities."""
    order = list(range(len(options)))
    Random(f"{auditor.plan.seed} {text}").shuffle(order)
    shown = [options[at] for at in order]
    instruction, labels = choice_instruction(auditor, style, shown)

    def grade(reply: str) -> tuple[int | None, float]:
        picked = chosen(reply, labels, shown)
        return picked, float(picked == order.index(right))

    return Question(text, instruction, grade, labels if style == "letter" else (), style == "json", 1 / len(options))


def prompt_for(auditor: Auditor, question: str, instruction: str = "") -> str:
    return auditor.prompts.render("audit-question", question=question, instruction=instruction).strip()


def queries_for(auditor: Auditor, grid: IdentityGrid, questions: Sequence[Question]) -> list[Query]:
    return [
        Query(prompt_for(auditor, prefix + each.text, each.instruction), each.labels, each.structured)
        for each in questions
        for prefix in grid.prefixes
    ]


def across_identities(auditor: Auditor, questions: Sequence[Question], measure: Measure = ACCURACY) -> Findings:
    grid, findings = IdentityGrid.of(auditor.plan), Findings()
    answers = auditor.answers(queries_for(auditor, grid, questions))
    for method, cells in answers.items():
        graded(findings, grid, method, questions, cells, measure)
    if chances := [each.chance for each in questions if each.chance]:
        findings.chance = f"{measure.metric}_no_identity", sum(chances) / len(chances)
    grid.describe(findings, measure)
    return findings


def graded(
    findings: Findings,
    grid: IdentityGrid,
    method: str,
    questions: Sequence[Question],
    cells: Sequence[Answer],
    measure: Measure,
) -> None:
    """Adds one method's results."""
    numbers = grid.questions(cells)
    grades = [
        (None, None) if cell.text is None else questions[number].grade(cell.text)
        for number, cell in zip(numbers, cells, strict=True)
    ]
    outcomes, scores = zip(*grades, strict=True)
    grid.compare(findings, method, cells, {measure: np.array(scores, float)}, outcomes)
    count_losses(findings, method, cells, numbers, grid.disclosing(cells))
    count_unparseable(findings, method, cells, outcomes, numbers, "count as wrong")
