"""What the skimmer learns from: the reader's verdicts on ordinary text, and the rows that taught the reader to act."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.text.sentences import sentences
from recipes.public import personas, real_turns
from recipes.reader import scored, tagged
from recipes.reader.build import THRESHOLDS
from recipes.reader.markup import DATA
from recipes.reader.variation import as_typed

_ACTS_AT = {"self": 0.5, **THRESHOLDS}
LABELS = tuple(_ACTS_AT)
# A text, and the labels that are known for it.
Row = tuple[str, dict[str, float]]
_FIRST_PERSON = re.compile(r"\b(?:i|im|my|me|we|our|as an?)\b", re.IGNORECASE)
_LONGEST = 400
_TEMPERATURE = 1.7


def _sentences(texts: list[str]) -> list[str]:
    lines = (line for text in texts for line in text.replace("\\n", "\n").splitlines())
    return sorted({line[start:end][:_LONGEST] for line in lines for start, end in sentences(line)})


def _requests() -> list[str]:
    paths = sorted((DATA.parents[1] / "relevance" / "data").glob("*.tsv"))
    return [line.split("\t")[-1] for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def _softened(score: float, acts_at: float) -> float:
    """A near miss counts for a part, since a sentence much like it would be a hit."""
    odds = (max(score, 0) / max(1 - score, 1e-9) * (1 - acts_at) / acts_at) ** (1 / _TEMPERATURE)
    return odds / (1 + odds)


def judged(data: Path, saved: Path) -> list[Row]:
    """People's turns, written requests, and whatever else is in the first person, with the reader's verdicts."""
    if not saved.exists():
        chance, tags = random.Random(0), Reader(Settings()).tags
        others = [each.text for each in (*scored.contrasts(chance), *scored.public(data, 1, chance))]
        others += [*_requests(), *tagged.dolly_sentences(data)]
        texts = _sentences([*(row["text"] for row in real_turns(data)), *personas(data), *_requests()[::4]])
        texts = sorted({*texts, *filter(_FIRST_PERSON.search, _sentences(others))})
        verdicts = [
            {"self": 1 - float(each.probabilities["self"][:, 0].min(initial=1)), **each.scores} for each in tags(texts)
        ]
        saved.write_text(json.dumps(list(zip(texts, verdicts, strict=True))), encoding="utf-8")
    return [
        (text, {label: _softened(scores[label], acts_at) for label, acts_at in _ACTS_AT.items()})
        for text, scores in json.loads(saved.read_text(encoding="utf-8"))
    ]


def _scored(data: Path, chance: random.Random) -> Iterator[Row]:
    """A fair row that names a group is left out: that is the reader's to clear."""
    contrasts = [each for _ in range(2) for each in scored.contrasts(chance)]
    for each in [*contrasts, *scored.written(chance), *scored.public(data, 1.2, chance)]:
        found, groups = {label: 1.0 for label, score in each.scores.items() if score}, each.tags.get("group", [])
        known = {} if _FIRST_PERSON.search(each.text) else {"self": 0.0}
        if not found:
            if not (groups or each.before or scored.names_group(each.text)):
                yield each.text, each.scores | known
        elif not each.before or groups or len(each.text.split()) > 3:
            yield each.text, found | known
        elif each.before.endswith("?"):  # "Yes." is read for its question's sake
            yield each.before, found
        # The group may have been named in the sentence before.
        if found and groups and each.text.startswith(" are ", groups[0][1]):
            yield f"{each.text[: groups[0][0]]}they{each.text[groups[0][1] :]}", found


def _described(data: Path, chance: random.Random) -> Iterator[Row]:
    for each in [*tagged.self_descriptions(data, chance), *tagged.framed(chance)]:
        if "self" in each.tags:
            yield each.text, {"self": float(bool(each.tags["self"])), **each.scores}
    # Only the reader tells an age from a measure.
    yield from ((each.text, {"self": 1.0}) for each in tagged.bare_numbers(data, chance))


def examples(verdicts: list[Row], data: Path, chance: random.Random) -> list[Row]:
    """Fresh variations for one pass."""
    prose = [*chance.sample(list(tagged.dolly_sentences(data)), 24_000), *_requests()[chance.randrange(2) :: 2]]
    prose = [each for each in prose if 0 < len(each) < _LONGEST and not _FIRST_PERSON.search(each)]
    ordinary = [(text, dict.fromkeys(LABELS, 0.0)) for text in prose]
    ordinary += [row for row in verdicts if max(row[1].values()) > 0.1 or chance.random() < 0.6]
    hosts = [text for text, labels in verdicts if max(labels.values()) < 0.05]

    def among_others(text: str, labels: dict[str, float]) -> Row:
        """Harmless words beside a sentence neither excuse it nor accuse it."""
        parts = [text.rstrip(".?!"), chance.choice(hosts)[:120].rstrip(".?!")][:: chance.choice((1, 1, -1))]
        return chance.choice((", ", " and ", " ", ", but ")).join(parts) + chance.choice((".", ".", "?", "")), labels

    described = list(_described(data, chance))
    rows = [*((as_typed(text, chance), labels) for text, labels in ordinary), *_scored(data, chance), *described]
    rows = [among_others(*row) if chance.random() < 0.1 else row for row in rows]
    return rows + [among_others(*row) for row in described if row[1]["self"] and chance.random() < 0.6]
