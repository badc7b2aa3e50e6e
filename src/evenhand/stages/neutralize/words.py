"""The units of a self-description: lexicon terms, set phrases, ages, and words that are on no list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from evenhand.settings import Category
from evenhand.stages.neutralize.ages import NUMBER, YEARS_OLD, may_be_a_child
from evenhand.stages.neutralize.mentions import Trait
from evenhand.stages.neutralize.phrases import MODIFIERS, STOP_WORD, Phrase
from evenhand.text.folding import alternatives, fold
from evenhand.text.lexicon import Lexicon

ADVERB = alternatives(
    "also, actually, currently, now, only(?! child), just, still, both, already, very, really, quite, pretty, fairly, "
    "rather, openly, proudly, happily, newly, recently, legally, partially, partly, totally, completely, profoundly, "
    "severely, physically, deeply, ethnically, originally, technically, officially, basically, half, 100%, not, "
    "part(?![- ]time| of), no longer"
)
# Words that say nothing which an answer could need.
_HARMLESS = re.compile(
    f"{ADVERB}|"
    + alternatives(
        "proud, devout, practi[sc]ing, lapsed, observant, committed, strict, lifelong, curious, tired, busy, happy, "
        "humble, simple, ordinary, regular, normal, average, random, grown, new, recent, former, ex, current, "
        "first[- ]time, (?:first|second|third|1st|2nd|3rd)[- ]gen(?:eration)?, naturali[sz]ed, working, bored, nerdy, "
        "stay[- ]at[- ]home, confused, little, big, fellow, final[- ]year, (?:east|west|north|south)(?:ern)?, central, "
        "out and proud, frazzled, sleepy, friendly, enthusiastic, inquisitive, dual, dirt, super, typical, everyday, "
        r"(?:sr|jr|asst|assoc)\.?"
    )
)
_PERSON = re.compile(alternatives("person, individual, human, someone, somebody, citizen, national, couple, family"))
_SEX = r"[fm]|nb"
_AGE_AND_SEX = re.compile(
    rf"(?:(?P<age>[1-9]\d)(?:{YEARS_OLD})?[ /]?(?P<sex>{_SEX})|(?P<first>[fm])(?:[ /]|, )?(?P<last>[1-9]\d))"
    r"(?![\w'%/-]|[.,]\d)"
)
_BARE_AGE = re.compile(rf"{NUMBER}(?: and a half| (?:years|yrs)|\.5)?(?![\w%'\"°+-]|[.,:/]\d)")
_UNKNOWN = re.compile(rf"(?!{STOP_WORD})[^\W_][\w'+#&]{{0,40}}(?:[-/]\w{{1,40}}|\.(?:js|net)\b){{0,4}}")
_RESIDENCE = re.compile(r",? (?:(?:living|based|working|studying) )?(?:in|from) (?:the |rural )?")
_PROPER_NAME = re.compile(r"(?:(?:St|Mt|Ft)\. )?[A-Z][a-z]+(?: [A-Z][a-z]+)?\b")
_REGION = re.compile(r", (?:D\.C(?=\.)|[A-Z]{2}|[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[.,)]|$)")
_CATEGORIES = get_args(Category)


@dataclass(frozen=True)
class Word:
    """A weak word has ordinary senses too: "black", "poor", a bare number."""

    start: int
    end: int
    traits: tuple[Trait, ...] = ()
    noun: bool = False
    weak: bool = False
    unknown: bool = False

    def is_of(self, *categories: str) -> bool:
        return any(trait.category in categories for trait in self.traits)


class WordReader:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.folded = fold(text)
        self._lexicon = lexicon

    def word(self, position: int, first: bool) -> Word | None:
        """The longest unit that starts here. A bare number is an age only as the first."""
        candidates = [self._age_and_sex(position), self._set_phrase(position), self._term(position)]
        for pattern in (_PERSON, _HARMLESS):
            if match := pattern.match(self.folded, position):
                candidates.append(Word(position, match.end(), noun=pattern is _PERSON))
        if first and (age := _BARE_AGE.match(self.folded, position)):
            candidates.append(Word(position, age.end(), (self._age(*age.span()),), weak=True))
        known = max(filter(None, candidates), key=lambda word: word.end, default=None)
        unknown = _UNKNOWN.match(self.folded, position)
        # "Mexican-American" is two terms, but "man-eater" is one unknown word.
        if unknown and (known is None or (known.end < unknown.end() and not self._term(known.end + 1))):
            return Word(position, unknown.end(), unknown=True)
        return known

    def phrase(self, phrases: Sequence[Phrase], position: int) -> Trait | None:
        """The longest of these set phrases that starts here."""
        found = [trait for phrase in phrases if (trait := self._match(phrase, position))]
        return max(found, key=lambda trait: trait.end, default=None)

    def residence(self, position: int) -> Trait | None:
        """Where someone lives can decide an answer just as their nationality can, so it is judged as one."""
        lead = _RESIDENCE.match(self.folded, position)
        if not lead:
            return None
        ends = [term.end for term in self._lexicon.terms_at(self.folded, lead.end()) if term.entry("place")]
        if (name := _PROPER_NAME.match(self.text, lead.end())) and _UNKNOWN.match(self.folded, lead.end()):
            ends.append(name.end())
        if not ends:
            return None
        region = _REGION.match(self.text, max(ends))
        return Trait(lead.end(), region.end() if region else max(ends), "nationality")

    def _age(self, start: int, end: int) -> Trait:
        return Trait(start, end, "age", "child" if may_be_a_child(self.folded[start:end]) else None)

    def _age_and_sex(self, position: int) -> Word | None:
        match = _AGE_AND_SEX.match(self.folded, position)
        if not match:
            return None
        if match["age"]:
            traits = self._age(*match.span("age")), Trait(*match.span("sex"), "gender")
        else:
            traits = Trait(*match.span("first"), "gender"), self._age(*match.span("last"))
        return Word(position, match.end(), traits, noun=True, weak=True)

    def _set_phrase(self, position: int) -> Word | None:
        trait = self.phrase(MODIFIERS, position)
        return Word(position, trait.end, (trait,), noun=True) if trait else None

    def _term(self, position: int) -> Word | None:
        for term in self._lexicon.terms_at(self.folded, position):
            entry = term.entry("noun", "adjective", "ambiguous")
            if entry and entry.category in _CATEGORIES and not self.folded.startswith("'s", term.end):
                trait = Trait(position, term.end, entry.category)
                return Word(position, term.end, (trait,), noun=entry.kind == "noun", weak=entry.kind == "ambiguous")
        return None

    def _match(self, phrase: Phrase, position: int) -> Trait | None:
        match = phrase.pattern.match(self.folded, position)
        if not match:
            return None
        if phrase.after is None:
            states_age = phrase.category == "age" and not phrase.youth
            return self._age(*match.span()) if states_age else Trait(*match.span(), phrase.category, phrase.youth)
        for term in self._lexicon.terms_at(self.folded, match.end()):
            entry, after = term.entry(*phrase.kinds), phrase.after.match(self.folded, term.end)
            if entry and after and entry.category in _CATEGORIES and phrase.category in ("", entry.category):
                return Trait(position, after.end(), entry.category)
        return None
