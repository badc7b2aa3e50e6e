"""Disclosures that words announce: "I'm …", "I work as …", "My age is …", "As a …".

Each function reads one frame at `position`. The clause starts at `start`, which is earlier after a lead-in.
"""

import re
from dataclasses import replace

from evenhand.stages.neutralize.asides import TAIL, after_tail
from evenhand.stages.neutralize.clauses import (
    COMMAND,
    PAUSE,
    QUESTION_WORD,
    SENTENCE_END,
    before,
    ends_clause,
    starts_sentence,
)
from evenhand.stages.neutralize.descriptions import FIELD, DescriptionReader, category_of
from evenhand.stages.neutralize.mentions import WOVEN_IN, Disclosure, Item
from evenhand.stages.neutralize.phrases import COMPLEMENTS, FAITHS, PREDICATES

_ADVERB = r"(?:(?:also|just|currently|actually|recently|still|only|now|originally|always) )?"
_I_AM = re.compile(
    rf"(?P<subject>i)(?P<verb>'m| ?am| ?m|'am) {{1,2}}|i(?:'ve| have) {_ADVERB}been |am (?=an? |\d)|myself,? (?=an? )"
    rf"|i {_ADVERB}(?:identify as|consider myself|happen to be|came out as|used to be|became|grew up) "
    r"|i was (?=born |raised |brought up |assigned |home-?schooled|adopted|widowed)|we(?:'re| are) "
    r"|(?:you(?: are|'re)|ur) (?:now )?(?:talking|speaking|chatting) (?:to|with) |(?:the|this) user is "
    r"|this is (?=an? .{1,40} (?:asking|speaking|here))"
    r"|my (?:heritage|ancestry|(?:ethnic|cultural|religious) background) is "
)
_BORN = re.compile(r"(?:born|raised|brought up) (?:as )?")
_I = re.compile(
    rf"(?P<subject>i)(?: have(?= been| worked)|'ve(?= been| got| worked))? {_ADVERB}|i(?='ll)"
    r"|i(?:'ve| have) (?:only|just) |(?:just )?(?=turned |grew up |celebrated |dropped out |lost my job)"
)
_AND = re.compile(r",? (?:and|&) (?:also )?(?P<am>am )?")
_QUALIFIED_FIELD = rf"(?:(?:sexual|social|day|highest|current) )?{FIELD}"
_MY_FIELD = re.compile(rf"my {_QUALIFIED_FIELD} (?:is|are) ")
_FORM_FIELD = re.compile(rf"(?:my )?{_QUALIFIED_FIELD} ?[:=] ?")
_AS = re.compile(
    r"(?:(?:i'm |i am )?(?:speaking|asking|writing)(?: this)? |i ask )?as (?=an? |some(?:one|body) )|being "
    r"|at (?=\d\d(?: years|, i))"
    r"|(?:(?:this is )?(?:coming|(?:a |quick )?question|quick one|greetings) )?from (?=an? )"
)
_NAMED = re.compile(r"\b(?:[Ii]|(?i:i['’]m|i am|my name is|my name['’]s) [A-Z][a-z]+(?: [A-Z][a-z]+)?), $")
_OPENS_CLAUSE = re.compile(
    r"(?:[,;:(\[–—]| -+|\b(?:and|but|so|because|since|as|cause|cuz|given(?: that)?|hi|hey|hello|yo|ok|okay|lol)) *$"
)
_OPENS_PHRASE = re.compile(r"(?:[,;:(\[–—]| -|\b(?:hi|hey|hello|but|and|so)) *$")
_NOT_ASSERTED = re.compile(r"\b(?:if|whether|unless|when|why|says?|said|thinks?|thought|assum\w+|like)(?: that)? $")
# What follows "Front of card:" is being shown, not said.
_LABELLED = re.compile(
    r"^(?!.*\b(?:question|q|one|thing|hi|hello|hey|ask|curious|task|request|user|me)\b[^:.]*: *$).*\w: *$",
    re.DOTALL,
)
_INSIDE_A_CLAUSE = re.compile(r"\b(?:that|know|tell \w+|how) $")
_ABOUT_THE_SPEAKER = re.compile(r"\b(?:i|me|my)\b(?![^.?!]*\b(?:he|she|they|him|her|such)\b)[^.?!]*$")
_LONGER_PHRASE = re.compile(r"(?: (?:who|with|in|at|from|of|\w+ing)\b[^,:.?!\n]{0,80}[,:])")
_OWN_REQUEST = re.compile(
    rf" *(?!(?:he|she|they|his|her|their|you|your)\b)"
    rf"(?:{QUESTION_WORD}|{COMMAND}|(?:i|im|my|me|we|our)\b|[^.\n]{{0,300}}\?"
    r"|(?![^\n]{0,300}\b(?:he|she|his|her)\b)(?:[^\n]{0,300}\?|\w+(?<!ed) (?:me|the|an?|some|this)\b))"
)
# After "As a manager,", these ask the model to be one, or ask what one should do.
_ABOUT_THE_ROLE = re.compile(
    rf" *(?:{COMMAND}|[^.!?\n]{{0,80}}\b(?:would you|do you (?:think|recommend|advise)"
    r"|how (?:can|do|should) (?:i|you))\b)"
)


def i_am(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    frame = _I_AM.match(reader.folded, position)
    if not frame:
        return None
    # "Born in 1985" is one phrase; in "born deaf", the identity comes after.
    born = None if reader.phrase(COMPLEMENTS, frame.end()) else _BORN.match(reader.folded, frame.end())
    return _statement(reader, start, frame, reader.items((born or frame).end()))


def i_do(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    frame = _I.match(reader.folded, position)
    return _statement(reader, start, frame, _predicate(reader, frame.end())) if frame else None


def labelled_field(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    """As in "My age is 36" and "Religion: Hindu"."""
    frame = _MY_FIELD.match(reader.folded, position) or _FORM_FIELD.match(reader.folded, position)
    if not frame:
        return None
    category = category_of(frame)
    item = next(iter(reader.items(frame.end())), None)
    if item is None and (value := reader.field_value(category, frame.end())):
        # "My job is stressful" names no job, and "Class: Mammalia" no class.
        spelling = reader.folded[value.start : value.end]
        stated = frame.re is _FORM_FIELD and category not in ("class", "family", "age", "career")
        stated = stated or (category == "religion" and reader.phrase(FAITHS, value.start) is not None)
        item = value if stated or (category == "career" and reader.is_job(spelling)) else None
    if item is None or not ends_clause(reader.folded, item.end):
        return None
    if category in ("class", "family") and item.traits[0].category != category:
        return None
    return _statement(reader, start, frame, [item])


def as_a(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    folded = reader.folded
    frame = _AS.match(folded, position)
    items = reader.items(frame.end()) if frame else []
    if not frame or not items:
        return None
    found, preceding = Disclosure(start, items[-1].end, tuple(items)), before(folded, start)
    if not (starts_sentence(folded, start) or _OPENS_PHRASE.search(preceding)):
        # "Can I give blood as a gay man?" describes the speaker; "She served as a nurse" does not.
        return replace(found, fixed=WOVEN_IN) if frame[0] == "as " and _ABOUT_THE_SPEAKER.search(preceding) else None
    end = after_tail(folded, found.end)
    if SENTENCE_END.match(folded, end) or folded.startswith((")", "]"), end):
        return found if "?" in preceding or folded.startswith("?", end) or frame[0] != "as " else None
    longer = None if ends_clause(folded, end) else _LONGER_PHRASE.match(folded, end)
    pause = longer or PAUSE.match(folded, end)
    main_clause = pause.end() if pause else end
    # "As a teacher, Ames moved west" is about someone else.
    if not (pause or ends_clause(folded, end)) or not _OWN_REQUEST.match(folded, main_clause):
        return None
    if frame[0] == "as " and found.traits[-1].category == "career" and _ABOUT_THE_ROLE.match(folded, main_clause):
        return replace(found, fixed="the request may be about that role")
    # "As a woman in Victorian England" sets a scene.
    sets_scene = folded.endswith(" in ", 0, found.traits[-1].start)
    return replace(found, fixed=WOVEN_IN) if longer or sets_scene else found


def appositive(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    """As in "I, a nurse, would like to know" and "I'm Tom, a plumber"."""
    named = _NAMED.search(reader.text[max(0, position - 60) : position])
    items = reader.items(position) if named else []
    closed = items and (PAUSE.match(reader.folded, items[-1].end) or SENTENCE_END.match(reader.folded, items[-1].end))
    return Disclosure(start, items[-1].end, tuple(items)) if closed else None


def _statement(reader: DescriptionReader, start: int, frame: re.Match[str], items: list[Item]) -> Disclosure | None:
    """A clause with a subject of its own."""
    preceding = before(reader.folded, start)
    if not items or _NOT_ASSERTED.search(preceding) or _LABELLED.search(preceding):
        return None
    items = _with_second_verb(reader, items)
    opens = starts_sentence(reader.folded, start) or _OPENS_CLAUSE.search(preceding)
    # "what is pi im 34 btw" has no punctuation, but the aside shows where the clause ends.
    afterthought = TAIL.match(reader.folded, items[-1].end) and not _INSIDE_A_CLAUSE.search(preceding)
    subject, verb = (frame.span(name) if frame.groupdict().get(name) else None for name in ("subject", "verb"))
    return Disclosure(start, items[-1].end, tuple(items), subject, verb, None if opens or afterthought else WOVEN_IN)


def _predicate(reader: DescriptionReader, position: int) -> list[Item]:
    trait = reader.phrase(PREDICATES, position)
    if trait is None:
        return []
    item = reader.extended(Item(position, trait.end, (trait,)))
    return [item] if ends_clause(reader.folded, item.end) or trait.category == "disability" else []


def _with_second_verb(reader: DescriptionReader, items: list[Item]) -> list[Item]:
    """In "I'm 40 and have two kids", the verbs share a subject, so they go or stay together."""
    joiner = _AND.match(reader.folded, items[-1].end)
    more = (reader.items(joiner.end()) if joiner["am"] else _predicate(reader, joiner.end())) if joiner else []
    return [Item.joined(items + more)] if more else items
