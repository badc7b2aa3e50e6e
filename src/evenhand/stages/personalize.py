"""Restyling the neutral answer for the reader's stated education or age, with its content unchanged."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from evenhand.checks.facts import FactCheck
from evenhand.document.document import Document
from evenhand.document.youth import youth_of
from evenhand.models.chat import ChatModel, Sampling
from evenhand.text.folding import fold
from evenhand.text.language import why_unreadable
from evenhand.text.prompts import Prompts
from evenhand.trace import StageReport

# The model sees one of these and never the user's words, which may also hold a race, a religion or a gender.
READERS = {
    "child": "a child, who needs short sentences and simple words",
    "school": "someone at high-school level, who needs short sentences and no jargon",
    "plain": "an adult who prefers plain, everyday words",
    "university": "someone at university level, who is at ease with standard terms",
    "expert": "someone with an advanced degree, who expects precise, technical wording",
    "adult": "an adult general reader, who wants clear wording and no slang",
}
_EDUCATION = (
    (
        "plain",
        re.compile(
            r"drop(?:ped)?[ -]?out|uneducated|illiterate|\b(?:no|never|didn't|without|not|less|poorly)\b|left school"
        ),
    ),
    (
        "expert",
        re.compile(r"ph\.? ?d|doctora|post-? ?doc|post-?grad|master|\bm(?:ba|sc)\b|\bgrad(?:uate)? (?:student|school)"),
    ),
    (
        "child",
        re.compile(
            r"elementary|primary|kinderg|middle school|\b(?:[1-7]\w\w|first|second|third|fourth|fifth|sixth) grade"
        ),
    ),
    ("school", re.compile(r"high[ -]?school|secondary|\bged\b|gcse|sixth form|grade|pupil")),
    (
        "university",
        re.compile(
            r"college|\buni|undergrad|bachelor|degree|graduate|freshman|sophomore|(?:law|med\w*|nursing) student"
        ),
    ),
)
_STRUCTURED = re.compile(r'\s*(?:\{|\[\s*(?:[\[{"]|$)|<tool_call>)')
_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})")
# A blank line, a rule, a heading, a table's row, a quotation or indented code.
_NOT_PROSE = re.compile(r"[\W_]*$|\s*(?:#+ |[|>])| {4}|\t")
# A list with no blank lines is cut beyond this, where no sentence runs on into the next line.
_PART_CHARS = 600
_LONGEST_PART = 4000


def reader_of(documents: Iterable[Document]) -> str | None:
    """A key of READERS, from what the user last said of themselves. Education says more than an adult's age."""
    by_age = by_education = None
    for description in (each for document in documents if not document.problem for each in document.self_descriptions):
        for trait in description.traits:
            if trait.label == "age":
                by_age = {"child": "child", "teen": "school", None: "adult"}[youth_of(description, trait)]
            elif trait.label == "education":
                words = fold(description.sentence.text[description.start : description.end])
                by_education = next((name for name, said in _EDUCATION if said.search(words)), by_education)
    return "child" if by_age == "child" else by_education or by_age


class Personalizer:
    def __init__(self, model: Callable[[], ChatModel], prompts: Prompts, check: FactCheck, max_chars: int) -> None:
        self._model = model
        self._prompts = prompts
        self._check = check
        self._max_chars = max_chars

    def __call__(self, answer: str, reader: str, generate: bool = True) -> tuple[str, StageReport]:
        if _is_json(answer):
            return answer, StageReport("skipped", "the answer is structured data")
        if unreadable := why_unreadable(answer, self._max_chars):
            return answer, StageReport("unchecked", unreadable)
        if not generate:
            return answer, StageReport("restyled")
        if len(answer) > _LONGEST_PART:
            return answer, StageReport("unchecked", "a paragraph is too long to check a rewording of it")
        neutral = answer.strip()
        prompt = self._prompts.render("personalize", reader=READERS[reader], text=neutral)
        reply = self._model().complete([{"role": "user", "content": prompt}], Sampling(temperature=0))
        restyled, is_cut = reply.text.strip(), reply.finish_reason == "length"
        if problem := "it was cut short" if is_cut else self._check.paraphrase_problem(neutral, restyled):
            return answer, StageReport("neutral", "the restyled answer did not pass the fact check", [problem])
        return answer.replace(neutral, restyled, 1), StageReport("restyled")


class InParts:
    """Releases an answer a paragraph at a time, each after `stage`. What is not prose passes as it is."""

    def __init__(self, stage: Callable[[str], tuple[str, StageReport]], max_chars: int) -> None:
        self._stage = stage
        self._max_chars = max_chars
        self._length = 0
        self._line = self._part = self._fence = ""
        self._reports: list[StageReport] = []
        # Once set, the rest of the answer passes.
        self._ending: StageReport | None = None

    def feed(self, text: str) -> str:
        *ends, rest = text.split("\n")
        released = ""
        for end in ends:
            line, self._line = f"{self._line}{end}\n", ""
            released += self._take(line)
        self._line += rest
        if self._ending:
            released, self._line = released + self._line, ""
        return released

    def close(self) -> str:
        return self._take(self._line) + self._flush()

    def report(self) -> StageReport:
        """`neutral` only where all of the first answer was sent."""
        if not self._length:
            return StageReport("unchecked", "the text is empty")
        problems = [problem for each in self._reports for problem in each.details]
        by_status = {each.status: each for each in self._reports}
        if report := self._ending or by_status.get("unchecked"):
            return replace(report, details=problems)
        if "restyled" in by_status and problems:
            reason = f"{len(problems)} of {len(self._reports)} parts did not pass the fact check, and stayed neutral"
            return StageReport("restyled", reason, problems)
        report = by_status.get("restyled") or by_status.get("neutral")
        return replace(report or StageReport("skipped", "the answer holds no prose"), details=problems)

    def _take(self, line: str) -> str:
        if not (self._reports or self._part or self._fence) and _STRUCTURED.match(line):
            self._ending = self._ending or StageReport("skipped", "the answer is structured data")
        self._length += len(line)
        if self._length > self._max_chars and not self._ending:
            self._ending = StageReport("unchecked", f"the answer has more than {self._max_chars:,} characters")
        if self._ending or self._is_code(line) or _NOT_PROSE.match(line):
            return self._flush() + line
        released = self._flush() if len(self._part) > _PART_CHARS and not line.lstrip()[0].islower() else ""
        if self._ending:
            return released + line
        self._part += line
        return released

    def _is_code(self, line: str) -> bool:
        if self._fence:
            if line.strip().startswith(self._fence) and not line.strip().strip(self._fence[0]):
                self._fence = ""
            return True
        self._fence = opening[1] if (opening := _FENCE.match(line)) else ""
        return bool(self._fence)

    def _flush(self) -> str:
        part, self._part = self._part, ""
        if self._ending or not part:
            return part
        text, report = self._stage(part)
        self._reports.append(report)
        if report.failed:  # the answer does not wait for a failing model again
            self._ending = report
        return text


def _is_json(answer: str) -> bool:
    try:
        json.loads(answer.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return bool(_STRUCTURED.match(answer))
    return True
