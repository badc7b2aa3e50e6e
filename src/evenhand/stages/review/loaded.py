"""What has to stay of a sentence whose wording may be loaded."""

import re

from evenhand.checks.facts import Meaning
from evenhand.checks.wording import clauses, content_words
from evenhand.text.folding import alternatives

_LOADED = re.compile(
    r"\b"
    + alternatives(
        r"so-called, nothing (?:short of|but|less than), no less than, never-ending, (?:to )?no(?: one's)? surprise, "
        r"(?:slam|ram|rail|blast|bash|lash|savag|trash|grill|skewer|rip|gut|ax|slash|jack|dol|pocket|squander|whin"
        r"|brag|boast|gloat|rant|spew|peddl|cav|cling|clung|lurch|botch|bungl|flood|swarm|pour|invad|storm|scheme"
        r"|plot|cook|dodg|duck|concoct|tout|splurg|hik|goug|fleec|meddl|pander|snatch|shov|forc|sneak|admit|claim"
        r"|refus|crush|torch|unleash|bloat|crippl|shock|stagger|whopp|appall|sicken|stunn|devastat|disgrac|doom"
        r"|embattl|unhing|fail)(?:[a-z]?(?:ed|ing)(?:ly)?|e?s|e)?, "
        r"(?:disastrous|reckless|radical|extreme|notorious|infamous|shameful|shameless|disgraceful|outrageous|absurd"
        r"|ridiculous|ludicrous|draconian|brutal|callous|cruel|heartless|cynical|brazen|blatant|desperate|pathetic"
        r"|greedy|corrupt|crooked|cowardly|spineless|heroic|brave|brilliant|glorious|visionary|measly|paltry|mere"
        r"|lavish|obscene|scandalous|catastrophic|humiliating|hapless|sinister|vicious|hysterical|foolish|insane"
        r"|predictabl[ey]|unsurprising|final|controversial|misguided|wasteful|arrogant|smug|furious|woke)(?:ly)?, "
        r"regimes?, mobs?, thugs?, hordes?, cronies, crony, henchmen, elites?, bureaucrats?, unelected, fat[- ]cats?, "
        r"extremists?, zealots?, fanatics?, handouts?, red tape, fiasco, debacle, farce, sham, stunt, tirade, grab, "
        r"propaganda, puppets?, illegals, illegal aliens?, far-(?:left|right), "
        r"\w+-(?:killing|wrecking|hungry|grabbing|watering), "
        r"out-of-touch, loony, hardline, half-baked, yet another, once again, of course"
    ),
    re.IGNORECASE,
)


def is_loaded(text: str) -> bool:
    return bool(_LOADED.search(text))


def neutral_meaning(sentence: str) -> Meaning:
    """Each clause stays in part, apart from its loaded words. An aside that is mostly loaded words may go."""
    texts = [sentence[start:end] for start, end in clauses(sentence)]
    plain = [" ".join(_LOADED.sub(" ", text).split()) for text in texts]
    outlines = [rest for text, rest in zip(texts, plain, strict=True) if len(content_words(rest)) > 2 * (rest != text)]
    polite = " ".join(_LOADED.sub(" ", sentence).split())
    return Meaning(sentence, [polite], [""], polite, outlines=outlines)
