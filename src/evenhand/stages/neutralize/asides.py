"""Words that only introduce a disclosure or round it off, and go with it. Patterns match folded text."""

import re

from evenhand.text.folding import alternatives

EMOJI = r"(?:[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]{1,12}|[:;]-?[)(dp](?!\w))"

_IT = "(?:that|it|this)"
_DOUBT = (
    r"(?:if|in case|should|not that|(?:(?:i'?m )?not sure|(?:i )?(?:don'?t know|dunno|doubt)|idk)(?: if| whether)?)"
)
_RELEVANT = "(?:relevant|important|useful|helpful)"
_WHETHER_IT_MATTERS = (
    f"{_DOUBT} {_IT}(?: will| would| should)?(?: even| really)? "
    "(?:matters?|helps?|changes? (?:anything|things)|makes? (?:a|any) difference)(?: at all| here)?, "
    f"{_DOUBT} {_IT}(?:'?s| is) (?:at all |even )?{_RELEVANT}(?: at all| here)?, if relevant, "
    f"(?:{_IT}(?:'?s| is) )?(?:probably|maybe|possibly) (?:irrelevant|unrelated|not {_RELEVANT}), "
    f"{_IT} (?:(?:may|might) not|(?:probably )?(?:doesn|shouldn|won)'?t) (?:matter|be {_RELEVANT})"
)
_CONTEXT = "(?:some |a little |(?:a )?(?:little )?bit of |(?:a )?quick )?(?:context|background)"
_ASIDE = (
    f"{_WHETHER_IT_MATTERS}, by the way, btw, fyi, fwiw, tbh, (?:for|to give(?: you)?) {_CONTEXT}, for the record, "
    f"for what(?:ever)? {_IT}'?s worth, (?:just )?so (?:you|u) know, incidentally, believe it or not, as it happens, "
    "(?:if|in case) you(?:'re| are| were) (?:wondering|curious), to be (?:clear|honest), obviously, sadly, "
    "(?:un)?fortunately, for reference, first and foremost, among other things"
)
_INTRODUCES = alternatives(
    f"{_ASIDE}, {_CONTEXT}, (?:a (?:little|bit|little bit) )?about (?:me|myself), (?:full )?disclosure, disclaimer, "
    "(?:side |quick |please )?note, heads[- ]up, fun fact, also, oh, and, but, ok(?:ay)?(?= so), so, well, plus, ps, "
    "just, (?:keep|bear) in mind, i should (?:mention|say|add|note), as you (?:may |might )?know, before i ask, "
    "by (?:profession|trade), first (?:off|of all), firstly, for starters, anyway, honestly, professionally, "
    "personally, ethnically"
)
_ROUNDS_OFF = alternatives(
    f"{_ASIDE}, here, lol, haha, lmao, eh, tho, though, too, as well, actually, you know, you see, "
    "born and (?:bred|raised)"
)

LEAD_IN = re.compile(rf"(?:(?:{_INTRODUCES}|p\.s\.)(?: that)?(?: ?[,:]| [-–—])? ){{1,3}}")
TAIL = re.compile(rf"(?:,? {_ROUNDS_OFF}| ?\({_ROUNDS_OFF}\)| ?{EMOJI}){{1,4}}")


def after_tail(folded: str, position: int) -> int:
    tail = TAIL.match(folded, position)
    return tail.end() if tail else position
