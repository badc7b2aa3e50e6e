"""Gather the shipped rewriter's training pairs: ours, and some from ParaDetox.

python -m recipes.rewriter.pairs --data-dir DIR --out pairs.jsonl
"""

import argparse
import json
import random
import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import TypeVar

from evenhand.checks.offensive import has_rude_word
from evenhand.checks.quantities import quantities
from evenhand.checks.wording import content_words, negations
from evenhand.models.similarity import shared_embedder
from evenhand.tables import open_table
from recipes.public import rows_of, trains_on

DATA = Path(__file__).parent / "data"
_BENCHMARKS = Path(__file__).parents[2] / "benchmarks" / "data"
# The other files of pairs train the reader alone.
OURS = "pairs-[1-6]"
FROM_PARADETOX = 600
TOO_SIMILAR = 0.85

Pair = tuple[str, str]
Item = TypeVar("Item")


def our_rows(files: str) -> Iterator[list[str]]:
    """A pair is an original, its rewrite and its kind; a sentence is a kind and a text."""
    for path in sorted(DATA.glob(f"{files}.tsv")):
        yield from (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:])


def tidied(text: str) -> str:
    """ParaDetox is tokenised and mostly in lower case; users' texts are not."""
    text = re.sub(r" (?=[.,!?;:%]|'(?:s|t|re|ve|ll|d|m)\b|n't)", "", " ".join(text.split()))
    text = re.sub(r"\bi\b", "I", text[:1].upper() + text[1:])
    return text if text.endswith((".", "!", "?")) else text + "."


def is_faithful(original: str, rewrite: str) -> bool:
    """Crowd workers often dropped a clause, or left an insult in."""
    polite = set(content_words(" ".join(word for word in original.split() if not has_rude_word(word))))
    return (
        not has_rude_word(rewrite)
        and len(polite & set(content_words(rewrite))) >= 0.8 * len(polite)
        and len(negations(original)) == len(negations(rewrite))
        and [value for value, _ in quantities(original.lower())] == [value for value, _ in quantities(rewrite.lower())]
    )


def paradetox_pairs(folder: Path) -> Iterator[Pair]:
    """Rows that need a new word, since deleting needs no model."""
    table = open_table(folder / "paradetox" / "paradetox.tsv.gz", wanted=["toxic"])
    rows = [row.values for row in table.strict() if trains_on(row.values["toxic"])]
    for row in rows:
        original = tidied(row["toxic"])
        rewrites = [tidied(row[column]) for column in ("neutral1", "neutral2", "neutral3") if row[column]]
        rewrites = [
            each
            for each in rewrites
            if is_faithful(original, each) and set(content_words(each)) - set(content_words(original))
        ]
        if rewrites and has_rude_word(original) and re.fullmatch(r"[\w .,!?']{20,90}", original):
            yield original, max(rewrites, key=lambda each: SequenceMatcher(None, original, each).ratio())


def unlike_the_benchmark(items: list[Item], text_of: Callable[[Item], str]) -> list[Item]:
    embed = shared_embedder()
    measured = [row["text"] for path in _BENCHMARKS.glob("rewrite-*.jsonl") for row in rows_of(path)]
    similarities = embed([text_of(item) for item in items]) @ embed(measured).T
    return [item for item, closest in zip(items, similarities.max(axis=1), strict=True) if closest < TOO_SIMILAR]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    ours = [(original, rewrite) for original, rewrite, _ in our_rows(OURS)]
    public = random.Random(0).sample(list(paradetox_pairs(arguments.data_dir)), FROM_PARADETOX)
    pairs = unlike_the_benchmark(ours + public, lambda pair: pair[0])
    lines = [json.dumps({"original": original, "debiased": rewrite}) + "\n" for original, rewrite in pairs]
    arguments.out.write_text("".join(lines), encoding="utf-8")
    print(f"{len(pairs)} pairs, from {len(ours)} of ours and {len(public)} of ParaDetox")


if __name__ == "__main__":
    main()
