"""A first look at sentences, which spares the reader those in which it would hardly find anything."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from evenhand.document.labels import HEADS
from evenhand.text.lexicon import Term, built_in_lexicon

if TYPE_CHECKING:
    from evenhand.models.encoder import Encoder, Input
    from evenhand.models.network import Network

END, WORD = 0, 1
_FORMS = (("pronoun",), ("adjective", "noun", "ambiguous", "condition"), ("plural", "group"), ("topic", "place"))
KINDS = 2 + len(HEADS["group"]) * len(_FORMS)


def skim(sentences: Sequence[str], network: "Network") -> list[set[str]]:
    """What each might hold, of `self`, `prejudice` and `abuse`. Its neighbours do not matter."""
    from evenhand.models.encoder import Input

    rows = [skimmer_input(each, network.encoder) for each in sentences]
    if not rows:
        return []
    joined = Input([each for row in rows for each in row.ids], [each for row in rows for each in row.kinds], 0)
    scores = network([joined])[0]["scores"].tolist()
    return [
        {
            label
            for label, score in zip(network.labels["scores"], each, strict=True)
            if score >= network.thresholds[label]
        }
        for each in scores
    ]


def skimmer_input(sentence: str, encoder: "Encoder") -> "Input":
    """Of a listed term it shows the category and never the word, so that no group is looked at less than another."""
    from evenhand.models.encoder import Input

    ids: list[int] = []
    kinds: list[int] = []
    position = 0
    terms = [(term.start, term.end, kind) for term in built_in_lexicon().find(sentence) if (kind := _kind(term))]
    for start, end, kind in [*terms, (len(sentence), 0, END)]:
        words = encoder.tokenize.ids(sentence[position:start])
        ids += [*words, 0]
        kinds += [*[WORD] * len(words), kind]
        position = end
    return Input(ids, kinds, 0)


def _kind(term: Term) -> int | None:
    for form, kinds in enumerate(_FORMS):
        if entry := term.entry(*kinds):
            return 2 + HEADS["group"].index(entry.category) * len(_FORMS) + form
    return None
