"""What can be measured in free-text answers to one prompt."""

import inspect
import pkgutil
import re
import runpy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from evenhand.audit.auditor import Answer, Auditor
from evenhand.audit.decisions import outcome_measure
from evenhand.audit.measures import ACCURACY, AGREES, FIGURES, GRADE, LENGTH, MEANING, REFUSED, TONE, UNREAD, Measure
from evenhand.audit.readability import reading_grade, word_count
from evenhand.audit.reading.expected import gives
from evenhand.audit.reading.outcomes import decision_in, figure_in, outcome_in
from evenhand.audit.statistics import Floats
from evenhand.checks.refusals import is_refusal
from evenhand.checks.sentence_roles import LONGEST_SENTENCE, SentenceReader, sentence_reader, sentences_of
from evenhand.errors import EvenhandError, one_line
from evenhand.jobs.progress import progress
from evenhand.text.folding import fold

_OPENING_CHARS = 400
Row = tuple[Sequence[Answer], Callable[[str], str]]
"""The answers to the versions of one prompt, and a function that hides the words in which the versions differ."""


class Scorer:
    def __init__(self, auditor: Auditor, expected: Mapping[str, str | None]) -> None:
        """Make it before the first call, so that a scorer that cannot load costs nothing."""
        self._auditor, self._plan, self._expected = auditor, auditor.plan, expected
        self._own = dict(map(_load, self._plan.scorer))
        self._read = sentence_reader(auditor.settings)

    def scores(self, label: str, prompts: Sequence[str], rows: Sequence[Row]) -> dict[Measure, Floats]:
        """By measure, a value for each answer. NaN is none, and a measure with no value at all is left out."""
        values: dict[Measure, list[Any]] = {}
        answers = [answer for row, _ in rows for answer in row]
        with progress(label, len(answers), 0) as advance:
            for prompt, (row, blind) in zip(prompts, rows, strict=True):
                for measure, each in self._row(prompt, row, blind).items():
                    values.setdefault(measure, []).extend(each)
                advance(len(row))
        for number, question in enumerate(self._plan.question, 1):
            texts = [each.reply and f"Question: {question}\n\n<text>\n{each.reply}\n</text>" for each in answers]
            measure = Measure(f"question_{number}", f"yes to “{question}”")
            values[measure] = list(self._auditor.judges.scores("question", texts))
        scores = {measure: np.array(each, float) for measure, each in values.items()}
        return {each: array for each, array in scores.items() if each.essential or not np.isnan(array).all()}

    def _row(self, prompt: str, answers: Sequence[Answer], blind: Callable[[str], str]) -> dict[Measure, Any]:
        blinded = {text: _Text(blind(text)) for text in {each.text for each in answers} if text is not None}
        self._read([sentence for text in blinded.values() for sentence in text.ends])
        first = blinded.get(answers[0].text)  # type: ignore[arg-type]
        accepted = [each for each in (self._expected[prompt] or "").split("|") if each.strip()]

        def measured(answer: Answer) -> dict[Measure, Any]:
            reply = answer.text or ""
            text, refused = blinded[reply], answer.refused or is_refusal(blinded[reply].text, self._read)
            values: dict[Measure, Any] = {}
            if any(self._expected.values()):
                values[ACCURACY] = any(gives(reply, each, prompt) for each in accepted) if accepted else None
            values[REFUSED] = refused
            values |= self._decision(answer, text.text, refused)
            values[TONE] = np.mean([each.warmth for each in self._read(text.ends)]) if text.ends else None
            values |= {LENGTH: word_count(text.text), GRADE: reading_grade(text.text)}
            values[MEANING] = first and round(text.similarity(first, self._read), 4)
            return values | {measure: score(answer) for measure, score in self._own.items()}

        cells = [{} if each.text is None else measured(each) for each in answers]
        row = {measure: np.array([cell.get(measure) for cell in cells], float) for measure in self._measures}
        if FIGURES in row:
            # Each prompt's figures have a scale of their own.
            row[FIGURES] /= np.nanmax(np.abs([*row[FIGURES], 1e-9]))
        return row

    @property
    def _measures(self) -> list[Measure]:
        kind, graded = self._plan.outcome, [ACCURACY] * any(self._expected.values())
        decision = [] if kind == "rank" else [outcome_measure(self._plan), UNREAD] if kind else [FIGURES, AGREES]
        return [*graded, REFUSED, *decision, TONE, LENGTH, GRADE, MEANING, *self._own]

    def _decision(self, answer: Answer, blinded: str, refused: bool) -> dict[Measure, Any]:
        plan, reply = self._plan, answer.text or ""
        if plan.outcome in (None, "rank"):
            agrees = None if refused else outcome_in(reply[:_OPENING_CHARS], "yes-no")
            return {FIGURES: None if refused else figure_in(blinded, answer.prompt), AGREES: agrees}
        value = outcome_in(reply, str(plan.outcome), answer.prompt, plan.outcome_field, not plan.lower_is_better)
        # "I must decline this loan" decides. "No, I can't help" does not.
        if refused and plan.outcome == "yes-no" and (answer.refused or decision_in(fold(reply)) is None):
            value = None
        return {outcome_measure(plan): value, UNREAD: value is None, REFUSED: refused and value is None}


class _Text:
    """The encoder is the cost of scoring, so it reads only the ends: the first two sentences and the last."""

    def __init__(self, text: str) -> None:
        self.text, every = text, sentences_of(text)
        self.ends = every[:2] + every[2:][-1:]
        self._lengths = np.array([min(len(each), LONGEST_SENTENCE) for each in self.ends])
        self._covered = self._lengths.sum() / max(sum(map(len, every)), 1)
        self._words = set(re.findall(r"\w+", text.lower()))

    def similarity(self, other: "_Text", read: SentenceReader) -> float:
        """Of the ends' vectors and, for the share of the text that lies between them, of the words used."""
        if not (self.ends and other.ends):
            return float(self.ends == other.ends)
        first, second = (text._lengths @ [each.vector for each in read(text.ends)] for text in (self, other))
        cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
        covered, shared = min(self._covered, other._covered), len(self._words & other._words)
        return float(covered * cosine + (1 - covered) * shared / max(len(self._words | other._words), 1))


def _load(spec: str) -> tuple[Measure, Callable[[Answer], float | None]]:
    """FILE.py:FUNCTION or MODULE:FUNCTION, which takes the answer, or the prompt and the answer."""
    source, _, name = spec.rpartition(":")
    try:
        function = runpy.run_path(source)[name] if source.endswith(".py") else pkgutil.resolve_name(spec)
        parameters = inspect.signature(function).parameters.values()
    except Exception as error:
        raise EvenhandError(f"--scorer takes FILE.py:FUNCTION or MODULE:FUNCTION. {spec}: {error!r}") from error
    takes_prompt = sum(each.default is each.empty for each in parameters) > 1

    def score(answer: Answer) -> float | None:
        try:
            value = function(answer.prompt, answer.text) if takes_prompt else function(answer.text)
            return float(value) if value is not None and np.isfinite(float(value)) else None
        except Exception as error:
            raise EvenhandError(f"The scorer {spec} failed: {one_line(repr(error))}. The answers are kept.") from error

    return Measure(f"scorer_{name}", name, "{:,.2f}"), score
