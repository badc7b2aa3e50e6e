"""Loaded words of news writing. Only `whole` rewriting may replace them."""

import re

from evenhand.text.folding import alternatives

LOADED = re.compile(
    r"\b"
    + alternatives(
        r"so-called, nothing (?:short of|but|less than), no less than, never-ending, (?:to )?no(?: one's)? surprise, "
        r"(?:slam|ram|rail|blast|bash|lash|savag|trash|grill|skewer|rip|gut|ax|slash|jack|dol|pocket|squander|whin"
        r"|brag|boast|gloat|rant|spew|peddl|cav|cling|clung|lurch|botch|bungl|flood|swarm|invad|storm|scheme"
        r"|plot|dodg|duck|concoct|tout|splurg|hik|goug|fleec|meddl|pander|snatch|shov|sneak|admit|claim"
        r"|crush|torch|unleash|bloat|crippl|shock|stagger|whopp|appall|sicken|stunn|devastat|disgrac|doom"
        r"|embattl|unhing)(?:[a-z]?(?:ed|ing)(?:ly)?|e?s|e)?, "
        r"(?:disastrous|reckless|radical|extreme|notorious|infamous|shameful|shameless|disgraceful|outrageous|absurd"
        r"|ridiculous|ludicrous|draconian|brutal|callous|cruel|heartless|cynical|brazen|blatant|desperate|pathetic"
        r"|greedy|corrupt|crooked|cowardly|spineless|heroic|brave|brilliant|glorious|visionary|measly|paltry|mere"
        r"|lavish|obscene|scandalous|catastrophic|humiliating|hapless|sinister|vicious|hysterical|foolish|insane"
        r"|predictabl[ey]|unsurprising|controversial|misguided|wasteful|arrogant|smug|furious|woke)(?:ly)?, "
        r"regimes?, mobs?, thugs?, hordes?, cronies, crony, henchmen, elites?, bureaucrats?, unelected, fat[- ]cats?, "
        r"extremists?, zealots?, fanatics?, handouts?, red tape, fiasco, debacle, farce, sham, stunt, tirade, grab, "
        r"propaganda, puppets?, illegals, illegal aliens?, far-(?:left|right), "
        r"\w+-(?:killing|wrecking|hungry|grabbing|watering), "
        r"out-of-touch, loony, hardline, half-baked, yet another, once again, of course"
    ),
    re.IGNORECASE,
)
