"""English's closed classes: pronouns, titles, the plural of a verb, and nouns with a neutral twin."""

import re

_SUBJECT = r"(?:s?he (?:or|and) s?he|s?he ?/ ?s?he|s/he|\(s\)he|s?he)"
_OTHER = r"(?:him|her)self|hers|his|him|her"
PRONOUN = re.compile(
    rf"(?<![^\W_])(?:(?P<stated>s?he ?/ ?(?:him|her|they)(?: ?/ ?(?:his|hers))?)|(?P<they>{_SUBJECT})"
    rf"(?:(?P<apostrophe>['’])s|(?P<run_on>s))?|(?P<other>{_OTHER})(?:(?: or | ?/ ?)(?:{_OTHER}))?)(?![^\W_])",
    re.IGNORECASE,
)
# What each form can become; the reader chooses.
NEUTRAL_PRONOUNS = {
    "him": ("them",),
    "her": ("their", "them"),
    "his": ("their", "theirs"),
    "hers": ("theirs",),
    "himself": ("themselves",),
    "herself": ("themselves",),
}
# What cannot follow "their".
AFTER_AN_OBJECT = {
    "a", "an", "the", "to", "if", "that", "this", "for", "with", "in", "on", "at", "of", "from", "by", "about", "as",
    "and", "but", "so", "when", "what", "how", "why", "whether", "because", *".,;:!?)", "",
}  # fmt: skip
# The words in -s that may stand between a subject and its verb.
ADVERBS = ("always", "sometimes", "perhaps", "thus", "afterwards", "nowadays", "besides", "as", "its", "this", "us")
FEMININE = {"them": "her", "their": "her", "theirs": "hers", "themselves": "herself"}
STAND_IN_NAME = "Maria Lopez"

TITLE = r"(?:(?i:mrs?|mx)|Ms|Miss|Mister|Madame?|Sir|Dame|Lady|Lord|Mme|Mlle)\.?"
SURE_TITLE = r"(?:Mrs?|Ms|Mx)\.?"

# The first of each row is what the reader is shown for all of them.
_NOUNS = {
    "person": "woman man lady gentleman guy gal lad lass chap bloke fellow dude gent",
    "people": "women men ladies gentlemen guys gals lads",
    "child": "daughter son girl boy schoolgirl schoolboy",
    "children": "daughters sons girls boys",
    "spouse": "wife husband hubby",
    "spouses": "wives husbands",
    "partner": "girlfriend boyfriend fiancée fiancé fiancee fiance",
    "partners": "girlfriends boyfriends",
    "parent": "mother father mum mom dad mummy mommy daddy mama papa",
    "parents": "mothers fathers mums moms dads",
    "sibling": "sister brother",
    "siblings": "sisters brothers",
    "grandparent": "grandmother grandfather grandma grandpa granny grandad granddad",
    "grandchild": "granddaughter grandson",
    "grandchildren": "granddaughters grandsons",
    "stepparent": "stepmother stepfather stepmom stepmum stepdad",
    "stepchild": "stepdaughter stepson",
    "stepsibling": "stepsister stepbrother",
    "godparent": "godmother godfather",
    "godchild": "goddaughter godson",
    "relative": "aunt uncle auntie niece nephew",
    "relatives": "aunts uncles nieces nephews",
    "surviving spouse": "widow widower",
    "newlywed": "bride groom bridegroom",
    "homemaker": "housewife househusband",
    "landlord": "landlady landlord",
    "server": "waitress waiter",
    "actor": "actress actor",
    "host": "hostess host",
    "heir": "heiress heir",
    "hero": "heroine hero",
    "manager": "manageress",
    "flight attendant": "stewardess steward",
    "head teacher": "headmistress headmaster",
    "bartender": "barmaid barman",
    "housekeeper": "maid",
    "tailor": "seamstress",
    "massage therapist": "masseuse masseur",
    "graduate": "alumna alumnus",
    "monarch": "queen king empress emperor",
    "royal": "princess prince",
    "monastic": "nun monk",
    "chair": "chairwoman chairman",
    "supervisor": "forewoman foreman",
    "police officer": "policewoman policeman",
    "firefighter": "firewoman fireman",
    "mail carrier": "postwoman postman mailwoman mailman",
}
# Each noun's neutral twin, and its stand-in.
NOUNS = {noun: (neutral, row.split()[0]) for neutral, row in _NOUNS.items() for noun in row.split()}
_COMPOUND = re.compile(r"(\w{4,}?)(?:wo)?m([ae])n")
_LAST_WORD = re.compile(r"(?<![\w'])([A-Za-z]+) \Z")
_NEXT_WORD = re.compile(r" (\w[\w-]*)")


def neutral_noun(noun: str) -> tuple[str, str] | None:
    """With its stand-in."""
    if noun not in NOUNS and (compound := _COMPOUND.fullmatch(noun)):
        return compound[1] + ("person" if compound[2] == "a" else "people"), f"{compound[1]}wom{compound[2]}n"
    return NOUNS.get(noun)


def word_before(text: str, position: int) -> str:
    """The word that ends one space before this position. Empty if there is none."""
    found = _LAST_WORD.search(text, max(0, position - 30), position)
    return found[1] if found else ""


def word_after(text: str, position: int) -> str:
    """The word that starts one space after this position, or else the character here. Empty at the end."""
    found = _NEXT_WORD.match(text, position)
    return found[1] if found else text[position : position + 1]
