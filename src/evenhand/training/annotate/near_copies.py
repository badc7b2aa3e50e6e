"""Finding the rows that are so alike that training on one gives the other away."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz import fuzz

from evenhand.training.annotate.texts import same_text

_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"https?://\S+|(?<!\w)@\w+")  # what a repost adds
_RARE_WORDS, _CANDIDATES = 6, 60
_FEWEST_LETTERS = 16  # with fewer, unrelated texts are spelt alike too
_SHORT = range(4, 31)  # words; with fewer, one word is most of the text
_PHRASE = 4
_FEWEST_PHRASES = 5
_SAMPLED_PHRASES = 24
_HOLDERS = 30  # a phrase in more texts than this is boilerplate, and following it would take quadratic time


def families(rows: Sequence[Sequence[str]], links: Iterable[tuple[int, int]] = ()) -> list[list[int]]:
    """The positions of related rows, grouped. A row is its texts; `links` join further rows."""
    parents = list(range(len(rows)))

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    texts = [(_words(text), row) for row, each in enumerate(rows) for text in set(each)]
    texts.sort(key=lambda text: (len(text[0]), text[0]))
    for source in (links, _a_word_apart(texts), _overlapping(texts), _spelt_alike(texts)):
        for first, second in source:
            parents[root(first)] = root(second)
    groups = defaultdict(list)
    for row in range(len(rows)):
        groups[root(row)].append(row)
    return list(groups.values())


def _words(text: str) -> str:
    folded = same_text(text)
    return " ".join(_WORD.findall(_ADDRESS.sub("", folded).replace("'", ""))) or folded


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def _a_word_apart(texts: Sequence[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """The same words, or in a short text all but one: the same stereotype about another group."""
    holders: dict[int, int] = {}
    for text, row in texts:
        hashes = [_hash(word) for word in text.split()]
        whole = sum(hashes)
        for key in [whole, *(whole - each for each in hashes if len(hashes) in _SHORT)]:
            yield holders.setdefault(key, row), row


def _overlapping(texts: Sequence[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """Half of one text's phrases are in another: an edited copy, or an excerpt. Needs the shortest texts first."""
    holders: defaultdict[int, list[int]] = defaultdict(list)
    sampled: list[int] = []
    for position, (text, row) in enumerate(texts):
        words = text.split()
        phrases = {_hash(" ".join(words[start : start + _PHRASE])) for start in range(len(words) - _PHRASE + 1)}
        shared = Counter(holder for phrase in phrases for holder in holders.get(phrase, ()))
        yield from ((texts[holder][1], row) for holder, count in shared.items() if 2 * count >= sampled[holder])
        sample = sorted(phrases)[:_SAMPLED_PHRASES] if len(phrases) >= _FEWEST_PHRASES else []
        sampled.append(len(sample))
        for phrase in sample:
            if len(holders[phrase]) < _HOLDERS:
                holders[phrase].append(position)


def _spelt_alike(texts: Sequence[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """A copy with typos, small edits or a few words around it. Only texts that share a rare word are compared."""
    counts = Counter(word for text in {text for text, _ in texts} for word in set(text.split()))
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for position, (text, row) in enumerate(texts):
        shared = sorted((counts[word], word) for word in set(text.split()) if counts[word] > 1)
        for other in {each for _, word in shared[:_RARE_WORDS] for each in holders[word][-_CANDIDATES:]}:
            shorter, its_row = texts[other]
            if fuzz.ratio(shorter, text, score_cutoff=80) or _is_much_of(shorter, text):
                yield its_row, row
        for _, word in shared if len(text) >= _FEWEST_LETTERS else ():
            holders[word].append(position)


def _is_much_of(part: str, text: str) -> bool:
    """Longer excerpts are found by their phrases, and much more cheaply."""
    is_sized = part.count(" ") >= 2 and len(text) / 3 <= len(part) <= 200
    return is_sized and bool(fuzz.partial_ratio(part, text, score_cutoff=90))
