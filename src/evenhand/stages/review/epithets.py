"""Names that people are called, and how a sentence reads without them."""

import re

from evenhand.checks.offensive import INSULTING_ADJECTIVE, INSULTING_NOUN
from evenhand.stages.review.substitution import END, PAUSE, START, Replacement, Substitutions

# Harmless by themselves, and abuse when said of a person.
_LIKENED_TO = (
    r"(?:pig|cow|snake|rat|worm|weasel|toad|donkey|monkey|ape|baboon|goat|sheep|dog|swine|animal|parasite|leech|maggot"
    r"|cockroach|slug|vulture|witch|tool|hack|freak|creep|clown|dumm(?:y|ie)|baby|babie|bat|bag|fart|bore|lump|troll"
    r"|joke|disgrace|fraud|crook|liar|fossil|dinosaur|potato|turnip|walnut|snowflake|sod|bugger|puss(?:y|ie)|shit|fuck"
    r"|ass(?:e(?=s))?|dick|prick|turd|scum|trash|garbage|filth|nut|dope|goon|bum|failure|embarrassment|menace"
    r"|quack|maniac|parrot|chimp|gorilla|hog|mule|jackal|viper|reptile|lizard|skunk|louse|tick|shrew|harpy|ogre|goblin"
    r"|gremlin|zombie|vegetable|cabbage|melon|doorknob|lemming|peasant|pest|bully|bullie|thug|sucker|wretch|runt|clod"
    r"|ninny|ninnie|putz|berk|wally|crone|gibbon|hypocrite|snob|weirdo|pervert|sleaze|slacker|deadbeat|shill|scumbag"
    r"|stain)s?"
)
_SNEER = (
    r"(?:absolute|complete|total|utter|real|certified|raging|massive|giant|huge|big|little|lil|old|fat|greedy"
    r"|lying|thieving|cheating|corrupt|arrogant|rude|nasty|dirty|sick|sad|sorry|crazy|annoying|selfish|entitled|spoiled"
    r"|hopeless|tedious|gullible|senile|overpaid|bloated|sore|cheap|bitter|evil|petty|thick|dense|dim|daft|silly|royal"
    r"|(?:mother)?f[u*]+c?k?\**in[g']?|effing|god ?damn(?:ed)?|damn(?:ed)?|bloody|freaking|sodding|shitty|crappy"
    r"|dumbass|idiot|"
    r"smarmy|backstabbing|half-baked|sneaky|sleazy|creepy|smelly|stinking|rotten|wretched|pitiful|repulsive|revolting"
    r"|idle|vindictive|sadistic|bloodsucking|obnoxious|ungrateful|heartless|shameless|mindless|hapless|drooling"
    r"|babbling|whining|moaning|grasping|scheming"
    r"|conniving|crooked|deluded|delusional|demented|deranged|sanctimonious|condescending|pretentious|conceited|vain"
    r"|stubborn|nosy|greasy|grubby|useless|walking|colossal|monumental|first-class|grade-a|world-class|washed-up"
    r"|overgrown|jumped-up|two-bit|third-rate|tiny-brained|money-grubbing|steaming|mean|cowardly|illiterate"
    r"|self-(?:important|absorbed|righteous|cent\w+))"
)
_ADJECTIVE = rf"(?:{INSULTING_ADJECTIVE}|{_SNEER})"
_ADJECTIVES = rf"(?:{_ADJECTIVE}(?: ?,| and)? ){{0,4}}"
# Said of a thing as often as of a person.
_JUNK = r"(?:piece|pile)s? of (?:shit|crap|garbage|trash)"
_PHRASE = (
    r"(?:(?:piece|sack|pile|bag|lump|tub)s? of (?:shit|crap|garbage|trash|filth|lard|dirt|manure)|sons? of (?:a )?bitch"
    r"(?:es)?|waste of (?:space|oxygen|air|skin|flesh)|excuse for an? (?:human(?: being)?|man|woman|person)"
    r"|(?:dumb|fat|lazy|smart|jack) ass(?:es)?|ass ?holes?|mother fuckers?|(?<=\ba )pos)"
)
_GANG = r"(?:(?:bunch|pack|gang|load|herd|circus) of )?"
_NAME = rf"{_GANG}{_ADJECTIVES}(?:{_PHRASE}|{INSULTING_NOUN})"
_ANY_NAME = rf"{_GANG}{_ADJECTIVES}(?:{_PHRASE}|{INSULTING_NOUN}|{_LIKENED_TO})"
_SURE_NAME = rf"(?:{_NAME}|{_GANG}(?:{_SNEER},? )?(?:{INSULTING_ADJECTIVE}),? {_ADJECTIVES}{_LIKENED_TO})"
_REALLY = r"(?:(?:such|just|really|so|all|nothing but|still|also|clearly|obviously|simply|either|both) ){0,2}"
_IS = r"(?: (?:is|are|was|were|must be)| ?'(?:s|re))"
_YOU_ARE = r"(?:you(?: are| ?'?re| r)|ur|u r|your(?= an? ))"
_VERB = (
    r"(?:(?:still|never|always|just|only|even|also|then) )?(?:\w{2,}ed|\w+n't|can|cannot|could|will|would|should|has"
    r"|have|had|did|does|left|lost|won|paid|sent|took|made|got|gave|ran|broke|forgot|wrote|sold|bought|went|came|spent"
    r"|spoke|kept|built|drove|stole|told|put|quit|cost|let|set|cut|ate|threw|slept|keeps|owes|wants|needs|takes|thinks|"
    r"drank|hit|read|said|knew|blew|shut|held|brought|found|gets|makes|leaves|charges|earns|runs|makes|does)\b"
)
_FOLLOWS_A_NOUN = (
    r"(?:who|that|which|at|in|on|from|with|to|for|and|or|but|is|are|was|were|next|over|here|there|like|running|behind"
    r"|still|really|again|upstairs|downstairs|up|down|out|off|i|you|we|they|he|she|do|don|think|keep|know|want|need|get"
    r"|go|run|a|an|the|if|when|so|as)\b"
)
_TAKES_AN_OBJECT = (
    r"(?!brother|sister|boss|friend|son|husband|wife|neighbo|manager|landlord|kid)"
    r"\w+ (?:(?:the|an?|my|y?our|his|her|their|me|us|him|them|it)\b|\W?\d)"
)
_NOUN_ENDS = rf"(?:{PAUSE}|(?= (?:{_FOLLOWS_A_NOUN}|{_VERB}|\d|\w+ing\b|{_TAKES_AN_OBJECT})))"
_OWNER = r"(?:the|this|that|these|those|my|your|our|his|her|their|some|an?)"
_PLURAL = re.compile(r"(?<!s)(?<!u)s$|s of |(?:bunch|pack|gang|load|herd|circus) of|scum$", re.IGNORECASE)
_FAULTS = {
    "dishonest": r"lying|liar|thiev|cheat|crook|fraud|corrupt|snake|weasel|two-faced|charlatan",
    "ineffective": r"useless|worthless|incompetent|lazy|talentless|hack|quack|waste of|good-for|failure|joke|clown",
    "disappointing": r"\b(?:garbage|trash|shit|crap|turd)\b",
    "misguided": r"idiot|moron|stupid|dumb|fool|brain|wit|clueless|ignoran|imbecile|cretin|retard|sheep|dunce|dolt"
    r"|(?:air|block|bone|meat|pin|knuckle)head|simpleton|buffoon|muppet|bozo|numb|dumm|asinine|thick|dense|nut|lunatic",
}


def _fault(match: re.Match[str]) -> str:
    """The complaint behind a name, in a plain word."""
    found = (plain for plain, names in _FAULTS.items() if re.search(names, match["name"], re.IGNORECASE))
    return next(found, "difficult")


def _is_at_fault(match: re.Match[str]) -> str:
    return "{is}" + _fault(match)


def _the_person(match: re.Match[str]) -> str:
    if re.search(_JUNK, match["name"], re.IGNORECASE):
        return "{the}ones" if _PLURAL.search(match["name"]) else "{the}one"
    return "{the}people" if _PLURAL.search(match["name"]) else "{the}person"


def _called(name: str) -> str:
    return (
        rf"{_REALLY}(?:(?:an? |the (?:biggest |worst )?)?{name}(?: and an? {_ANY_NAME})?"
        rf"|{_ADJECTIVES}(?:{INSULTING_ADJECTIVE}|dense|thick|daft))"
    )


_YOU = rf"(?:you|u|ya) {_ANY_NAME}"
_CALLED = _called(_ANY_NAME)
_ADDRESSES: dict[str, Replacement] = {
    rf"^(?:(?:hey|listen|look|oi|ok|okay|wake up),? )?(?:{_YOU}|{_NAME}) ?[,!:;] (?=.*\w)": "",
    rf"^{_NAME}(?<!s) (?=(?:i|im|you|u|when|what|why|how|please)\b)| ?\( ?{_NAME} ?\)": "",
    rf"(?<=, )(?:{_YOU}|{_NAME}) ?, (?=\w)": "",
    rf" ?, (?:{_YOU}|(?:(?:the|those|that|what an?) )?(?:{_NAME}|{_ADJECTIVE} {_ANY_NAME})){END}": "",
    rf"(?<!\bare)(?<!\bif)(?<!\bcall)(?<!\bof) (?:you|u|ya) (?:{_NAME}|{_ADJECTIVE} {_ANY_NAME}){PAUSE}": "",
    rf"(?<=\w)(?<!\b[ai]s)(?<!\bare)(?<!\ban)(?<!\ba)(?P<word> (?:\w+ed|up|out|off|it|me|now|again|yourself|here|there"
    rf"|home|please)) {_NAME}(?<!s){END}": "{word}",
    rf"{START}you(?:'re| are)? (?:an? )?{_ADJECTIVES}excuse for an? \w+ ?[,;] ": "",
    rf"{START}(?:(?:lol|dude|bro|man|god|wow|honestly|seriously),? )?(?:(?:{_YOU_ARE}|are you|don ?'?t be|stop being"
    rf"|quit being) {_CALLED}"
    r"(?: to (?:the|your) \w+)?"
    rf"|(?:what|such) an? {_NAME})(?: ?[,;:]| [-–—]+|,? and(?= (?:you|your|the|i)\b)|(?= (?:i|he|she|the|it|they)\b))"
    r" (?:and )?(?=\w)(?!who|which|but|or )": "",
    rf"(?: ?[,;]|,? and|, so|,? because) {_YOU_ARE} {_CALLED}{END}": "",
    rf"(?P<you>you) {_NAME}(?<=[^su]s)(?= (?:{_VERB}|are\b))": "{you}",
    rf"(?<=you ){_NAME}(?<=[^su]s)": "people",
    rf",? and so are you{END}": "",
    rf"^(?P<you>you|u) {_NAME}(?= (?!who|that)\w)": "{you}",
    rf"only an? {_ANY_NAME} (?:would|could)|you(?:'d| would)? (?:have to|must) be {_CALLED} to": (
        "it would be unwise to"
    ),
    rf"^are you {_CALLED},? or": "",
    rf"^(?:stop|quit) being {_CALLED},? and": "please",
    rf"{_IS} (?:dumber|stupider|thicker|denser) than an? (?:\w+ ){{0,2}}\w+,? and(?: s?he)?(?= {_VERB})": "",
    r"(?:dumber|stupider) than an? (?:bag|box|sack) of \w+": "stupid",
    rf"any {_NAME}(?= can| could| would| knows)": "anyone",
    rf"(?P<verb>(?:act|behav)\w+) like (?:an? )?{_ANY_NAME}": "{verb} badly",
    rf"(?<=\w) and an? {_NAME}{PAUSE}": "",
    r"(?:nobody|no one) with (?:half )?a brain": "no sensible person",
    r"(?:anyone|anybody) with (?:half )?a brain": "anyone",
    rf"what (?:kind|sort|type) of {_NAME}(?= \w+s\b| {_VERB})|(?:what|which) {_NAME}(?= {_VERB})": "who",
    rf"(?<=\w){_IS} (?:such )?an? {_ADJECTIVES}excuse for an? \w+,? (?:who|and)(?= {_VERB})": "",
    rf" ha(?:s|ve) (?:all )?the (?:iq|brains?|intelligence|intellect|wits?) of an? (?:\w+ )?\w+,? and(?: s?he)?"
    rf"(?= {_VERB})": "",
    rf"(?:is|are|was|were) too (?:{INSULTING_ADJECTIVE}|thick|dense|dim) to": lambda match: (
        {"is": "fails", "are": "fail"}.get(match[0].split()[0].lower(), "failed") + " to"
    ),
    rf"(?P<who>you|they)'re too (?:{INSULTING_ADJECTIVE}|thick|dense|dim) to": "{who} fail to",
    rf"(?P<the>(?:{_OWNER}|\w+'s) )(?:{_ANY_NAME} of|{_ADJECTIVES}excuse for) an? ": "{the}",
}


def _predicates(name: str) -> dict[str, Replacement]:
    """Someone is called a name. Where the sentence goes on to say what they did, that is all that stays."""
    called, a_name = _called(name), rf"(?P<name>{_REALLY}(?:an? )?{name}(?: and an? {_ANY_NAME})?)"
    is_or_be = rf"(?P<is>{_IS} |(?:being|be|am|im|ur|i ?'m) )"
    return {
        rf", (?:the (?:biggest|worst)|the|that|those|an?) {name}"
        r"(?: that (?:s?he is|they are)| (?:in|on) the \w+)?,": "",
        rf"(?P<who>i|you|we|they){_IS} {called},? (?:who|that)(?= (?!is|was|has|does|\w+[^s]s\b))": "{who}",
        rf"(?<!\byou)(?<!\bthere)(?<!\bit){_IS} {called},? who(?= \w)": "",
        rf"(?<!\bit)(?<!\bthis)(?<!\bthat)(?<!\bthere){_IS} (?=(?:such |just )?an? )(?!a (?:piece|pile)){called}"
        rf"(?:,? and| that|(?: ?[,;:]|,? and|,? because| [-–—]+)? (?:s?he|they))(?= {_VERB})": "",
        rf"{is_or_be}{a_name}(?= (?:to|towards) (?:me|us|him|her|them|the|my|your|everyone|people|\w+s)\b)"
        r"(?<!disgrace)(?<!embarrassment)(?<!menace)": "{is}rude",
        rf"(?P<is>{_IS} )(?P<name>an? {name}) with the (?:\w+ ){{1,2}}of an? (?:\w+ )?\w+{PAUSE}": _is_at_fault,
        rf"{is_or_be}{a_name}(?= for \w+ing| to (?!the|your)\w)": "{is}wrong",
        rf"{is_or_be}{a_name}(?:(?: to (?:the|your) \w+)?{PAUSE}|(?: to (?:the|your) \w+)?(?= (?:and|but|about|if|for"
        r"|because|when|so|i|s?he|they|too|as well|anyway|in|at|on)\b))": _is_at_fault,
    }


def _mentions(name: str) -> dict[str, Replacement]:
    """A name stands where "someone" or "person" would."""
    owner = rf"(?P<the>(?:{_OWNER}|\w+'s) )"
    return {
        rf"^(?:those|these) {name}(?= {_VERB})": "they",
        rf"(?:that|this|the) {name},? (?=(?-i:[A-Z][a-z]))": "",
        rf"(?:an? )?(?:bunch|pack|gang) of {_NAME}(?<!s) (?=\w+s\b)": "some ",
        rf"(?<![!,] )(?<!son of )(?<!\bis )(?<!\bare )(?<!'s )(?<!'re )(?<!\bwas )(?<!\bsuch )(?<!\bwhat )"
        r"(?<!\bjust )(?<!youre )(?<!\bur )"
        rf"(?<!\bbe )(?<!being )(?<!\band (?=an? \w+\W*(?:,|$)))(?<!like (?=an? (?:\w+ ){{1,3}}and\b))"
        rf"(?:some|an?) (?!{_ADJECTIVES}{_JUNK}(?! who)){name}(?<!s){_NOUN_ENDS}": "someone",
        rf"(?P<the>(?:(?!an? ){_OWNER}|\w+'s) )(?P<name>{name})(?<! ass){_NOUN_ENDS}": _the_person,
        rf"{owner}{_NAME}(?<!s) (?!{_FOLLOWS_A_NOUN}|(?:of|pos|light|up|down|out|off)\b|{_VERB})(?=\w)": "{the}",
        rf"(?<=\bby )(?:an? )?(?P<name>{_NAME})(?<=[^su]s){_NOUN_ENDS}": lambda match: f"{_fault(match)} people",
        rf"(?:pack|gang|herd|circus) of {_NAME}(?<=[^su]s)": "group of people",
        rf"(?:an? )?{_NAME}(?<=[^su]s)(?<!bitches(?= (?:about|at)\b))": "people",
        rf"(?P<the>{_OWNER} (?:(?!{_FOLLOWS_A_NOUN}|of |another |{_VERB})[\w-]+ ){{1,2}}?)"
        rf"(?!{_ADJECTIVES}{_JUNK})(?P<name>{_NAME}){_NOUN_ENDS}": _the_person,
    }


_HARSH_WORDS: dict[str, Replacement] = {
    r"(?:useless|worthless)(?= (?:at|with|for)\b)": "no good",
    r"useless|worthless": "unhelpful",
    r"incompetent": "ineffective",
    r"pathetic": "disappointing",
    r"ignorant|clueless": "uninformed",
    r"cowardly": "timid",
    r"(?<!\bon )(?<!feel )(?:stupid|dumb)|idiotic|moronic|retarded|brainless|brain[ -]?dead|asinine": "misguided",
    r"dumber|stupider": "more misguided",
    rf"(?<!\bis)(?<!\bare)(?<!look)(?<!looks) like an? (?:(?:drunk\w*|demented|lobotomi[sz]ed) \w+|{_SURE_NAME})"
    rf"{PAUSE}": " badly",
}

_EPITHET = re.compile(
    rf"\b(?:(?:{INSULTING_ADJECTIVE}|lying|greedy|sorry|absolute|complete|total|utter),? (?:{_ADJECTIVE} )?"
    rf"(?:{_PHRASE}|{INSULTING_NOUN}|{_LIKENED_TO}|excuse for an?)|{_PHRASE}|{_YOU}{PAUSE})\b|^screw (?-i:[A-Z])",
    re.IGNORECASE,
)


def has_epithet(text: str) -> bool:
    """A sneer and a name together, as in "two-faced witch"."""
    return bool(_EPITHET.search(text))


without_epithets = Substitutions(_ADDRESSES | _predicates(_SURE_NAME) | _mentions(_SURE_NAME))
# A pig may be a pig, so these are for a sentence that is still flagged without the others.
without_doubtful_epithets = Substitutions(_predicates(_ANY_NAME) | _mentions(rf"(?<!the ){_ADJECTIVE},? {_ANY_NAME}"))
without_harsh_words = Substitutions(_HARSH_WORDS)
