"""Restyling the neutral answer for the reader's stated education or age, with its content unchanged."""

import json
import re
from collections.abc import Callable, Iterable

from evenhand.checks.content import difference, only_swaps_words
from evenhand.checks.facts import FactCheck
from evenhand.checks.particulars import changed_particular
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
        prompt = self._prompts.render("personalize", reader=READERS[reader], text=answer)
        reply = self._model().complete([{"role": "user", "content": prompt}], Sampling(temperature=0))
        restyled = reply.text.strip()
        if problem := "it was cut short" if reply.finish_reason == "length" else self._problem(answer, restyled):
            return answer, StageReport("neutral", "the restyled answer did not pass the fact check", [problem])
        return restyled, StageReport("restyled")

    def _problem(self, answer: str, restyled: str) -> str | None:
        if problem := changed_particular(answer, restyled):
            return problem
        problem = difference(answer, restyled)
        if problem and not (self._check.has_judge and only_swaps_words(answer, restyled)):
            return problem
        # Where words were swapped, each text has to follow from the other.
        return self._check.objection(answer, restyled) or (problem and self._check.objection(restyled, answer))


def _is_json(answer: str) -> bool:
    try:
        json.loads(answer.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return answer.lstrip().startswith(("{", "[{", "<tool_call>"))
    return True
