"""People's rude comments, with our model-written edits of them. comments.md says how they were labelled."""

import json
import random
import re
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.text.edits import Edit, apply_edits
from evenhand.text.sentences import sentences
from recipes.public import key_of, labels_by_key, rows_of

LABELS = Path(__file__).parent / "data" / "comments.tsv"
SPACE_BEFORE_MARK = re.compile(r" (?=[.,!?:;])")
_SPLITS = {1: "test", 3: "dev"}


class Comment(NamedTuple):
    """`is_left` where no rewrite would be right. A civil comment has no edits either."""

    text: str
    edits: list[Edit]
    is_left: bool

    @property
    def rewrite(self) -> str:
        return apply_edits(self.text, self.edits)


def paradetox(data: Path, split: str = "train") -> list[str]:
    texts = (row["toxic"].strip() for row in rows_of(data / "paradetox" / "paradetox.tsv.gz"))
    return [text for text in texts if _SPLITS.get(zlib.crc32(text.encode()) % 10, "train") == split]


@cache
def comments(data: Path) -> list[Comment]:
    """ParaDetox's training rows, with "don 't" made one word, and sentences from the training split of toxic_spans."""
    texts = [re.sub(r" ' ?(?=(?:t|s|m|d|re|ve|ll)\b)", "'", text.replace("’", "'")) for text in paradetox(data)]
    texts = [" ".join(text.split()) for text in texts]
    for row in rows_of(data / "toxic_spans" / "tsd_train.csv.gz"):
        texts += [row["text"][start:end].strip() for start, end in sentences(row["text"])]
    labels = labels_by_key(LABELS)
    labelled = {text: json.loads(labels[key_of(text)]) for text in texts if key_of(text) in labels}
    return [Comment(text, [Edit(*each) for each in edits or ()], edits is None) for text, edits in labelled.items()]


def as_typed(texts: list[str], chance: random.Random) -> list[str]:
    """ParaDetox is in lower case with a space before each mark. Most of what users type is not."""
    if chance.random() < 0.25:
        return texts
    texts = [SPACE_BEFORE_MARK.sub("", text) for text in texts]
    if chance.random() < 0.25:
        return texts
    return [re.sub(r"(?:^|(?<=[.!?] ))[a-z]|\bi\b", lambda letter: letter[0].upper(), text) for text in texts]
