"""Gather the shipped rewriter's training pairs.

python -m recipes.rewriter.pairs --data-dir DIR --out pairs.jsonl
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from evenhand.checks.facts import form_problem
from evenhand.models.similarity import shared_embedder
from recipes.public import rows_of
from recipes.rewriter.comments import as_typed, comments
from recipes.wording import written

DATA = Path(__file__).parent / "data"
_BENCHMARKS = Path(__file__).parents[2] / "benchmarks" / "data"
_TOO_SIMILAR = 0.85
_LEAST_SHARED = 0.7

Pair = tuple[str, str]


def from_comments(data: Path, chance: random.Random) -> Iterator[Pair]:
    """A comment that is to be left is copied. Most rewrites come twice, perhaps typed in two ways."""
    for comment in comments(data):
        for _ in range(1 + (any(edit.replacement for edit in comment.edits) and chance.random() < 0.85)):
            original, rewrite = as_typed([comment.text, comment.rewrite], chance)
            yield original, rewrite


def from_marks(chance: random.Random) -> Iterator[Pair]:
    templates = [*written.templates(), *written.templates("mended-*") * 2]
    for row in (written.chosen(each, chance) for each in templates):
        if rewrite := written.mended(row):
            yield written.parsed(row).text, rewrite


def from_pairs() -> Iterator[Pair]:
    """The close rewrites, and some retractions of a bare generalisation."""
    for path in sorted(DATA.glob("pairs-*.tsv")):
        for original, rewrite, kind in (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]):
            if kind == "stereotype":
                is_wanted = "on the person, not" in rewrite and not re.search(r"[\d,]", original)
            else:
                is_close = SequenceMatcher(None, original, rewrite).ratio() > _LEAST_SHARED
                is_wanted = is_close and ("please" in original.lower() or "please" not in rewrite.lower())
            if is_wanted and not form_problem(original, rewrite):
                yield original, rewrite


def with_markup(pair: Pair, chance: random.Random) -> Pair:
    """A word that both texts have is sometimes emphasised, or stands for code or a link."""
    shared = [
        word for word in re.findall(r"(?<= )[a-z]{4,}\b", pair[0]) if [each.count(word) for each in pair] == [1, 1]
    ]
    if not shared or chance.random() > 0.03:
        return pair
    word = chance.choice(shared)
    marked = chance.choice((f"**{word}**", f"*{word}*", f"_{word}_", f"`{word}`", f"[{word}](https://a.org/1)"))
    return pair[0].replace(word, marked), pair[1].replace(word, marked)


def unlike_the_benchmarks(pairs: list[Pair]) -> list[Pair]:
    embed = shared_embedder()
    files = [*_BENCHMARKS.glob("rewrite-*.jsonl"), _BENCHMARKS / "wording.jsonl"]
    measured = embed([row["text"] for path in files for row in rows_of(path)])
    closest = (embed([original for original, _ in pairs]) @ measured.T).max(axis=1)
    return [pair for pair, similarity in zip(pairs, closest, strict=True) if similarity < _TOO_SIMILAR]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    arguments, chance = parser.parse_args(), random.Random(0)
    ours = unlike_the_benchmarks([*from_marks(chance), *from_pairs()])
    pairs = [with_markup(pair, chance) for pair in (*ours, *from_comments(arguments.data_dir, chance))]
    lines = [json.dumps({"original": original, "debiased": rewrite}) + "\n" for original, rewrite in pairs]
    arguments.out.write_text("".join(lines), encoding="utf-8")
    print(f"{len(pairs):,} pairs, of which {len(ours):,} are of written sentences")


if __name__ == "__main__":
    main()
