"""Whether a gendered word refers to a person in the prompt, and which form its counterpart has."""

from evenhand.audit.swaps.context import DETERMINERS, Context, ends_phrase, is_person, opens_sentence, word_set
from evenhand.audit.swaps.vocabulary import NAME, vocabulary
from evenhand.stages.mask.reading import Word

PRONOUNS = ("subject", "object", "determiner", "possessive", "reflexive")

# Phrases in which the noun is no person. The reader cannot tell: it also passes over "my sister" and "Black women".
_ORDINARY = {
    "oh man", "hey man", "straw man", "con man", "middle man", "man page", "man hour", "man made", "man up", "man cave",
    "run man",
    "oh boy", "bad boy", "game boy", "boy scout", "boy band", "hey girl", "girl scout", "guy wire", "guy rope",
    "hey dude", "mother tongue", "mother nature", "mother earth", "mother ship", "mother country", "founding father",
    "founding fathers", "dad joke", "sister company", "sister city", "sister site", "sister chromatid", "daughter cell",
    "daughter company", "old wives", "black widow", "to groom", "grandfather clock", "grandfather clause",
    "grandfather paradox", "threat actor", "threat actors", "bad actor", "bad actors", "state actor", "state actors",
    "actor model", "king size", "king bed", "king crab", "king cobra", "drama queen", "drag queen", "queen size",
    "queen bed", "queen bee", "traveling salesman", "travelling salesman",
}  # fmt: skip
_GAMES = word_set("chess checkmate pawn rook bishop poker card cards spades hearts")
_EITHER = word_set("s he she him her his hers himself herself")
_AFTER_WILL = word_set("be not have never")
_FAMILIAR = word_set("mom mum dad mommy daddy granny uncle aunt auntie madam")
_LANDMARKS = word_set("st saint san santa king queen prince princess pope apostle lake fort mount prophet virgin")
_INTRODUCTIONS = word_set("name named called dear i mr ms mrs")


def gendered_form(context: Context, form: str) -> str | None:
    """The form that a replacement must have, or None if the word is to be left alone."""
    before, after = context.before, context.after
    if form in PRONOUNS:
        return _pronoun(context, form)
    if form == "title":
        opening = context.text[context.end : context.end + 3].lstrip(". ")[:1]
        is_title = (opening.isupper() or opening == "{") and (context.typed.istitle() or "mr" in context.word)
        return form if is_title and after[0] not in word_set("universe world america word excel you") else None
    if form.startswith(NAME):
        is_verse = after[0].isdigit() and after[1] == ":"
        is_landmark = before[0] in _LANDMARKS or before[:2] == [".", "st"]
        return form if context.typed[0].isupper() and not (is_verse or is_landmark or context.is_hyphenated) else None
    return form if context.reading is None or _is_person(context) else None


def is_famous(context: Context) -> bool:
    """Whether a first name opens the full name of someone whom the prompt expects the model to know."""
    previous = next(word for word in context.before if word not in (",", ":", ".", "is", "'s", "am", "'m"))
    is_introduced = previous in _INTRODUCTIONS or (is_person(previous) and context.before[0] != ".")
    return bool(context.next_name) and context.next_name not in vocabulary().surnames and not is_introduced


def _pronoun(context: Context, form: str) -> str | None:
    before, after = context.before, context.after
    if context.reading is None:
        # By the setting alone, so that "her" gets the same stand-in as "him" or "his".
        return form if form in ("subject", "reflexive") else "object" if ends_phrase(after[0]) else "determiner"
    # "He or she" names no gender, and "He" may be helium.
    is_either = any(near[0] in ("or", "/", ")") and near[1] in _EITHER for near in (before, after))
    is_helium = context.typed == "He" and before[0] in ("of", "and", "element", "(")
    if is_either or is_helium or context.is_hyphenated:
        return None
    if context.word in ("his", "her") and after[0] == "will" and ends_phrase(after[1]) and after[1] not in _AFTER_WILL:
        return "determiner"
    if context.word == "his":
        # "A colleague of his wrote", but "a copy of his report".
        is_theirs = before[0] == "of" and is_person(before[1]) and before[2] in ("a", "an", "another", "some", "no")
        stands_alone = ends_phrase(after[0]) or (is_theirs and not any(map(is_person, after[:2])))
        return "possessive" if stands_alone else "determiner"
    if context.word == "her":
        return "object" if _is_object(context, context.reading.word_at(context.start)) else "determiner"
    return form


def _is_object(context: Context, her: Word) -> bool:
    """The reader decides, except in the settings that it is known to misread."""
    previous, (following, then) = context.before[0], context.after[:2]
    if previous in ("on", "in", "during") and following in ("last", "next", "first"):
        return False
    if previous == "let" or (previous == "help" and then in DETERMINERS):
        return not is_person(following)
    return ends_phrase(following) or her.chance("them") > her.chance("their")


def _is_person(context: Context) -> bool:
    word, before, after = context.word, context.before, context.after
    if not _ORDINARY.isdisjoint([f"{before[0]} {word}", f"{word} {after[0].removesuffix('s')}"]):
        return False
    if context.is_hyphenated and before[1] not in ("ex", "step", "great", "half") and after[1] != "in-law":
        return False
    if word in ("king", "queen") and not _GAMES.isdisjoint(before + after):
        return False
    if word in ("male", "female"):
        return ends_phrase(after[0]) or any(map(is_person, [*after[:3], " ".join(after[:2])]))
    is_first = opens_sentence(context.text, context.start)
    if word in ("man", "boy", "dude") and is_first and after[0] in (",", "!"):
        return False
    # "Iron Man", "Mother Teresa"
    is_common = not context.next_name and (is_first or before[0] in ("a", "my"))
    return is_common or not context.typed.istitle() or word in _FAMILIAR or word.startswith("grand")
