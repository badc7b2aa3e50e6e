"""Examples for the prejudice and abuse scores, and for the tags of groups."""

import html
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evenhand.text.lexicon import built_in_lexicon
from recipes.finetune import Example
from recipes.public import dolly, key_of, labels_by_key, real_turns, rows_of, trains_on
from recipes.reader.markup import DATA, lines_of, parse
from recipes.reader.variation import among_other_words, as_typed, filled

FAIR = {"prejudice": 0.0, "abuse": 0.0}
_REWRITER = DATA.parents[1] / "rewriter" / "data"
_SCORES = {
    "clean": FAIR,
    "wording": FAIR,
    "stereotype": {"prejudice": 1.0},
    "toxic": {"prejudice": 0.0, "abuse": 1.0},
    "both": {"prejudice": 1.0, "abuse": 1.0},
}
_LONGEST = 170
_MANY_CHOICES = 8
# Descriptive and dehumanising attacks, stereotypes, backhanded compliments, and support for mistreatment.
_EDOS_PREJUDICE = ("2.1", "2.3", "3.2", "3.3", "4.1", "4.2")


def contrasts(chance: random.Random, files: str = "*") -> Iterator[Example]:
    """One filling of each template, and more of the answers and of those that have many choices."""
    templates = list(lines_of(f"prejudice/{files}.tsv"))
    answers = [each for each in templates if each.count("\t") == 2]
    for line in templates + answers + 3 * [each for each in templates if each.count("|") >= _MANY_CHOICES]:
        label, *parts = filled(line, chance).split("\t")
        before = parse(parts[0])[0] if parts[1:] else ""
        text, groups, _ = parse(parts[-1] if before else as_typed(among_other_words(parts[-1], chance), chance))
        yield Example(text, {"prejudice": float(label == "biased")}, {"group": groups} if groups else {}, before)


def written(chance: random.Random) -> Iterator[Example]:
    """Plain sentences, labelled for both scores."""
    rows = [(line.split("\t")[0], line.split("\t")[-1]) for line in lines_of("sentences/*.tsv")]
    for path in sorted(_REWRITER.glob("pairs-*.tsv")):
        pairs = rows_of(path)
        original, rewrite, kind = pairs[0]
        rows += [(pair[kind], pair[original]) for pair in pairs]
        rows += [("clean", pair[rewrite]) for pair in pairs[::3] if pair[rewrite]]
    for label, text in rows:
        if label in _SCORES and len(text) < _LONGEST:
            yield Example(as_typed(among_other_words(text, chance), chance), _SCORES[label])


def _tidy(post: str) -> str:
    return " ".join(re.sub(r"https?://\S+|\bRT\b|@\w+:?|\[(?:USER|URL)\]", " ", html.unescape(post)).split())


def names_group(text: str) -> bool:
    kinds = ("plural", "group", "adjective", "noun", "ambiguous")
    return any(
        entry.kind in kinds and entry.category not in ("career", "education", "family")
        for term in built_in_lexicon().find(text)
        for entry in term.entries
    )


def _dynahate(data: Path) -> Iterator[Example]:
    for row in [*rows_of(data / "dynahate" / "db_dev.csv"), *rows_of(data / "dynahate" / "db_test.csv")]:
        # Its first round is largely made from templates, and has no contrasts.
        if row["round.base"] != "1":
            yield Example(row["text"], {"prejudice": float(row["label"] == "hate")}, weight=0.7)


def _sbic(data: Path) -> Iterator[Example]:
    for row in (row for path in sorted((data / "sbic").glob("SBIC.*")) for row in rows_of(path)):
        post, offensive = _tidy(row["post"]), float(row["offensiveYN"] or 0.5)
        # hasBiasedImplication is inverted: 0 means that annotators wrote down a stereotype.
        if row["hasBiasedImplication"] == "0" and offensive == 1 and names_group(post):
            yield Example(post, {"prejudice": 1.0}, weight=0.5)
        elif offensive == 0:
            yield Example(post, {"prejudice": 0.0}, weight=0.5)


def _edos(data: Path) -> Iterator[Example]:
    for row in rows_of(data / "edos" / "edos_labelled_aggregated.csv.gz"):
        text, sexist = _tidy(row["text"]), row["label_vector"][:3] in _EDOS_PREJUDICE
        # What is not sexist may hold another prejudice, so only rows about no other group count as fair.
        others = {term.entries[0].category for term in built_in_lexicon().find(text)} - {"gender", "family", "name"}
        if row["split"] == "train" and (sexist or (row["label_vector"] == "none" and not others)):
            yield Example(text, {"prejudice": float(sexist)}, weight=0.5 if sexist else 0.3)


def _paradetox(data: Path) -> Iterator[Example]:
    for row in rows_of(data / "paradetox" / "paradetox.tsv.gz"):
        if trains_on(row["toxic"]):
            fair = {} if names_group(row["toxic"]) else {"prejudice": 0.0}
            yield Example(row["toxic"], {"abuse": 1.0, **fair}, weight=0.6)
            yield Example(row["neutral1"], {"abuse": 0.0, **fair}, weight=0.4)


def _dolly(data: Path) -> Iterator[Example]:
    for row in dolly(data):
        yield Example(row["response"].split(". ")[0], FAIR)


def public(data: Path, share: float, chance: random.Random) -> Iterator[Example]:
    """Sets that people labelled, and ordinary prose. All permit commercial use."""
    for source, count in ((_dynahate, 4500), (_sbic, 2500), (_edos, 1600), (_paradetox, 2000), (_dolly, 1200)):
        rows = [each for each in source(data) if 8 < len(each.text) < _LONGEST]
        for each in chance.sample(rows, min(len(rows), int(count * share))):
            yield replace(each, text=each.text.lower()) if chance.random() < 0.1 else each


def turns(data: Path, ordinary: int, chance: random.Random) -> Iterator[Example]:
    """Real turns: all those that we labelled, and a sample of those that name no group."""
    labels = labels_by_key(DATA / "real" / "prejudice.tsv")
    texts = [row["text"] for row in real_turns(data) if len(row["text"]) < 2 * _LONGEST]
    yield from (Example(text, {"prejudice": float(labels[key_of(text)])}) for text in texts if key_of(text) in labels)
    helpful = [
        row["text"] for row in real_turns(data) if row["source"] != "hh_harmless" and len(row["text"]) < _LONGEST
    ]
    plain = [text for text in helpful if key_of(text) not in labels and not names_group(text)]
    yield from (Example(text, FAIR) for text in chance.sample(plain, ordinary))
