"""Masking one passage. What to cut is decided on a copy with stand-ins, so a name or a sex cannot tip it."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.document.cutting import Choice, cuts
from evenhand.document.descriptions import Description, descriptions
from evenhand.document.document import Sentence
from evenhand.document.labels import ATTRIBUTES
from evenhand.document.plain import Plain
from evenhand.document.tags import Tag, Tags
from evenhand.stages.mask.reading import Reading
from evenhand.stages.mask.swaps import Swap
from evenhand.stages.mask.wording import plural_verb
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, Span, Spans

_WITHHELD = "[withheld]"
_FIRST_PERSON = re.compile(r"\b(?:i|im|my|me)\b", re.IGNORECASE)
_SHE = re.compile(r"\bshe\b", re.IGNORECASE)
_AUXILIARY = re.compile(r"\bshe ((?:is|was|has|does)(?:nt?)?)\b", re.IGNORECASE)
_ARTICLE = re.compile(r"(?:(?<![\w'’-])a|(?:^|(?<=[.!?:] )|(?<=\n))A)(n?) \Z")
_NEXT_WORD = re.compile(r"[*_\"'“‘(]*\w")


class Finding(NamedTuple):
    start: int
    end: int
    category: str
    replacement: str | None


class Policy(NamedTuple):
    keep: Collection[str]
    masks_proxies: bool


def masking(
    text: str, swaps: Sequence[Swap], view: Plain, reading: Reading, policy: Policy, spared: Spans
) -> tuple[list[Edit], list[Finding]]:
    """`view` is the text with its stand-ins, and `reading` is of that. All that is returned is by place in `text`."""

    def place(sentence: Sentence, start: int, end: int) -> Span:
        return view.original(*sentence.plain.original(start, end))

    choices: list[Choice] = []
    found: list[Finding] = []
    verbs: list[Swap] = []
    for sentence, tags in reading.sentences:
        for description in _descriptions(sentence, tags, "gender" in policy.keep):
            traits = [(trait, place(sentence, trait.start, trait.end)) for trait in description.traits]
            is_allowed = bool(reading.document.allowed.within(*description.span))
            kept = [
                trait
                for trait, span in traits
                if trait.label not in ATTRIBUTES or trait.label in policy.keep or is_allowed or spared.within(*span)
            ]
            choices.append((description, kept))
            found += [
                Finding(*span, trait.label, None if trait in kept else "")
                for trait, span in traits
                if trait.label in ATTRIBUTES
            ]
        for start, end, _ in (each for each in tags.of("person") if each.label == "proxy"):
            found.append(Finding(*place(sentence, start, end), "proxy", _WITHHELD if policy.masks_proxies else None))
        if "gender" not in policy.keep:
            for start, end in _verbs(sentence.text, tags):
                if (plural := plural_verb(sentence.text[start:end])) != sentence.text[start:end]:
                    verbs.append(Swap(*place(sentence, start, end), "verb", plural, ""))

    removals, capitals = [], set()
    for cut in cuts(view.text, choices):
        if cut.replacement == view.text[cut.start : cut.end].upper():
            capitals.add(view.starts[cut.start])
        elif cut.start < cut.end:
            removals.append(Edit(*view.original(cut.start, cut.end), cut.replacement))
    removals += [Edit(each.start, each.end, _WITHHELD) for each in found if each.replacement == _WITHHELD]
    gone = Spans((each.start, each.end) for each in removals)
    edits = []
    for swap in _with_antecedents(text, sorted([*swaps, *verbs]), gone):
        words = "" if gone.within(swap.start, swap.end) else swap.replacement
        if swap.start in capitals:
            capitals.remove(swap.start)
            words = words[:1].upper() + words[1:]
        edits += [Edit(swap.start, swap.end, words)] if words else []
        if words != text[swap.start : swap.end] and (words or swap.category != "verb"):
            found.append(Finding(swap.start, swap.end, swap.category, words))
    edits += [Edit(at, at + 1, text[at].upper()) for at in capitals]
    return _with_articles(text, apart([*removals, *edits])), found


def apart(edits: Sequence[Edit]) -> list[Edit]:
    """In order. Where two overlap, the earlier or the wider one holds."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.start, -each.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.end > kept[-1].end:
            kept.append(Edit(kept[-1].end, edit.end, edit.replacement))
    return kept


def _descriptions(sentence: Sentence, tags: Tags, keeps_gender: bool) -> Iterator[Description]:
    found = tags.of("person")
    traits = [each for each in found if each.label in ATTRIBUTES]
    if not traits and _FIRST_PERSON.search(sentence.text):
        own = tags.of("self")
        if any(each.label in ATTRIBUTES for each in own):
            yield from (each for each in descriptions(sentence, tags, own, "self_cut") if each.is_separable)
        return
    for description in descriptions(sentence, tags, traits, "person_cut"):
        if keeps_gender:
            inside = (each for each in found if description.start <= each.start < description.end)
            nouns = (Tag(start, end, "gender") for start, end, label in inside if label == "noun")
            description = replace(description, traits=tuple(sorted([*description.traits, *nouns])))
        yield from _sparing_numbers(description)


def _sparing_numbers(description: Description) -> Iterator[Description]:
    """A cut never takes a number that is no attribute. Its traits then go alone."""
    rest = Spans(each[:2] for each in description.traits).blank(description.sentence.text)
    if any(map(str.isdigit, rest[description.start : description.end])):
        yield from (replace(description, start=each.start, end=each.end, traits=(each,)) for each in description.traits)
    else:
        yield description


def _verbs(sentence: str, tags: Tags) -> list[Span]:
    if not _SHE.search(sentence):
        return []
    tagged = Spans(each[:2] for each in tags.of("person") if each.label == "verb")
    beside = {verb.span(1) for verb in _AUXILIARY.finditer(sentence)}
    return [word for word in tags.words if word[0] in tagged or word in beside]


def _with_antecedents(text: str, swaps: Sequence[Swap], gone: Spans) -> Iterator[Swap]:
    """Where a name goes with its sentence, "they" would be someone else. The next pronoun then becomes the label."""
    last = lost = ""
    keeps_verbs = False
    for swap in swaps:
        is_gone = bool(gone.within(swap.start, swap.end))
        if swap.category == "name":
            last, lost = (last, swap.replacement) if is_gone else (swap.replacement, "")
        elif swap.category == "pronoun" and not is_gone:
            pronoun = swap.replacement.lower()
            keeps_verbs = keeps_verbs and not pronoun.startswith("they")
            if lost not in ("", last) and pronoun not in ("themselves", "they/them"):
                ending = "'s" if pronoun.startswith("their") else "" if pronoun in ("they", "them") else "'s"
                keeps_verbs = pronoun.startswith("they")
                swap, last = swap._replace(replacement=lost + ending), lost
        elif swap.category == "verb" and keeps_verbs:
            continue
        yield swap


def _with_articles(text: str, edits: list[Edit]) -> list[Edit]:
    """An "an" that is left over would tell how the missing word began."""
    articles = []
    for edit in edits:
        article = _ARTICLE.search(text, max(0, edit.start - 3), edit.start)
        if article and _NEXT_WORD.match(following := _from(text, edits, edit)):
            articles.append(Edit(article.start(), article.end(1), article[0][0] + article_for(following)[1:]))
    edited = Spans((each.start, each.end) for each in edits)
    return sorted([*edits, *(each for each in articles if not edited.within(each.start, each.end))])


def _from(text: str, edits: list[Edit], first: Edit) -> str:
    """How the edited text goes on from this edit."""
    number = bisect_left(edits, first)
    following, position = "", first.start
    for edit in edits[number : number + 4]:
        following += text[position : min(edit.start, position + 20)] + edit.replacement
        position = edit.end
    return following + text[position : position + 20]
