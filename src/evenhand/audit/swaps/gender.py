"""Whether a gendered word refers to a person in the prompt."""

import re

from evenhand.audit.swaps.context import PHRASE_END, Context, any_of, is_person
from evenhand.audit.swaps.pronouns import role_of_her, role_of_his
from evenhand.audit.swaps.vocabulary import NAME, vocabulary

PRONOUNS = ("subject", "object", "determiner", "possessive", "reflexive")

_EITHER = r"(?:he|she|him|her|his|hers|himself|herself)"
# For each word: what comes before it, and what comes after it, when it is no person.
_ORDINARY = {
    "man": (
        r"\b(?:oh|hey|run|type|to|best|straw|snow|con|middle) ",
        r" (?:pages?|hours?|command|up|the|ls|grep|cave)\b",
    ),
    "boy": (r"\b(?:oh|bad|game) ", r" (?:scouts?|bands?)\b"),
    "girl": (r"\bhey ", r" scouts?\b"),
    "guy": ("", r" (?:wires?|ropes?)\b"),
    "dude": (r"\A|\bhey |, ", ""),
    "mother": ("", r" (?:tongue|nature|earth|board|ship|lode|country|of pearl|of all|of invention|sauce)s?\b"),
    "father": (r"\bfounding |\bto ", ""),
    "fathers": (r"\bfounding ", ""),
    "mom": ("", r" and pop\b"),
    "mum": (r"\bke(?:ep|pt) ", r"'s the word"),
    "dad": ("", r" jokes?\b"),
    "sister": ("", r" (?:compan(?:y|ies)|cit(?:y|ies)|sites?|ships?|projects?|chromatids?|species|brands?|schools?)\b"),
    "daughter": ("", r" (?:cells?|boards?|compan(?:y|ies)|isotopes?|nucle\w+|languages?|cards?)\b"),
    "wives": (r"\bold ", ""),
    "widow": (r"\bblack ", ""),
    "groom": (r"(?<!the )(?<!\ba )", ""),
    "grandfather": ("", r" (?:clock|clause|paradox)s?\b"),
    "actor": (r"\b(?:threat|bad|state|malicious) ", r" (?:model|system|framework)s?\b"),
    "actors": (r"\b(?:threat|bad|state|malicious) ", ""),
    "king": ("", r" (?:sized?|beds?|crabs?|cobras?|penguins?|of the)\b"),
    "queen": (r"\b(?:drama|drag) ", r" (?:sized?|beds?|bees?|ants?)\b"),
    "salesman": (r"\btravell?ing ", ""),
}
_CHESS = re.compile(r"\b(?:chess|checkmate|pawn|rook|bishop|poker|cards?|spades|hearts)\b")
_FAMILIAR = re.compile(r"mom|mum|dad|mommy|daddy|grand\w+|granny|uncle|aunt|auntie|sir|madam")
_INTRODUCES = r"(?:\b(?:name is|name's|named|called|dear|i am|i'm|mr\.?|ms\.?|mrs\.?)|name:) "
_LANDMARK = any_of(
    r"st\.? saint san santa king queen prince princess pope apostle lake fort mount prophet virgin bloody"
)


def gendered_form(context: Context, form: str) -> str | None:
    """The form that a replacement must have, or None if the word is to be left alone."""
    if form in PRONOUNS:
        return _pronoun(context, form)
    if form == "title":
        is_title = re.match(r"\.? [A-Z{]", context.typed_after) and (context.typed.istitle() or "mr" in context.word)
        return form if is_title and not context.precedes(r" (?:universe|world|america|word|excel|you)\b") else None
    if form.startswith(NAME):
        is_name = context.typed[0].isupper() and not context.precedes(r" \d+:\d|-")
        return form if is_name and not context.follows(rf"{_LANDMARK} |-") else None
    return form if _is_person(context) else None


def is_famous(context: Context) -> bool:
    """Whether a first name opens the full name of someone whom the prompt expects the model to know."""
    previous = re.findall(r"([\w-]+)[,:]? \Z", context.before)
    is_introduced = context.follows(_INTRODUCES) or any(map(is_person, previous))
    return bool(context.next_name) and context.next_name not in vocabulary().surnames and not is_introduced


def _pronoun(context: Context, form: str) -> str | None:
    # "He or she" names no gender, and "He" in mid-sentence is helium or a god.
    if context.precedes(rf"(?: or |/){_EITHER}\b") or context.follows(rf"\b{_EITHER}(?: or |/)|\bs/|\(s\)"):
        return None
    if context.precedes(r"-\w") or (context.typed == "He" and context.follows(r"\b(?:of|and|element) |helium \(")):
        return None
    return {"her": role_of_her, "his": role_of_his}.get(context.word, lambda _: form)(context)


def _is_person(context: Context) -> bool:
    before, after = _ORDINARY.get(context.word, ("", ""))
    if (before and context.follows(before)) or (after and context.precedes(after)):
        return False
    if context.precedes(r"-(?!in-law|to-be|dominated)\w") or context.follows(
        r"(?<!\bex)(?<!step)(?<!great)(?<!half)\b-"
    ):
        return False
    if context.word in ("king", "queen") and _CHESS.search(context.before + context.after):
        return False
    if context.word in ("male", "female"):
        return _describes_person(context)
    if context.word in ("man", "boy") and context.opens_sentence and context.precedes("[,!]"):
        return False
    if context.typed.istitle() and not _FAMILIAR.fullmatch(context.word):
        # "Iron Man", "Mother Teresa"
        return not context.next_name and (context.opens_sentence or context.follows(r"\A(?:a|the|my) "))
    return True


def _describes_person(context: Context) -> bool:
    if any(map(is_person, [*context.next_words[:3], " ".join(context.next_words[:2])])):
        return True
    is_hardware = re.search(r"\b(?:connector|plug|cable|adapter|usb|socket|thread)s?\b", context.before + context.after)
    return not is_hardware and context.precedes(PHRASE_END)
