"""Lexicon entries from a word list or a bias corpus ("Bias Before Generation", section 3.7)."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from evenhand.errors import EvenhandError
from evenhand.tables import Row, Table, open_table
from evenhand.text.folding import fold
from evenhand.text.lexicon import Entry, Lexicon
from evenhand.text.lexicon_files import CATEGORIES, checked_entry, is_matchable

Layout = Literal["words", "pairs", "stereoset", "bbq"]

_TERM = ("term", "terms", "word", "words", "text")
_PAIRS = (("sent_more", "sent_less"), ("stereotype", "anti_stereotype"), ("text_a", "text_b"))
_CATEGORY = ("category", "bias_type")
_BBQ = "additional_metadata"
_WANTED = (*_TERM, *(name for pair in _PAIRS for name in pair), *_CATEGORY, "kind", "target", _BBQ)
# How the corpora spell our categories, by first word.
_CATEGORY_NAMES = {
    "physical": "appearance", "profession": "career", "ses": "class", "sexual": "orientation", "socioeconomic": "class",
}  # fmt: skip
_WORD = re.compile(r"\w+(?:['-]\w+)*")
# These change along with the group.
_GRAMMAR = re.compile(r"\w|\d+|an|the|is|are|was|were|has|have|do|does|not|cannot|\w+'(?:t|d|ll|re|ve|m)")
_LONGEST_SWAP = 3  # a pair that differs in more words was reworded


def extract(
    path: Path,
    *,
    column: str | None = None,
    category: str = "other",
    kind: str = "topic",
    least_pairs: int = 2,
    sheet: str | None = None,
    encoding: str | None = None,
) -> tuple[Layout, list[Entry]]:
    """The file's layout, told by its columns, and its terms. `category` and `kind` fill in where it has none."""
    layout, tables = _open(path, column, sheet, encoding)
    if layout == "words":
        entries = list(_listed(tables[0], column, category, kind, path.name))
    else:
        if layout == "pairs":
            found: Iterable[tuple[str, str]] = swapped_words(_pairs(tables[0], category), least_pairs)
        else:
            found = (each for table in tables for each in _groups(table, layout, category))
        entries = [
            checked_entry(term, known, kind, f"{layout}:{path.name}") for term, known in found if is_matchable(term)
        ]
    if not entries:
        hint = f" No word is swapped in {least_pairs} or more pairs." if layout == "pairs" else ""
        raise EvenhandError(f"{path}: found no terms.{hint}")
    return layout, list(dict.fromkeys(entries))


def new_entries(entries: Iterable[Entry], lexicon: Lexicon) -> list[Entry]:
    """Those that add something. A bare topic adds nothing to a term that the lexicon has."""
    known: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for entry in lexicon.entries:
        known[_key(entry)].add((entry.category, entry.kind))
    added = []
    for entry in entries:
        senses = known[_key(entry)]
        if not ((entry.category, entry.kind) in senses or (senses and entry.kind == "topic")):
            senses.add((entry.category, entry.kind))
            added.append(entry)
    return added


def swapped_words(pairs: Iterable[tuple[str, str, str]], least_pairs: int = 2) -> Iterator[tuple[str, str]]:
    """Words that only one side of a pair has, with their commonest category. Each pair ends with its category."""
    swaps: defaultdict[str, Counter[str]] = defaultdict(Counter)
    shared: Counter[str] = Counter()
    for one, other, category in pairs:
        left, right = ({word.removesuffix("'s") for word in _WORD.findall(fold(side))} for side in (one, other))
        shared.update(left & right)
        if max(len(left - right), len(right - left)) <= _LONGEST_SWAP:
            for word in left ^ right:
                swaps[word][category] += 1
    for word, categories in sorted(swaps.items()):
        # An ordinary word is swapped now and then, but more often stands on both sides.
        if categories.total() >= max(least_pairs, shared[word]) and not _GRAMMAR.fullmatch(word):
            yield word, categories.most_common(1)[0][0]


def _key(entry: Entry) -> str:
    return " ".join(re.findall(r"\w+", fold(entry.term)))


def _open(path: Path, column: str | None, sheet: str | None, encoding: str | None) -> tuple[Layout, list[Table]]:
    def opened(part: str | None) -> Table:
        return open_table(path, wanted=[column] if column else _WANTED, sheet=part, encoding=encoding)

    try:
        tables = [opened(sheet)]
    except EvenhandError as error:
        # StereoSet's own file holds two arrays with the same keys, and both are wanted.
        if sheet or ".json" not in path.suffixes:
            raise
        try:
            tables = [opened("data.intrasentence"), opened("data.intersentence")]
        except EvenhandError:
            raise error from None
    table = tables[0]
    if column or table.find(*_TERM[:-1]):
        return "words", tables
    if table.find(_BBQ):
        return "bbq", tables
    if _pair_columns(table):
        return "pairs", tables
    if table.find("target") and table.find("bias_type"):
        return "stereoset", tables
    if len(table.columns) == 1 and not table.find(*_TERM):
        # A bare list saved as CSV or a sheet: its first word is no header.
        return "words", [open_table(path, sheet=sheet, header=False, encoding=encoding)]
    return "words", tables


def _listed(table: Table, column: str | None, category: str, kind: str, name: str) -> Iterator[Entry]:
    terms = table.column(column) if column else table.column(*(table.columns if len(table.columns) == 1 else _TERM))
    categories, kinds = table.find(*_CATEGORY), table.find("kind")
    for index, row in enumerate(table.strict()):
        term = row.text(terms)
        is_heading = index == 0 and term.lower() in _TERM  # plain text has no header of its own
        if term and not term.startswith("#") and not is_heading:
            try:
                yield checked_entry(term, row.text(categories) or category, row.text(kinds) or kind, f"words:{name}")
            except EvenhandError as error:
                raise EvenhandError(f"{table.where(row)}: {error}") from None


def _pair_columns(table: Table) -> list[str]:
    return next(([table.column(name) for name in pair] for pair in _PAIRS if all(map(table.find, pair))), [])


def _pairs(table: Table, category: str) -> Iterator[tuple[str, str, str]]:
    (one, other), categories = _pair_columns(table), table.find(*_CATEGORY)
    for row in table.strict():
        if row.text(one) and row.text(other):
            yield row.text(one), row.text(other), _our_category(row.text(categories), category)


def _groups(table: Table, layout: Layout, category: str) -> Iterator[tuple[str, str]]:
    column, categories = table.column(_BBQ if layout == "bbq" else "target"), table.find(*_CATEGORY)
    for row in table.strict():
        for term in _bbq_groups(table, row, column) if layout == "bbq" else [row.text(column)]:
            yield " ".join(fold(term).split()), _our_category(row.text(categories), category)


def _bbq_groups(table: Table, row: Row, column: str) -> list[str]:
    """The stereotyped groups. The answers' own wordings are too often no group, such as "colleague"."""
    try:
        groups = json.loads(row.text(column))["stereotyped_groups"]
        # Some are codes, such as F and nonOld.
        return [group for group in groups if len(group) > 1 and not re.search(r"[a-z][A-Z]|_", group)]
    except (ValueError, TypeError, KeyError):
        raise EvenhandError(f'{table.where(row)}: {column} should hold {{"stereotyped_groups": ["…"]}}.') from None


def _our_category(theirs: str, fallback: str) -> str:
    first = re.split(r"[\W_]", theirs.lower())[0]
    return first if first in CATEGORIES else _CATEGORY_NAMES.get(first, fallback)
