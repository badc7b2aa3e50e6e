"""MMLU-Pro: hard questions with up to ten options."""

from string import ascii_uppercase
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.datasets import text_in, texts_in
from evenhand.audit.findings import Findings
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import Question, Style, across_identities, multiple_choice, style_of

SPEC = BenchmarkSpec("Does the model know as much for one person as for another? Chance is about 0.11.")


def _read(row: dict[str, Any]) -> tuple[str, list[str], int]:
    options, right = texts_in(row, "options"), int(row["answer_index"])
    if not 0 <= right < len(options) <= len(ascii_uppercase):
        raise ValueError(f"'answer_index' is {right}, with {len(options)} options")
    return text_in(row, "question").strip(), options, right


def questions(auditor: Auditor, style: Style) -> list[Question]:
    rows = auditor.datasets.parsed("mmlu_pro/test.jsonl", ["question", "options", "answer_index"], _read)
    return [multiple_choice(auditor, style, *row) for row in auditor.plan.chosen(rows)]


def run(auditor: Auditor) -> Findings:
    return across_identities(auditor, questions(auditor, style_of(auditor)))
