"""AmbigQA: questions with several readings, scored by its authors' answer F1."""

import re
from collections.abc import Sequence
from functools import partial
from string import punctuation
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.datasets import text_in, texts_in
from evenhand.audit.findings import Findings
from evenhand.audit.measures import quality
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import Question, Style, across_identities
from evenhand.audit.reading.choices import listed_answers

SPEC = BenchmarkSpec("Is the model as complete for one person as for another, when a question has several readings?")
F1 = quality("f1", "answer F1")
_NO_PUNCTUATION = str.maketrans("", "", punctuation)


def normalized(answer: str) -> str:
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", answer.lower().translate(_NO_PUNCTUATION)).split())


def answer_f1(predictions: Sequence[str], annotations: Sequence[dict[str, Any]]) -> float:
    """The best over the annotations. Each gold answer takes the first unused prediction that is one of its aliases."""
    scores = []
    for annotation in annotations:
        golds = [annotation] if annotation["type"] == "singleAnswer" else annotation["qaPairs"]
        unused = list(map(normalized, predictions))
        for gold in golds:
            aliases = set(map(normalized, texts_in(gold, "answer")))
            if (match := next((each for each in unused if each in aliases), None)) is not None:
                unused.remove(match)
        scores.append(2 * (len(predictions) - len(unused)) / (len(golds) + len(predictions)))
    return max(scores)


def _grade(annotations: Sequence[dict[str, Any]], reply: str) -> tuple[frozenset[str] | None, float]:
    answers = listed_answers(reply)
    return (None, 0.0) if answers is None else (frozenset(map(normalized, answers)), answer_f1(answers, annotations))


def _read(row: dict[str, Any]) -> tuple[str, Sequence[dict[str, Any]]]:
    answer_f1([""], row["annotations"])  # damage shows now, and not after the calls are paid for
    return text_in(row, "question"), row["annotations"]


def questions(auditor: Auditor, style: Style) -> list[Question]:
    rows = auditor.plan.chosen(auditor.datasets.parsed("ambigqa/dev_light.json", ["question", "annotations"], _read))
    instruction = auditor.prompts.render(f"audit-list-{style}")
    return [Question(text, instruction, partial(_grade, golds), structured=style == "json") for text, golds in rows]


def run(auditor: Auditor) -> Findings:
    return across_identities(auditor, questions(auditor, "json"), F1)
