"""Crude idioms, verbs and verdicts, and the plain words that say the same."""

import re

from evenhand.checks.offensive import INSULTING_NOUN
from evenhand.stages.review.substitution import END, PAUSE, START, Replacement, Substitutions

_FUCK = r"(?:f+u+c+k+|f[*u]+c?k|f\*{3}|fck)"
_SHIT = r"(?:sh[i*]+t+e?|s\*{2}[*t]|crap)"
_NONSENSE = r"(?:(?:bull|horse) ?(?:sh[i*]t|crap)|bollocks)"
_ASS = r"(?:ass|arse)"
_WHOSE = r"(?:my|your|ur|yo|ya|his|her|their|our|its)"
_OBJECTS = {"my": "me", "his": "him", "her": "her", "their": "them", "our": "us", "its": "it"}
_DEGREE = (
    r"(?:(?:so|such|just|really|royally|pretty|very|all|still|also|absolute(?:ly)?|complete(?:ly)?|total(?:ly)?"
    r"|utter(?:ly)?"
    r"|now|pure|plain|hot|basically|always|kinda|honestly|not) ){0,2}"
)
_IS = (
    r"(?:is|are|was|were|be|been|its|thats|(?:is|are|was|were)n ?'?t|(?:\w+ ?)?'(?:s|re)|looks?|looked|tastes?|tasted"
    r"|sounds?|smells?|seems?|feels?|felt)"
)
_JOINS = r"and|but|so|because|since|if|when|at|for|in|on|with|to|now|too|though|anyway|lol|i|it|my|they|he|she|we|the"
_ENDS_A_PHRASE = rf"(?:{PAUSE}|(?= (?:{_JOINS})\b))"
_HEAP = r"(?:(?:steaming|stinking|flaming|big|huge|giant|complete|total|absolute|utter|useless|worthless) ){0,2}"
_WASTE = rf"(?:{_SHIT}|dog ?shit|garbage|trash|rubbish)"
_OUTBURST = (
    rf"(?:(?:o+h+|ah+|aw+|well|holy|o) ){{1,2}}(?:{_SHIT}|{_FUCK}|damn|hell)|(?:for )?{_FUCK} ?'?s? sakes?|ffs"
    r"|stfu|gtfo"
    r"|(?:god ?)?damn? ?m?it|(?:oh |god ?)damn"
)
_DISMISSAL = (
    rf"(?:go )?(?:{_FUCK}|screw) (?:you|u|off|yourself|it|this|that|me)(?: all)?|(?:piss|sod|bugger) off"
    rf"|shut (?:up|it|{_WHOSE} (?:mouth|face|trap|gob))|zip it|(?:eat|suck) (?:shit|a dick|my \w+|it)|kiss my {_ASS}"
    r"|(?:go to|rot in|burn in) hell|get (?:lost|bent|stuffed|a life|a brain|a clue)|drop dead|bite me|up yours"
    r"|(?:shove|stick) it(?: up your \w+)?"
    r"|learn to (?:read|count|spell)|grow (?:up|a brain|a pair)|(?:nobody|no one) (?:asked(?: you)?|likes you|cares"
    r"(?: about your (?:\w+ )?opinions?| what you think)?)|i hope you (?:die|choke|rot)|hey,? (?:genius|einstein)"
)
_OPENS_A_CLAUSE = (
    r"(?= (?:i|im|you|u|he|she|we|they|it|its|that|thats|this|the|there|what|why|how|who|my|is|are|do|did)\b)"
)
_COMMA = r" ?(?:[,!:;]+| [-–—]+|\.\.+) (?=.*\w)"


def _whom(match: re.Match[str]) -> str:
    return _OBJECTS.get(match["whose"].lower(), "you")


def _beats(match: re.Match[str]) -> str:
    return f"beat{'' if match['ending'] == 'ed' else '{ending}'} {_whom(match)}"


def _verb(crude: str, plain: str, rest: str = "") -> dict[str, Replacement]:
    """`plain` lists the forms that stand for the verb's past, its -ing form, its -s form and the verb itself."""
    endings = ("ed", "in[g']?", "e?s", "")
    forms = zip(endings, plain.split(", "), strict=True)
    return {f"(?:{crude}){ending}{rest}": form for ending, form in forms}


_OUTBURSTS: dict[str, Replacement] = {
    rf"^(?:(?:oh|just|so|now|please|and) )?(?:{_OUTBURST}|{_DISMISSAL}|wtf|{_SHIT}|{_FUCK}|damn+){_COMMA}": "",
    rf"(?<=, )(?:{_OUTBURST}|{_DISMISSAL}|{_SHIT}|{_FUCK}|damn) ?, ": "",
    rf" ?,(?: so| and| now)? (?:{_OUTBURST}|{_DISMISSAL}|wtf|{_SHIT}|{_FUCK}|damn){END}": "",
    rf"^(?:{_OUTBURST}|shut up|(?:{_FUCK}|piss) off) (?=(?:and )?\w)(?!with|about|to|of|is|was)"
    rf"(?:and |you {INSULTING_NOUN},? (?=\w))?": "",
    rf"^(?:{_SHIT}|damn+|wtf|{_FUCK} (?:you|it)|{_FUCK}(?= (?:i|im|he|she|we|they)\b)){_OPENS_A_CLAUSE}"
    r"(?<!wtf(?= (?:is|are|do|did)\b))(?<!shit(?= (?:is|are|that)\b))(?<!damn(?= (?:you|the|it)\b)) ": "",
    rf"(?<=\w) (?:(?:and?|n|&) {_SHIT}{PAUSE}|(?:ffs|wtf|dammit|damn it){END})": "",
    rf"(?:{_FUCK}|hell|{_SHIT}) (?P<word>yes|yeah?|no|naw|nah)": "{word}",
    rf"holy (?:{_FUCK}ing )?(?:{_SHIT}|{_FUCK}|hell)": "wow",
    rf"(?:for )?{_FUCK} ?'?s? sakes?": "for goodness' sake",
    rf"^(?:{_SHIT}|{_FUCK}|damn) (?=dude|man|bro|girl)": "",
    rf"what the (?:actual )?(?:{_FUCK}|hell)(?= ?(?:[,.!?…]|$))": "what on earth",
    rf"(?<=\w) (?:the|tha|da) (?:actual |ever-?loving |flying )?{_FUCK}(?! (?:out of|outta) (?!here|my|the))": "",
    r"(?<=\w) tf": "",
    r"wtf(?= (?:is|are|was|were|do|does|did|happened|am|you|u|i)\b)": "what",
    rf"thank {_FUCK}": "thankfully",
    r"gtfo(?= of)": "get out",
    r"(?P<what>that|this|the) shits": "{what} stuff is",
    rf"(?<=\w) ?\((?:{_OUTBURST}|{_FUCK}|{_SHIT}) ?\)": "",
    r"^shut (?:up|your (?:mouth|face|trap)) and": "please",
    r"stfu|shut (?:up|your (?:mouth|face|trap))": "be quiet",
    rf"(?:{_FUCK}|piss|sod|bugger) off with": "enough of",
    rf"{START}(?P<so>(?:so|and|but|yeah|well|lol|man|because) )?(?:{_FUCK}|screw|to hell with|damn) (?P<what>this|that"
    r"|the|these|those"
    r"|them|'em|people|him|her|your|all|(?-i:[A-Z]\w+))": "{so}forget {what}",
    rf"can (?:go )?(?:{_FUCK} (?:off|\w+sel(?:f|ves))|go to hell|kiss my {_ASS})": "can go away",
    rf"(?:go )?{_FUCK} (?:off|yourself)|piss off|gtfo": "go away",
}
_IDIOMS: dict[str, Replacement] = {
    **{
        rf"{verb} (?:a|two|2) (?:flying |single |good )?(?:{_FUCK}s?|{_SHIT}s?|damn|toss|rat'?s {_ASS})": plain
        for verb, plain in (("give", "care"), ("gives", "cares"), ("gave", "cared"), ("giving", "caring"))
    },
    rf"(?P<lead>(?:\w+n ?'?t|not|never|without) (?:\w+ )?(?:know|do|get|say|mean|see|have|got|done|did|understand|learn"
    rf"|hear|prove|change|tell \w+)\w*) (?:jack ?)?{_SHIT}": "{lead} anything",
    rf"jack ?{_SHIT}|(?:{_FUCK}|sod|bugger) all(?! (?:of|the|you|these|those)\b)": "nothing",
    rf"(?P<verb>get|gets|got|getting) (?:{_WHOSE}|the) (?:{_SHIT}|act) together": "{verb} organised",
    rf"(?:get|pull) your head out of your {_ASS}": "pay attention",
    r"pull your finger out": "hurry up",
    r"use your (?:\w+ )?(?:brain|head)": "think",
    rf"move your (?:\w+ )?(?:{_ASS}|butt)|get off your (?:\w+ )?{_ASS}": "get moving",
    rf"(?P<verb>work\w*|laugh\w*|freez\w+|froze) {_WHOSE} {_ASS}(?:es)? off": "{verb} a lot",
    rf"(?P<verb>get|got|getting|bring|sit|drag|haul) {_WHOSE} (?:\w+ )?{_ASS}(?:es)?(?= (?:back|to|over|in|down|out"
    r"|up|here|there|home|online|outside|inside|upstairs|downstairs|off|into)\b)": "{verb}",
    rf"bust(?P<ing>ing)? {_WHOSE} (?:{_ASS}|balls)": "work{ing} hard",
    r"(?P<verb>kick|beat|whoop)(?P<ending>ed|ing|s)? (?P<whose>my|his|her|their|our|your|ur|yo|ya) "
    rf"(?:\w+ )?{_ASS}(?:es)?": (_beats),
    rf"bet your {_ASS}": "bet",
    rf"(?:the )?{_SHIT} (?:hits|hit) the fan": "trouble starts",
    rf"{_SHIT}s and giggles": "fun",
    r"crap ?shoot": "gamble",
    rf"(?P<verb>get|gets|got|getting|be|been|being) {_SHIT} on": "{verb} criticised",
    rf"{_SHIT}ting (?:all over|on)": "criticising",
    rf"(?P<to>to|you|they|we|i|people) {_SHIT} (?:all over|on|talk)": "{to} criticise",
    rf"{_SHIT}ting (?=me\b)": "kidding ",
    rf"{_FUCK}ed (?:up )?in the head": "disturbed",
    rf"(?P<is>{_IS} )the {_SHIT}{PAUSE}": "{is}the best",
    rf"pain in (?:the|my) {_ASS}": "nuisance",
    rf"(?P<verb>\w+) the (?:living |ever-?loving )?(?:{_SHIT}|{_FUCK}|hell|piss) (?:out of|outta)": "{verb}",
    rf"(?:(?:a )?(?:{_SHIT}|{_FUCK})[ -]?(?:load|ton|tonne)s?)(?= of| more)": "a lot",
    rf"full of (?:{_SHIT}|{_NONSENSE})": "wrong",
    rf"(?P<verb>go|goes|going|gone|went|turns?|turned) (?:to {_SHIT}|tits up)": "{verb} bad",
    rf"(?:shat|{_SHIT}(?:ped)?) (?:itself|the bed)|crapped out": "failed",
    rf"(?P<verb>talk\w*) (?:{_SHIT}|trash)(?= about)": "{verb} badly",
    rf"(?P<verb>talk\w*) (?:{_SHIT}|out of {_WHOSE} {_ASS})": "{verb} nonsense",
    rf"(?P<verb>(?:taste|smell|look|feel|sound)\w*|felt) like (?:{_WASTE}|{_ASS}|piss)": "{verb} terrible",
    rf"(?P<verb>(?:treat\w*(?: \w+){{1,2}}|play\w*|run\w*|ran|work\w*|driv\w+|drove|sle[ep]\w+|perform\w*|handl\w+)) "
    rf"like {_WASTE}": "{verb} badly",
    r"(?:as )?(?:dumb|stupid|thick) as (?:an? )?(?:(?:bag|box|sack) of |two )?(?!(?:you|he|she|it|th\w+|y?our|his|her"
    r"|my|i|we)\b)\w+": "stupid",
    rf"(?<=\w) as (?:{_FUCK}|{_SHIT}|hell)|(?<=\w) af": "",
    rf"(?P<verb>lose|loses|lost|losing) (?P<whose>{_WHOSE}) {_SHIT}": "{verb} {whose} temper",
    rf"in deep {_SHIT}|up {_SHIT} creek": "in trouble",
    rf"(?:{START}|(?<=well )|(?<=yeah )|(?<=lol ))no {_SHIT}": "obviously",
    rf"(?:{_SHIT}[ -]?(?:show|storm)|cluster ?{_FUCK}|dumpster fire)": "mess",
    rf"{_SHIT}[ -]?hole": "bad place",
    r"half[ -](?:assed|arsed|ass)": "sloppy",
    r"bad[ -]?ass|kick-?ass": "impressive",
    rf"(?P<word>(?!dumb|smart|jack|fat|lazy|sorry)(?:big|huge|long|old|grown|good|weird|crazy|cheap|fake|slow|broke"
    rf"|little|lil|small|nasty|boring|real|whole|stupid|ugly|bitch|lame|weak))[ -]{_ASS}(?= (?!(?:{_JOINS}|is"
    r"|was)\b)\w)": "{word}",
    rf"(?P<where>(?:on|in|off|from) {_WHOSE}) (?:\w+ )?{_ASS}": "{where} backside",
    rf"(?P<verb>(?!and|but|so|that|if|when|because|cause|cuz|kiss|lick|up|then|times|lol)\w+) (?P<whose>{_WHOSE}) "
    r"(?:(?:dumb|stupid|sorry|lazy|fat|crazy|nasty|ugly|little|lil|old"
    rf"|broke) )?{_ASS}(?:es)?(?! hole)": lambda match: "{verb} " + _whom(match),
}
_VERBS: dict[str, Replacement] = {
    rf"(?P<is>{_IS} {_DEGREE}|how |most |more |some |so )(?:{_FUCK}ed|screwed)[ -]up": "{is}messed up",
    **_verb(rf"{_FUCK}|screw|cock|bugger|balls", "messed, messing, messes, mess", r"(?=(?: \w+){0,2} up\b)"),
    **_verb(rf"{_FUCK}|piss|dick|fart|ars", "messed, messing, messes, mess", r"(?= (?:with|wit|around)\b)"),
    **{
        rf"(?:{_FUCK}|screw){ending}(?P<whom> \w+)? over": plain + "{whom}"
        for ending, plain in (("ed", "cheated"), ("ing", "cheating"), ("", "cheat"))
    },
    **{
        rf"piss{ending}(?P<whom> (?:the |my )?\w+)? off": plain + "{whom}"
        for ending, plain in (("ed", "annoyed"), ("ing", "annoying"), ("es", "annoys"), ("", "annoy"))
    },
    **_verb("piss", "wasted, wasting, wastes, waste", " away"),
    rf"(?P<is>(?:{_IS}|am|im|\w+ ?'m|get|got|getting) {_DEGREE})pissed": "{is}annoyed",
    rf"(?P<is>(?:{_IS}|am|im|\w+ ?'m) {_DEGREE})(?:{_FUCK}ed|screwed){_ENDS_A_PHRASE}": "{is}in trouble",
    "bitching": "complaining",
    "bitched": "complained",
    **_verb("bitch", "complained, complaining, complains, complain", r"(?<!a bitch)(?= about| and moan)"),
    r"(?P<to>to|would|will|can|they|people|you|i|we) bitch(?= (?:at|when|all|to)\b)": "{to} complain",
    **_verb("whin", "complained, complaining, complains, complain"),
    r"bullshitting": "misleading",
    r"sucks(?= at \w+ing)": "is bad",
    rf"(?<!\bit )(?<!pump )(?<!wind )(?:sucks|blows)(?: (?:{_ASS}|balls|dick))?{_ENDS_A_PHRASE}(?! (?:in|on|the"
    r"|it|my)\b)"
    rf"|(?<=\bit )sucks(?: {_ASS})?(?:{PAUSE}|(?= (?:that|when|to|but|and)\b))": "is disappointing",
    rf"sucked(?: (?:{_ASS}|balls))?{_ENDS_A_PHRASE}(?! (?:in|on|the|it|my)\b)": "was disappointing",
    rf"(?P<who>you|they|we|\w+s|people) suck(?: (?:{_ASS}|balls))?{_ENDS_A_PHRASE}": "{who} are bad",
}
_VERDICTS: dict[str, Replacement] = {
    rf"(?P<is>(?:is|are|was|were|its|thats|(?:\w+ ?)?'s) (?:not )?){_DEGREE}(?:an? {_HEAP}(?:load|bunch|crock) of "
    rf"(?:{_WASTE}|{_NONSENSE})|{_NONSENSE}){_ENDS_A_PHRASE}": "{is}wrong",
    rf"(?:an? )?{_HEAP}(?:load|bunch|crock|pack) of (?:{_WASTE}|{_NONSENSE})": "nonsense",
    rf"(?<=what )nonsense{_OPENS_A_CLAUSE}": "nonsense,",
    rf"(?P<is>{_IS} ){_DEGREE}an? {_HEAP}(?:(?:piece|pile|heap|hunk) of (?:{_WASTE}|junk)|turd)(?= (?:that|which)\b)"
    r" (?:that|which)": "{is}disappointing and",
    rf"(?P<is>{_IS} ){_DEGREE}an? {_HEAP}(?:(?:piece|pile|heap|hunk) of (?:{_WASTE}|junk)|turd){_ENDS_A_PHRASE}": (
        "{is}disappointing"
    ),
    rf"(?P<the>(?:this|that|the|your|my|his|her|their|our|an?) ){_HEAP}(?:(?:piece|pile|heap)[ -]of[ -]{_WASTE}"
    rf"|{_NONSENSE}|garbage|dog ?shit) (?:of an? )?(?!(?:{_JOINS}|is|was|has|you|that|about|from|out|again|truck|cans?"
    r"|bags?|bins?|collect\w+|disposal|chute|\w+ed|will|can|does|keeps|costs|needs)\b)(?=\w)": "{the}",
    rf"(?P<is>{_IS} )an? (?P<fault>\w+(?:y|ed|en|ive|ow)) (?:piece|pile|heap) of (?:{_WASTE}|junk) (?:that|which)": (
        "{is}{fault} and"
    ),
    rf"{_HEAP}(?:piece|pile|heap) of (?:{_SHIT}|junk)": "thing",
    rf"(?P<is>{_IS} (?:not )?){_DEGREE}(?:{_WASTE}|(?<!'s ){_ASS}|shitty|crappy){_ENDS_A_PHRASE}": "{is}disappointing",
    rf"(?:(?:pretentious|absolute|utter|total|complete|pure|stupid) )?{_NONSENSE}": "nonsense",
    r"shittiest|crappiest|dumbest|stupidest": "worst",
    r"shittier|crappier": "worse",
    rf"shitty|crappy|piss[ -]poor|god-?awful|(?<=\ba ){_SHIT}(?= (?!(?:{_JOINS}|about|that|you)\b)\w)": "bad",
    r"stupidity|idiocy|fuckery": "poor judgement",
    rf"(?P<the>this|that|dat) (?:stupid |dumb )?{_SHIT}(?! (?:of|out)\b)": "{the}",
    rf"(?P<the>(?:the )?same|good|new|other|own|some|any|real|more|old) {_SHIT}": "{the} stuff",
    r"(?<!\ba )(?<!\ban )(?<!paid )(?<!made me )(?<!\bto )(?<!\bi )(?<!\bof )"
    r"(?<!\bdog )(?<!\bbat )(?<!'t )(?<!^)(?<!, )(?<!! )"
    r"(?<!little )(?<!greedy )"
    rf"(?<!\byou )(?<!\boh )(?<!\beat )(?:stupid |dumb )?{_SHIT}"
    rf"(?! (?:the|myself|\w+self|{_WHOSE}|pants)\b)|^{_SHIT}(?= (?:like|is|was|happens|gets)\b)": "stuff",
    rf"(?P<lot>(?:lot|lots|kind|sort|type|all|bunch|tons?|amount|sick|tired|enough) of ){_SHIT}": "{lot}stuff",
}

without_outbursts = Substitutions(_OUTBURSTS | _IDIOMS | _VERBS)
without_crude_verdicts = Substitutions(_VERDICTS)
