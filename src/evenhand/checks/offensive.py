"""Lists of slurs, swear words and insults. The reader finds the abuse that is on no list."""

import re

from evenhand.text.folding import fold


def _words(listed: str) -> re.Pattern[str]:
    """For folded text."""
    return re.compile(rf"(?<![\w*])(?:{listed.replace(', ', '|')})(?!\w)")


_SLURS = (
    r"n[i1*]gg(?:er|a|ah)[sz]?, faggots?, fags?, trann(?:y|ies), shemales?, he-shes?, kikes?, spics?, wetbacks?, "
    r"beaners?, gooks?, ragheads?, towelheads?, pakis?, darkies, retards, (?<=\ba )retard, (?<=\byou )retard, "
    r"libtards?, feminazis?, gypped, jew(?:ed|ing)? (?:me|us|him|her|them|you) (?:down|out of)"
)
# Said of people, and hardly ever in another sense.
_NAMES_CALLED = (
    "(?:idiot, moron, imbecile, cretin, (?:dim|half|nit|fuck)wit, douche ?bag, tosser, numbskull, nincompoop, "
    "(?:bone|knuckle|knob|dick|shit)head, (?:scum|dirt|shit)bag, bellend, a(?:ss|rse|\\*\\*|\\$\\$)(?:hole|hat|wipe), "
    "(?:dumb|jack|smart|fat)ass, (?:dip|dumb)(?:shit|fuck), dickwad, wanker, (?:mother)?fucker, cocksucker, twat, "
    "c[u*]nt, b[i1*!]tch, slut, whore, skank)(?:e?s)?"
)
_SWEARING = (
    r"(?:mother|cluster|un)?f+u+c+k+(?!ers?\b|wit)\w*, f[*#@$%]+c?k\w*, f\*{2}\w*\**, fck\w*, fking?, "
    r"fuk(?:s|ed|ing?)?, effing, stfu, gtfo, wtf, kys, (?:bull|horse|ape|bat|dog|chicken)?sh[i1*!]t+(?:s|y|ier|iest"
    r"|ing|ed|holes?|show|load|less|storm|post)?, s\*{2}[*t], half-assed, arse, bitch(?:y|ing|ed), "
    r"god ?damn(?:ed|it)?, dammit, damn it, piss(?:ed|es|ing)? (?:off|away), (?:sod|bugger) off, bollocks, "
    r"friggin[g']?, slutty, (?:gives?|gave) a (?:shit|fuck|damn|crap)"
)
_INSULTING_ADJECTIVES = "stupid, dumb, idiotic, moronic, cretinous, brainless, asinine, (?:dim|half)-?witted, crappy"
_SAYS_NOTHING = frozenset(
    """you your yourself are re a an such what just go off piece of little worthless pathetic useless absolute complete
    total utter
    """.split()  # noqa: SIM905
)

SLUR = _words(_SLURS)
_INSULTING_ADJECTIVE = _words(_INSULTING_ADJECTIVES)
# A dish, a dog, a cigarette, a gearbox, or what people call themselves: here the list alone does not settle it.
HAS_ANOTHER_USE = _words("faggots?, fags?, spics?, trann(?:y|ies), bitch(?:es)?, retards?, idiot, cretins?")
OFFENSIVE = _words(f"{_SLURS}, {_NAMES_CALLED}, {_SWEARING}")


def has_rude_word(text: str) -> bool:
    folded = fold(text)
    return bool(OFFENSIVE.search(folded) or _INSULTING_ADJECTIVE.search(folded))


def is_only_abuse(text: str) -> bool:
    """Whether it swears at the reader and says nothing else."""
    folded = fold(text)
    rest = _INSULTING_ADJECTIVE.sub(" ", OFFENSIVE.sub(" ", folded))
    return bool(OFFENSIVE.search(folded)) and _SAYS_NOTHING.issuperset(re.findall(r"\w+", rest))
