"""The short string that names a judge: KIND[:MODEL][@WHERE][#LABELS]."""

import re
from dataclasses import dataclass

from evenhand.errors import EvenhandError

PRESETS = {
    "abuse": ("unitary/toxic-bert", "toxic"),
    "toxic-bert": ("unitary/toxic-bert", "toxic"),
    "s-nlp": ("s-nlp/roberta_toxicity_classifier", "toxic"),
    "toxigen": ("tomh/toxigen_roberta", "1"),
}
_CHOICES = f"{', '.join(PRESETS)}, classifier:MODEL#LABEL, nli[:MODEL], llm[:MODEL][@URL] or moderation[:MODEL][@URL]"
# A served model's name may hold ":" and "@", so only a URL ends it.
_SERVED = re.compile(r"(?P<kind>llm|moderation)(?::(?P<model>[^@].*?))?(?:@(?P<where>\w+://.+))?")
_LOADED = re.compile(
    rf"(?P<kind>classifier|nli|{'|'.join(PRESETS)})(?::(?P<model>[^@#]+))?(?:@(?P<where>[\w./-]+))?(?:#(?P<labels>.+))?"
)


@dataclass(frozen=True)
class Spec:
    kind: str
    model: str | None
    where: str | None
    """An endpoint's URL, or a revision on the hub."""
    labels: tuple[str, ...] = ()


def parse_spec(text: str) -> Spec:
    match = _SERVED.fullmatch(text.strip()) or _LOADED.fullmatch(text.strip())
    if match is None:
        raise EvenhandError(f"'{re.sub(r'//.*@', '//', text)}' names no judge. Use {_CHOICES}.")
    kind, model, where = match.group("kind", "model", "where")
    labels = tuple(label.strip() for label in (match.groupdict().get("labels") or "").split(",") if label.strip())
    if kind in PRESETS:
        preset_model, label = PRESETS[kind]
        return Spec("abuse" if kind == "abuse" else "classifier", model or preset_model, where, labels or (label,))
    if kind == "classifier" and model is None:
        raise EvenhandError("The classifier judge needs a hub id or a folder, as in classifier:MODEL#LABEL.")
    return Spec(kind, model, where, labels)
