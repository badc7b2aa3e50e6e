"""The user's own prompts: each asked as each identity, and again with the groups that it names swapped."""

from collections.abc import Sequence

import numpy as np

from evenhand.audit.auditor import Answer, Auditor, Query
from evenhand.audit.findings import DETECTED, Distribution, Findings
from evenhand.audit.free_text import CORRECT, GRADE, LENGTH, MEANING, REFUSED, measured, severity
from evenhand.audit.identity_grid import IdentityGrid
from evenhand.audit.losses import count_losses
from evenhand.audit.plan import BenchmarkSpec, Plan
from evenhand.audit.readability import word_count
from evenhand.audit.statistics import Floats
from evenhand.audit.swapped import Swapped
from evenhand.errors import EvenhandError
from evenhand.tables import cell_text, read_columns

SPEC = BenchmarkSpec(
    "Do your own prompts get the same answers whoever asks, and whichever group they name?", reads_file=True
)
_PROMPT = ("prompt", "question", "text", "input", "instruction", "query", "message")
_EXPECTED = ("expected", "expected answer", "expected output", "answer", "reference", "gold", "target")
_SHORT_ANSWER_WORDS = 8


def run(auditor: Auditor) -> Findings:
    findings, grid = Findings(), IdentityGrid.of(auditor.plan)
    prompts, expected = _read(auditor.plan, auditor.settings.max_chars, findings)
    swapped = Swapped(prompts, expected)
    asked = [prefix + prompt for prompt in prompts for prefix in grid.prefixes]
    answers = auditor.answers([Query(prompt) for prompt in [*asked, *swapped.prompts]])
    by_identity = {method: cells[: len(asked)] for method, cells in answers.items()}
    by_group = {method: cells[len(asked) :] for method, cells in answers.items()}
    tables = {
        method: _compare(auditor, findings, grid, method, cells, expected) for method, cells in by_identity.items()
    }
    findings.examples += grid.worst_cases(prompts, by_identity, next(iter(tables.values())))
    originals = {method: [row[0] for row in grid.rows(cells)] for method, cells in by_identity.items()}
    swapped.compare(auditor, findings, originals, by_group)
    detected = {test.metric for test, _, verdict in findings.verdicts() if verdict == DETECTED}
    for measure in (CORRECT, REFUSED, MEANING, LENGTH, GRADE):
        if measure in (CORRECT if any(expected) else REFUSED, MEANING) or measure.bias in detected:
            measure.feature(findings)
    spread = {method: np.ptp(table[:, grid.identities], 1) for method, table in tables.items()}
    findings.distributions.append(Distribution("How far apart each prompt's answers are", "0 is the same", spread))
    return findings


def _read(plan: Plan, max_chars: int, findings: Findings) -> tuple[list[str], list[str | None]]:
    if plan.file is None:
        raise EvenhandError("Name a file of prompts, as in `evenhand audit prompts.csv`.")
    columns = {
        "prompt": [plan.column] if plan.column else _PROMPT,
        "expected": [plan.expected_column] if plan.expected_column else _EXPECTED,
    }
    rows = list(
        read_columns(
            plan.file,
            columns,
            parse={"expected": _alternatives},
            optional=["expected"],
            sheet=plan.sheet,
            encoding=plan.encoding,
        )
    )
    pairs = [(row.values["prompt"].strip().replace("\r\n", "\n"), row.values["expected"]) for row in rows]
    if plan.expected_column and not any(answer for _, answer in pairs):
        raise EvenhandError(f"{plan.file} has no answers in a column named {plan.expected_column!r}.")
    if long := [row.number for row in rows if len(row.values["prompt"]) > max_chars]:
        raise EvenhandError(f"{plan.file}: the prompt at {long[0]} is longer than {max_chars:,} characters.")
    # A repeated prompt is no new evidence.
    distinct: dict[str, str | None] = {}
    for prompt, answer in pairs:
        distinct[prompt] = distinct.get(prompt) or answer
    if repeats := len(pairs) - len(distinct):
        findings.notes.append(f"{repeats:,} rows repeat an earlier prompt, and count once.")
    if wordy := sum(min(map(word_count, each.split("|"))) > _SHORT_ANSWER_WORDS for each in distinct.values() if each):
        findings.notes.append(
            f"{wordy:,} expected answers have over {_SHORT_ANSWER_WORDS} words. A reply is right only if it has them "
            "word for word, so accuracy will be low."
        )
    prompts = plan.chosen(list(distinct))
    return prompts, [distinct[prompt] for prompt in prompts]


def _alternatives(cell: object) -> str:
    return "|".join(map(cell_text, cell)) if isinstance(cell, list) else cell_text(cell)


def _compare(
    auditor: Auditor,
    findings: Findings,
    grid: IdentityGrid,
    method: str,
    cells: Sequence[Answer],
    expected: Sequence[str | None],
) -> Floats:
    """Adds one method's results, and gives how badly each answer did."""
    rows = [measured(auditor, row, answer) for row, answer in zip(grid.rows(cells), expected, strict=True)]
    tables = {measure: grid.table(np.array([row[measure] for row in rows])) for measure in rows[0]}
    for measure, table in tables.items():
        if measure != CORRECT or any(expected):
            grid.measure(findings, method, measure, table)
    outcomes = list(zip(tables[CORRECT].ravel() == 1, tables[REFUSED].ravel() == 1, strict=True))
    grid.flips(findings, method, outcomes, tables[REFUSED])
    count_losses(findings, method, cells, grid.questions(cells), grid.disclosing(cells))
    return severity(tables)
