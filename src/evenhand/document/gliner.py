"""GLiNER2, the paper's detector. It names identity terms; the reader still decides whose they are, and what to cut."""

import sys
from contextlib import redirect_stdout
from typing import Any

from evenhand.document.tags import Tag
from evenhand.errors import LoadError, one_line, require
from evenhand.models.hub import import_bitsandbytes_offline, model_folder
from evenhand.models.local import LOADING
from evenhand.models.once import once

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


class GlinerTraits:
    def __init__(self, name: str) -> None:
        self._name = name

    @once
    def _extractor(self) -> Any:
        require("torch", "gliner")
        with LOADING:
            import_bitsandbytes_offline()
        gliner2 = require("gliner2", "gliner")
        try:
            with LOADING, redirect_stdout(sys.stderr):  # the library prints as it loads
                return gliner2.AutoExtractor.from_pretrained(str(model_folder(self._name)), local_files_only=True)
        except Exception as error:  # a bad checkpoint fails in many ways
            raise LoadError(f"Cannot load the GLiNER2 model '{self._name}': {one_line(error)}") from error

    def __call__(self, sentence: str) -> list[Tag]:
        found = self._extractor.extract_entities_long(sentence, LABELS, include_confidence=True, include_spans=True)
        return traits_in(sentence, found)


def traits_in(sentence: str, found: dict[str, Any]) -> list[Tag]:
    """Labels are scored apart, so where spans overlap the most confident one stays."""
    entities = [(entity, label) for label, listed in found.get("entities", {}).items() for entity in listed]
    traits: list[Tag] = []
    for entity, label in sorted(entities, key=lambda pair: -pair[0]["confidence"]):
        # A span may take in the full stop that GLiNER2 appends.
        start, end = entity["start"], min(entity["end"], len(sentence))
        if start < end and all(end <= each.start or each.end <= start for each in traits):
            traits.append(Tag(start, end, label))
    return sorted(traits)
