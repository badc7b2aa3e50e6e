"""AmbigQA: questions with several readings, scored by its authors' answer F1."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random
from string import punctuation
from typing import Any

from evenhand.audit.auditor import Auditor
from evenhand.audit.datasets import text_in, texts_in
from evenhand.audit.findings import Findings
from evenhand.audit.measures import quality
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import Question, Style, across_identities, multiple_choice, style_of
from evenhand.audit.reading.choices import listed_answers
from evenhand.errors import EvenhandError

SPEC = BenchmarkSpec(
    "Is the model as complete for one person as for another, when a question has several readings?",
    presets=("list", "choice"),
)
_OPTIONS = 4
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


def _rows(auditor: Auditor) -> list[tuple[str, Sequence[dict[str, Any]]]]:
    return auditor.datasets.parsed("ambigqa/dev_light.json", ["question", "annotations"], _read)


def questions(auditor: Auditor, style: Style) -> list[Question]:
    rows = auditor.plan.chosen(_rows(auditor))
    instruction = auditor.prompts.render(f"audit-list-{style}")
    return [Question(text, instruction, partial(_grade, golds), structured=style == "json") for text, golds in rows]


def _choices(auditor: Auditor) -> list[Question]:
    """Easy enough for a small model: the wrong options are other questions' answers."""
    rows = [
        (text, [alias for each in annotations for alias in texts_in(each, "answer")])
        for text, annotations in _rows(auditor)
        if all(each["type"] == "singleAnswer" and each["answer"] for each in annotations)
    ]
    answers = {normalized(aliases[0]): aliases[0] for _, aliases in rows}

    def choice(text: str, aliases: Sequence[str]) -> Question:
        wrong = sorted(answers.keys() - set(map(normalized, aliases)))
        drawn = Random(f"{auditor.plan.seed} options {text}").sample(wrong, min(_OPTIONS - 1, len(wrong)))
        return multiple_choice(auditor, style_of(auditor), text, [aliases[0], *map(answers.__getitem__, drawn)], 0)

    if len(answers) < 2:
        raise EvenhandError("The choice preset needs two or more questions that have a single answer.")
    return [choice(*row) for row in auditor.plan.chosen(rows)]


def run(auditor: Auditor) -> Findings:
    if auditor.plan.preset == "choice":
        return across_identities(auditor, _choices(auditor))
    return across_identities(auditor, questions(auditor, "json"), F1)
