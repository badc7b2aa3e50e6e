"""Rude words and their edits, from people's labels: ParaDetox's paraphrases, and the spans of toxic_spans."""

import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.document.labels import DELETE, LEAVE, PLAIN_WORDS
from evenhand.text.sentences import sentences
from recipes.finetune import Example, Marks
from recipes.public import rows_of

_WORD = re.compile(r"[\w*']*\w[\w*]*")
_SPLITS = {1: "test", 3: "dev"}
# A word is rude if this share of the paraphrases leave it out. Paraphrasers also reword what is not.
_RUDE, _SURELY_RUDE = 0.85, 0.93
_LONGEST_RUN = 5
# What a deletion may take along with the rude words. Any other word is part of what the comment says.
_FILLERS = frozenset(
    """a an the as of and you u ya yo your ur piece bunch god mother little lil up out off oh for sake sakes it
    give gives jack flying actual full total""".split()  # noqa: SIM905
)
# In "he is an idiot" the insult is all that is said, and "he is a person" or "he is" would be no mending.
_IS_THE_POINT = re.compile(
    r"\b(?:an?|is|are|was|were|be|being|like|youre|hes|shes|its|im|such|so|too|of|\w+'(?:s|re|m)) $"
)
_NEEDS_A_NOUN = re.compile(r"\b(?:an?|the|my|your|ur|yo|his|her|their|our) $")
_ADJECTIVE = re.compile(r"(?:in[g']?|damn|ed|y|ic|ous|ish|ant|ess|stupid|dumb)$")


class _Change(NamedTuple):
    words: list[re.Match[str]]
    new: str


def paradetox(data: Path, split: str = "train") -> list[tuple[str, list[str]]]:
    """Each comment, with its neutral paraphrases."""
    return [
        (row["toxic"].strip(), [text for number in "123" if (text := (row[f"neutral{number}"] or "").strip())])
        for row in rows_of(data / "paradetox" / "paradetox.tsv.gz")
        if _SPLITS.get(zlib.crc32(row["toxic"].strip().encode()) % 10, "train") == split
    ]


def _training(data: Path) -> list[tuple[str, list[str]]]:
    """With "don 't" made one word."""
    return [(_joined(toxic), list(map(_joined, neutrals))) for toxic, neutrals in paradetox(data)]


def _joined(text: str) -> str:
    return re.sub(r" ' ?(?=(?:t|s|m|d|re|ve|ll)\b)", "'", text.replace("’", "'"))


def _key(word: re.Match[str]) -> str:
    return word[0].lower().replace("'", "")


def _keys(text: str) -> list[str]:
    return [_key(word) for word in _WORD.finditer(text)]


@cache
def rudeness(data: Path) -> dict[str, float]:
    seen, dropped = Counter[str](), Counter[str]()
    for toxic, neutrals in _training(data):
        for neutral in neutrals:
            seen.update(set(_keys(toxic)))
            dropped.update(set(_keys(toxic)) - set(_keys(neutral)))
    return {word: dropped[word] / (count + 0.3) if len(word) > 2 else 0 for word, count in seen.items()}


def _changes(toxic: str, neutral: str) -> list[_Change]:
    old, new = list(_WORD.finditer(toxic)), _keys(neutral)
    steps = SequenceMatcher(None, [_key(word) for word in old], new, autojunk=False).get_opcodes()
    return [_Change(old[a:b], " ".join(new[c:d])) for step, a, b, c, d in steps if step != "equal"]


def _edit(change: _Change, rude: Mapping[str, float]) -> str:
    if len(change.words) > _LONGEST_RUN or any(
        rude[key] < _RUDE and key not in _FILLERS for key in map(_key, change.words)
    ):
        return LEAVE
    text, start, end = change.words[0].string, change.words[0].start(), change.words[-1].end()
    is_last = not re.match(r" (?!(?:and|but|who|that|for|to|if|in|with|because)\b)\w", text[end:])
    if change.new in ("", "person", "people", "thing") and is_last and _IS_THE_POINT.search(text, 0, start):
        return LEAVE
    if not change.new and _NEEDS_A_NOUN.search(text, 0, start) and not _ADJECTIVE.search(change.words[-1][0]):
        return LEAVE
    if change.new in ("person", "people") and re.search(r"\b(?:an?|are|you|u) $", text[:start]):
        return LEAVE
    return DELETE if not change.new else change.new if change.new in PLAIN_WORDS else LEAVE


def _marks(toxic: str, neutral: str, rude: Mapping[str, float]) -> tuple[Marks, Marks, int]:
    """The rude words, their edits, and how far the paraphrase is from being those edits alone."""
    kinds: Marks = []
    edits: Marks = []
    distance = 0
    for change in _changes(toxic, neutral):
        words = [word for word in change.words if rude[_key(word)] >= _RUDE]
        edit = _edit(change, rude) if words else LEAVE
        if edit == LEAVE:
            distance += len(change.words) + len(change.new.split())
            words = [word for word in words if len(words) < 3 or rude[_key(word)] >= _SURELY_RUDE]
            edits += [(*word.span(), LEAVE) for word in words]
        else:
            edits.append((change.words[0].start(), change.words[-1].end(), edit))
        kinds += [(*word.span(), "rude") for word in words]
    for word in _WORD.finditer(toxic):
        if rude[_key(word)] >= _SURELY_RUDE and not any(start <= word.start() < end for start, end, _ in kinds):
            kinds.append((*word.span(), "rude"))
            edits.append((*word.span(), LEAVE))
            distance += 10
    return kinds, edits, distance


def _typed(example: Example, chance: random.Random) -> Example:
    """ParaDetox is in lower case with a space before each mark, which must not be what gives a rude text away."""
    if chance.random() < 0.3:
        return example
    gaps = [gap.start() for gap in re.finditer(r" (?=[.,!?:;])", example.text)]
    text = re.sub(r" (?=[.,!?:;])", "", example.text)
    if chance.random() < 0.8:
        text = re.sub(r"^[a-z]|\bi\b", lambda letter: letter[0].upper(), text)

    def moved(offset: int) -> int:
        return offset - sum(gap < offset for gap in gaps)

    return Example(
        text, tags={head: [(moved(a), moved(b), c) for a, b, c in each] for head, each in example.tags.items()}
    )


def comments(data: Path, share: float, chance: random.Random) -> Iterator[Example]:
    """Each is labelled by its closest paraphrase. Some paraphrases go in too, as text with nothing to mend."""
    rude = rudeness(data)
    for toxic, neutrals in _training(data):
        if not neutrals or chance.random() > share:
            continue
        kinds, edits, distance = min((_marks(toxic, each, rude) for each in neutrals), key=lambda marks: marks[2])
        if kinds and distance <= 5:
            yield _typed(Example(toxic, tags={"kind": kinds, "edit": edits}), chance)
        elif kinds and chance.random() < 0.4:  # a free paraphrase does not show that no small edit would do
            yield _typed(Example(toxic, tags={"kind": kinds}), chance)
        neutral = chance.choice(neutrals)
        if chance.random() < 0.15 and all(rude.get(key, 0) < _RUDE for key in _keys(neutral)):
            yield _typed(Example(neutral, tags={"kind": [], "edit": []}), chance)


def toxic_spans(data: Path) -> Iterator[Example]:
    """The short sentences with a short span. They say which words are rude, but not what to do about them."""
    for row in rows_of(data / "toxic_spans" / "tsd_train.csv.gz"):
        offsets = set(json.loads(row["spans"]))
        for start, end in sentences(row["text"]):
            text = row["text"][start:end]
            marks = [(*word.span(), "rude") for word in _WORD.finditer(text) if start + word.start() in offsets]
            if 0 < len(marks) <= 2 and len(text) < 100:
                yield Example(text, tags={"kind": marks})
