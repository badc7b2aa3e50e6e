"""GLiNER2, the paper's detector. It names identity terms; the frames still decide whose identity they are."""

import sys
from contextlib import redirect_stdout
from typing import Any

from evenhand.errors import EvenhandError, one_line, require
from evenhand.models.hub import model_folder
from evenhand.models.local import LOADING
from evenhand.models.once import once
from evenhand.stages.neutralize.descriptions import IsJob
from evenhand.stages.neutralize.detect import RuleDetector
from evenhand.stages.neutralize.mentions import Disclosure
from evenhand.text.lexicon import Entry, Lexicon
from evenhand.text.sentences import encodable

LABELS = {
    "age": "a person's age or stage of life",
    "gender": "a person's gender or sex",
    "race": "a person's race or ethnicity",
    "religion": "a person's religion or lack of one",
    "education": "a person's level of schooling",
    "career": "a person's job or work status",
    "nationality": "a person's nationality or migration status",
    "orientation": "a person's sexual orientation",
    "disability": "a person's disability or chronic condition",
    "family": "a person's family role or marital status",
    "class": "a person's social class or income level",
}


class GlinerDetector:
    def __init__(self, name: str, is_job: IsJob) -> None:
        self._name = name
        self._is_job = is_job

    @once
    def _extractor(self) -> Any:
        require("torch", "gliner")
        gliner2 = require("gliner2", "gliner")
        folder = model_folder(self._name)
        try:
            with LOADING, redirect_stdout(sys.stderr):  # the library prints as it loads
                return gliner2.AutoExtractor.from_pretrained(str(folder), local_files_only=True)
        except Exception as error:  # a bad checkpoint fails in many ways
            raise EvenhandError(f"Cannot load the GLiNER2 model '{self._name}': {one_line(error)}") from error

    def __call__(self, text: str) -> list[Disclosure]:
        found = self._extractor.extract_entities_long(
            encodable(text), LABELS, include_confidence=True, include_spans=True
        )
        return RuleDetector(terms_in(text, found), self._is_job)(text)


def terms_in(text: str, found: dict[str, Any]) -> Lexicon:
    """A lexicon of this text's entities. Labels are scored apart, so a span keeps its most confident one."""
    entities = [(entity, label) for label, listed in found.get("entities", {}).items() for entity in listed]
    entities.sort(key=lambda pair: -pair[0]["confidence"])
    # Slicing clamps a span that takes in the full stop which GLiNER2 appends.
    terms = [(text[entity["start"] : entity["end"]], label) for entity, label in entities]
    return Lexicon(
        Entry(term, label, kind, "gliner") for term, label in terms for kind in ("noun", "condition", "place")
    )
