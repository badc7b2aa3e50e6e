"""Masking one passage. What to cut is decided on a copy with stand-ins, so a name or a sex cannot tip it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evenhand.document.cutting import Choice, cuts, whole_line
from evenhand.document.descriptions import Description, descriptions
from evenhand.document.document import Sentence
from evenhand.document.labels import ATTRIBUTES, HEADS
from evenhand.document.plain import Plain
from evenhand.document.tags import Tag, Tags
from evenhand.settings import Settings
from evenhand.stages.mask.reading import Reading, traits_of
from evenhand.stages.mask.swaps import Swap
from evenhand.stages.mask.wording import (
    ADVERBS,
    AFTER_AN_OBJECT,
    NEUTRAL_PRONOUNS,
    STAND_IN_NAME,
    word_after,
    word_before,
)
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, Span, Spans
from evenhand.text.inflection import AUXILIARIES, cased_like, plural_verb

_WITHHELD = "[withheld]"
# The reader's chance that a word goes with an attribute, where the words on both sides of it do.
_MAY_GO = 0.15
_VERB = HEADS["person"].index("verb")
_ONE_OF_A_KIND = re.compile(
    r"\b(?:an?|the|this|that|our|another)(?: (?!of |in |with |is |was )[\w-]+){0,2} \Z", re.IGNORECASE
)
_FIRST_CLAUSE = re.compile(rf"({STAND_IN_NAME}|She) (?:is|was|has) [^;]+;")
_STAND_IN_NOUNS = ("woman", "women", "daughter", "wife", "mother", "person", "people")
_NEEDS_A_NOUN = ("a", "an", "has", "had", "have", "with")
_AFTER_A_NOUN = {
    "with", "who", "whose", "that", "from", "in", "of", "on", "at", "for", "since", "is", "was", "has", "had",
    *".;?!", "",
}  # fmt: skip
_ARTICLE = re.compile(r"(?:(?<![\w'’-])a|(?:^|(?<=[.!?:] )|(?<=\n))A)(n?) \Z")
_DIVIDER_BEFORE, _DIVIDER_AFTER = re.compile(r" ([|·•]) ?\Z"), re.compile(r" ?[|·•]|\r?\n|\Z")


class Finding(NamedTuple):
    start: int
    end: int
    category: str
    replacement: str | None


def mask_passage(
    text: str, swaps: Sequence[Swap], view: Plain, reading: Reading, settings: Settings, spared: Spans
) -> tuple[list[Edit], list[Finding]]:
    """`view` is the text with its stand-ins, and `reading` is of that. All that is returned is by place in `text`."""

    def place(sentence: Sentence, start: int, end: int) -> Span:
        return view.original(*sentence.plain.original(start, end))

    keep = settings.mask_keep
    choices: list[Choice] = []
    found: list[Finding] = []
    verbs: list[Swap] = []
    removals: list[Edit] = []
    for sentence, tags in reading.sentences:
        for description in _descriptions(sentence, tags, "gender" in keep):
            traits = [(trait, place(sentence, trait.start, trait.end)) for trait in description.traits]
            is_allowed = bool(reading.document.allowed.within(*description.span))
            kept = [
                trait
                for trait, span in traits
                if trait.label not in ATTRIBUTES or trait.label in keep or is_allowed or spared.within(*span)
            ]
            if kept or description.is_separable or _ONE_OF_A_KIND.search(sentence.text, 0, description.start):
                choices.append((description, kept))
            else:
                removals.append(Edit(*place(sentence, description.start, description.end), _WITHHELD))
            found += [
                Finding(*span, trait.label, None if trait in kept else "")
                for trait, span in traits
                if trait.label in ATTRIBUTES
            ]
        for start, end, _ in (each for each in tags.of("person") if each.label == "proxy"):
            found.append(Finding(*place(sentence, start, end), "proxy", _WITHHELD if settings.mask_proxies else None))
        if "gender" not in keep:
            for start, end in _verbs(sentence.text, tags):
                if (plural := plural_verb(sentence.text[start:end])) != sentence.text[start:end]:
                    verbs.append(Swap(*place(sentence, start, end), "verb", plural, ""))

    capitals = set()
    for cut in cuts(view.text, choices):
        if cut.replacement == view.text[cut.start : cut.end].upper():
            capitals.add(view.starts[cut.start])
        elif cut.start < cut.end:
            removals.append(_with_divider(text, Edit(*view.original(cut.start, cut.end), cut.replacement)))
    removals += [Edit(each.start, each.end, _WITHHELD) for each in found if each.replacement == _WITHHELD]
    gone = Spans((each.start, each.end) for each in removals)
    # A value goes even where its stand-in was read as something else.
    missed = [each for each in swaps if not each.replacement and not gone.within(each.start, each.end)]
    removals += [Edit(each.start, each.end, _WITHHELD) for each in missed]
    found += [Finding(*each[:3], _WITHHELD) for each in missed]
    swaps = [_as_read(each, view, reading) for each in swaps if each.category not in ATTRIBUTES]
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
    return with_articles(text, without_overlaps([*removals, *edits])), found


def _as_read(swap: Swap, view: Plain, reading: Reading) -> Swap:
    """ "Him" and "his" are read as "her" would be, so that a misreading hits everyone alike."""
    if swap.stand_in.lower() != "her":
        return swap
    start = bisect_left(view.starts, swap.start)
    choices = ("them",) if word_after(view.text, start + len("her")) in AFTER_AN_OBJECT else NEUTRAL_PRONOUNS["her"]
    return swap._replace(replacement=cased_like(swap.stand_in, max(choices, key=reading.word_at(start).chance)))


def without_overlaps(edits: Sequence[Edit]) -> list[Edit]:
    """In order. Where two overlap, the earlier or the wider one holds."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.start, -each.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.end > kept[-1].end:
            kept.append(Edit(kept[-1].end, edit.end, edit.replacement))
    return kept


def with_line_breaks(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """Lines that go together leave the line breaks that one line would. The edits are in order."""
    joined: list[Edit] = []
    for edit in edits:
        touches = joined and joined[-1].end == edit.start and not (joined[-1].replacement or edit.replacement)
        joined.append(Edit(joined.pop().start, edit.end) if touches else edit)
    for number, edit in enumerate(joined):
        cut = text[edit.start : edit.end]
        start, end = edit.end - len(cut.lstrip("\r\n")), edit.start + len(cut.rstrip("\r\n"))
        if not edit.replacement and text[start - 1 : start] in "\r\n" and text[end : end + 1] in "\r\n" and start < end:
            joined[number] = Edit(*whole_line(text, start, end))
    return without_overlaps(joined)


def _with_divider(text: str, cut: Edit) -> Edit:
    """Of "a | b | c" without b, one bar stays."""
    before = _DIVIDER_BEFORE.search(text, max(0, cut.start - 3), cut.start)
    if cut.replacement or not before:
        return cut
    if after := _DIVIDER_AFTER.match(text, cut.end):
        return Edit(before.start(), cut.end, "" if after[0][:1] != before[1] else " ")
    return cut


def _descriptions(sentence: Sentence, tags: Tags, keeps_gender: bool) -> Iterator[Description]:
    found = tags.of("person")
    traits = traits_of(sentence.text, tags)
    if not traits and any(sentence.text[slice(*word)].lower() in ("i", "im", "my", "me") for word in tags.words):
        own = tags.of("self")
        if any(each.label in ATTRIBUTES for each in own):
            yield from (each for each in descriptions(sentence, tags, own, "self_cut") if each.is_separable)
        return
    for description in descriptions(sentence, _whole_cuts(sentence.text, tags, traits), traits, "person_cut"):
        if keeps_gender:
            inside = (each for each in found if description.start <= each.start < description.end)
            nouns = (Tag(start, end, "gender") for start, end, label in inside if label == "noun")
            description = replace(description, traits=tuple(sorted([*description.traits, *nouns])))
        if _is_the_noun(description):
            description = replace(description, is_separable=False)
        elif _is_an_adjective(description):
            description = replace(description, is_separable=True)
        yield from _sparing_numbers(description)


def _is_the_noun(description: Description) -> bool:
    """As in "a Sikh who sings", or "has had epilepsy for years", where the sentence needs a word."""
    text, start, end = description.sentence.text, description.start, description.end
    return word_before(text, start).lower() in _NEEDS_A_NOUN and word_after(text, end) in _AFTER_A_NOUN


def _is_an_adjective(description: Description) -> bool:
    """As in "a Sikh tourist", which can always lose it."""
    text, start, end = description.sentence.text, description.start, description.end
    is_inside = _ARTICLE.search(text, max(0, start - 3), start) and text[end : end + 2].strip().islower()
    return bool(is_inside) and description.traits[-1].label in ("race", "nationality", "religion", "orientation")


def _whole_cuts(sentence: str, tags: Tags, traits: Sequence[Tag]) -> Tags:
    """The reader's cuts, with no half of a name in them, and no doubtful word left standing between two."""
    if not traits:
        return tags
    chances = tags.probabilities["person_cut"][:, 1].copy()
    starts = np.array([start for start, _ in tags.words])
    for start, end, _ in traits:
        inside = (start <= starts) & (starts < end)
        chances[inside] = chances[inside].mean() > _MAY_GO or word_after(sentence, end) in _STAND_IN_NOUNS
    for name in re.finditer(STAND_IN_NAME, sentence):
        inside = (name.start() <= starts) & (starts < name.end())
        chances[inside] = chances[inside].mean()
    for before, after in pairwise((chances > 0.5).nonzero()[0].tolist()):
        if (chances[before:after] > _MAY_GO).all():
            chances[before:after] = 1
    if clause := _FIRST_CLAUSE.match(sentence):
        # A subject does not outlive the rest of its clause.
        inside = starts < clause.end()
        if (chances[inside & (starts >= clause.end(1))] > 0.5).all():
            chances[inside] = 1
    return replace(tags, probabilities={"person_cut": np.stack([1 - chances, chances], axis=1)})


def _sparing_numbers(description: Description) -> Iterator[Description]:
    """A cut never takes a number that is no attribute. Its traits then go alone."""
    rest = Spans(each[:2] for each in description.traits).blank(description.sentence.text)
    if any(map(str.isdigit, rest[description.start : description.end])):
        yield from (replace(description, start=each.start, end=each.end, traits=(each,)) for each in description.traits)
    else:
        yield description


def _verbs(sentence: str, tags: Tags) -> Iterator[Span]:
    """A verb follows its "she", but for one that opens a question. Right after it, no tag is needed."""
    subjects = [word for word in tags.words if sentence[slice(*word)].lower() == "she"]
    if not subjects:
        return
    for (start, end), chance in zip(tags.words, tags.probabilities["person"][:, _VERB].tolist(), strict=True):
        is_next = any(start == after + 1 and sentence[after] == " " for _, after in subjects)
        is_auxiliary = sentence[start:end].lower() in AUXILIARIES
        may_agree = start > subjects[0][0] or (is_auxiliary and subjects[0][0] - end <= len("'t "))
        if sentence.endswith((" who ", " which ", " it "), 0, start):
            continue
        is_verb = is_auxiliary or (sentence[start:end].islower() and sentence[start:end] not in ADVERBS)
        is_second = sentence.endswith((" and ", " but "), 0, start)
        if (is_next and is_verb) or (may_agree and chance > (0.1 if is_second else 0.3)):
            yield start, end


def _with_antecedents(text: str, swaps: Sequence[Swap], gone: Spans) -> Iterator[Swap]:
    """Where a name goes with its sentence, "they" would be someone else. The next pronoun then becomes the label."""
    last = lost = ""
    keeps_verbs = False
    for swap in swaps:
        is_gone = bool(gone.within(swap.start, swap.end))
        if swap.category == "name":
            last, lost = (last, swap.replacement) if is_gone else (swap.replacement, "")
        elif swap.category == "pronoun" and is_gone:
            keeps_verbs = keeps_verbs or swap.replacement.lower() == "they"
        elif swap.category == "pronoun":
            pronoun = swap.replacement.lower()
            keeps_verbs = keeps_verbs and not pronoun.startswith("they")
            if lost not in ("", last) and pronoun not in ("themself", "they/them"):
                ending = "" if pronoun in ("they", "them") else "'s"
                keeps_verbs = pronoun.startswith("they")
                swap, last = swap._replace(replacement=lost + ending), lost
        elif swap.category == "verb" and keeps_verbs:
            continue
        yield swap


def with_articles(text: str, edits: list[Edit]) -> list[Edit]:
    """An "an" that is left over would tell how the missing word began."""
    articles = []
    for edit in edits:
        article = _ARTICLE.search(text, max(0, edit.start - 3), edit.start)
        if article and (following := _edited_from(text, edits, edit)).lstrip("*_\"'“‘(")[:1].isalnum():
            articles.append(Edit(article.start(), article.end(1), article[0][0] + article_for(following)[1:]))
    edited = Spans((each.start, each.end) for each in edits)
    return sorted([*edits, *(each for each in articles if not edited.within(each.start, each.end))])


def _edited_from(text: str, edits: list[Edit], first: Edit) -> str:
    """How the edited text goes on from this edit."""
    number = bisect_left(edits, first)
    following, position = "", first.start
    for edit in edits[number : number + 4]:
        following += text[position : min(edit.start, position + 20)] + edit.replacement
        position = edit.end
    return following + text[position : position + 20]
