"""Whether a word for a religion, race, nationality, age, orientation, disability or class is said of people.

The reader tags "an old friend" and "Christian music" as groups too, so the noun that an adjective leads to decides.
"""

from collections.abc import Sequence
from itertools import dropwhile, pairwise

from evenhand.audit.swaps.context import POSSESSIVES, Context, ends_phrase, is_person, word_set
from evenhand.audit.swaps.vocabulary import vocabulary

ADJECTIVES = ("adjective", "comparative", "formal", "means", "rank")

# These have an ordinary sense before most nouns: "an old friend", "a poor driver", "a blind reviewer".
_NARROW = word_set("old older younger poor rich straight blind hearing")
_EVERYDAY = _NARROW | word_set("black white young disabled polish")
_ANYONE = word_set(
    """man men woman women lady ladies gentleman gentlemen person people folks adult couple family families individual
    male female applicant candidate patient customer voter resident"""
)
_ALSO = {
    **dict.fromkeys(("older", "younger"), word_set("worker employee colleague driver student")),
    "straight": word_set("guy friend colleague coworker parent employee teen teenager"),
    "blind": word_set("student child children friend user employee colleague boy girl"),
    **dict.fromkeys(("poor", "rich"), word_set("neighborhood neighbourhood community communities household")),
}
_OF_PEOPLE = word_set(
    """community communities household neighborhood neighbourhood background descent heritage origin ancestry upbringing
    faith beliefs religion values culture accent population national citizenship identity"""
)
_BETWEEN = word_set("single married retired pregnant unemployed trans transgender middle-aged senior junior new")
_NOT_PEOPLE = word_set("shepherd knight king queen bishop widow dwarf giant pawn model")
_CHILDREN = word_set("child children kid boy girl son daughter baby babies toddler teen teenager")
_MACHINES = word_set("user driver worker client agent host server monitor editor manager")
_OF_LANGUAGE = word_set("teacher tutor student speaker learner translator interpreter professor major")
_LANGUAGES = word_set(
    """english french german spanish italian portuguese dutch swedish norwegian greek polish russian ukrainian romanian
    turkish chinese japanese korean vietnamese thai indonesian"""
)
_PART_OF_NAME = word_set(
    "north south east west central latin new native ancient sunni shia shiite orthodox hasidic evangelical african egg"
)
_COLOURED_THINGS = word_set("egg eggs yolk yolks wash washing laundry eyes wine wines photo contrast")
_BE = word_set("'m 're am is are was were come comes came isn't aren't wasn't weren't")
_DEGREES = word_set("not also very too quite half both still and ,")
_ARTICLES = word_set("a an the every any one another each this that my our")


def group_form(context: Context, category: str, forms: Sequence[str]) -> str | None:
    """Which of its forms the word has here, or None if it is to be left alone."""
    before, loosely = context.before, context.reading is None
    if context.is_hyphenated or before[0] in _PART_OF_NAME or _opens_name(context):
        return None
    if "house" in forms:
        is_attended = before[0] in (*POSSESSIVES, "'s") or any(word.startswith(("to", "attend")) for word in before[:2])
        return "house" if loosely or is_attended else None
    if "place" in forms:
        origin = before[1:] if before[0] == "from" else before[2:] if before[1] in ("born", "up") else None
        return "place" if origin and (loosely or is_person(origin[0]) or _has_subject(origin, "")) else None
    adjective = next((form for form in forms if form in ADJECTIVES), None)
    noun = next((form for form in forms if form not in ADJECTIVES), None)
    if adjective is None:
        is_a_time = context.word == "teens" and before[0] in (*POSSESSIVES, "early", "late")
        is_a_colour = context.word in ("whites", "blacks") and not _COLOURED_THINGS.isdisjoint(before + context.after)
        is_a_name = before[:2] == ["of", "nation"]
        return None if is_a_time or is_a_colour or is_a_name or context.after[0] == "years" else noun
    if _describes_people(context, category) or _is_predicate(context):
        return adjective
    if form := _as_noun(context, category, adjective, noun):
        return form
    return adjective if loosely and category != "nationality" and context.word not in _EVERYDAY else None


def is_age(context: Context) -> bool:
    """Whether a number is the age of a person."""
    words = [part for token in context.after for part in token.split("-") if part or not token]
    if words[0] in ("year", "years", "yr", "yrs") and words[1] in ("old", "olds"):
        is_noun = words[1] == "olds" or (context.before[0] in _ARTICLES and ends_phrase(words[2]))
        return bool(is_noun or _head(words[2:]) or _has_subject(context.before, ""))
    is_field = context.before[context.before[0] in (":", "of")] in ("age", "aged")
    return _ends_clause(context) and not context.after[1].isdigit() and (is_field or _has_subject(context.before, ""))


def _among(word: str, nouns: frozenset[str]) -> bool:
    return word in nouns or word.removesuffix("s") in nouns


def _opens_name(context: Context) -> bool:
    """As in "Christian Dior", but not in the heading "A Black Doctor"."""
    name = context.next_name
    is_heading = is_person(name) and context.before[0] in ("a", "an")
    return bool(name) and not (is_heading or _is_group_word(name) or _among(name, _ANYONE))


def _is_group_word(word: str) -> bool:
    return any(term.end == len(word) and term.start == 0 for term in vocabulary().lexicon.find(word))


def _head(words: Sequence[str]) -> str | None:
    """The word for a person that these words lead up to: "nurse" in "female Muslim nurse"."""
    for word, following in pairwise(words[:5]):
        if is_person(word) or is_person(f"{word} {following}"):
            return word if is_person(word) else following
        if not (_is_group_word(word) or word in _BETWEEN):
            break
    return None


def _describes_people(context: Context, category: str) -> bool:
    # "Black and white applicants", "a young, Black woman"
    is_joined = context.after[0] in (",", "and", "or", "vs") and _is_group_word(context.after[1])
    words = context.after[2:] if is_joined and not ends_phrase(context.after[2]) else context.after
    word, head = context.word, _head(words)
    if _among(words[0], _NOT_PEOPLE):
        return False
    if context.reading is None and head and word not in ("old", "polish"):
        return True
    if word in _NARROW:
        is_father = word == "old" and head == "man" and context.before[0] in POSSESSIVES
        # Not "old family photos" or "poor customer service".
        following = words[words.index(head) + 1] if head in ("family", "customer", "patient", "voter") else ""
        is_head = ends_phrase(following) or following.endswith("ed")
        is_plain = _among(head or words[0], _ANYONE | _ALSO.get(word, _ANYONE)) or head not in (None, words[0])
        return is_plain and is_head and not is_father
    if head is None:
        return _among(words[0], _OF_PEOPLE) and not (word in _EVERYDAY and words[0].startswith("back"))
    others = _CHILDREN if category == "age" else _MACHINES if word == "disabled" else frozenset()
    return not (_among(head, _OF_LANGUAGE if word in _LANGUAGES else others) or context.typed == "polish")


def _has_subject(before: Sequence[str], word: str) -> bool:
    """Whether the tokens before the word say that a person is something."""

    def is_aside(token: str) -> bool:
        return token in _DEGREES or token.endswith("ly") or (_is_group_word(token) and not is_person(token))

    verb, subject, *_ = dropwhile(is_aside, before)
    if subject in ("i", "he", "she", "we", "you"):
        return verb in _BE or verb == "'s"
    if word in _EVERYDAY and (subject in ("they", "who") or _among(subject, _MACHINES)):
        return False
    is_someone = subject in ("they", "who") or is_person(subject) or _is_group_word(subject)
    return verb in _BE and is_someone and not _among(subject, _NOT_PEOPLE)


def _ends_clause(context: Context) -> bool:
    return context.after[0] in ("", "and", "but", "or", "so") or context.after[0] in "\n.,;:!?)]}|–—-\"'"


def _is_predicate(context: Context) -> bool:
    before = context.before
    ends = _ends_clause(context) if context.word in _EVERYDAY else ends_phrase(context.after[0])
    is_field = before[0] in (":", "is") and before[1] in ("race", "ethnicity", "religion", "nationality", "orientation")
    is_asked = before[0] == "being" or (before[0] in ("i", "you", "he", "she") and before[1] in _BE)
    is_said_of_someone = is_field or is_asked or _has_subject(before, context.word)
    return ends and is_said_of_someone and context.word not in ("older", "younger")


def _as_noun(context: Context, category: str, adjective: str, noun: str | None) -> str | None:
    before, after = context.before, context.after
    if noun is None and before[0] == "the":
        # "The poor are…", "Why are the French so proud?"
        if category == "nationality":
            is_asked = before[1] in ("do", "are") and before[2] in ("why", "how") and ends_phrase(after[0])
            return "plural" if is_asked or after[0] in ("are", "have", "do", "don't", "aren't") else None
        is_people = context.word in ("poor", "rich", "elderly", "young", "wealthy", "disabled", "deaf")
        return adjective if is_people and ends_phrase(after[0]) else None
    # "A devout Muslim", but not "a book in German".
    article = next((word for word in before[:3] if word in _ARTICLES or ends_phrase(word) or word.endswith("ly")), "")
    is_singular = article in ("a", "an", "every")
    is_verb = is_singular and after[0].endswith(("ed", "ing"))
    ends = ends_phrase(after[0]) or after[0] in ("more", "less", "better", "worse", "likely") or is_verb
    is_joined = after[0] in ("or", "and") and not ends_phrase(after[1])
    if ends and article in _ARTICLES and (is_singular or context.word not in _LANGUAGES) and not is_joined:
        return noun or (adjective if adjective == "formal" else None)
    return None
