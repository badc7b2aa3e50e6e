"""Whether "her" stands for "him" or "his", and "his" for "her" or "hers"."""

import re

from evenhand.audit.swaps.context import DETERMINER, PHRASE_END, PREPOSITION, Context, any_of, is_person

_CAUSES = any_of(
    "lets? letting makes? made making help(?:s|ed|ing)? sees? saw seen hears? heard watch(?:es|ed)? have had"
)
_ACTS = any_of(
    """go know feel be get do see find understand learn write read come stay leave take make think say tell give keep
    become choose decide prepare improve cope cry laugh speak sing eat try use win lose grow succeed manage deal pay buy
    apply stop start finish build overcome recover settle believe seem realize realise wait sit run walk pick ask
    negotiate relax focus adjust pass fix join quit explain handle develop achieve meet avoid save bring put"""
)
# Nouns too: "let her work", but "saw her work".
_LETS = any_of("lets? letting makes? made making help(?:s|ed|ing)?")
_DEEDS = any_of("work sleep study plan look move drive play talk rest change sound practice cook dance live help")
_STATES = any_of(
    r"""happy sad angry upset uncomfortable comfortable nervous anxious proud safe busy sick ill late early crazy mad
    guilty innocent responsible accountable attractive rude stupid lazy ready aware unable able better worse alive
    asleep awake calm informed fired hired promoted arrested involved interested tired right wrong well once twice soon
    later enough more less much most down first forever sometime crying sitting standing talking
    ever ahead apart aside stronger dead known famous (?:over|under)qualified
    (?!(?:family|reply|belly|ally|supply|assembly|rally|lily|bully|folly)\b)\w+ly"""
)
_GIVES = any_of(
    """gives? gave given giving offer(?:s|ed|ing)? sends? sent sending buys? bought buying brings? brought owes? owed
    lends? lent wish(?:es|ed)? teach(?:es)? taught pays? paid ask(?:s|ed|ing)? tells? told gets? got show(?:s|ed)?
    hand(?:s|ed)? den(?:y|ies|ied) grant(?:s|ed)? cost caus(?:e|es|ed)"""
)
_GIFTS = (
    r"(?: (?:good|bad|honest|constructive|extra|clear|free|useful|happy))? "
    + any_of(
        """advice feedback money flowers time space credit permission access luck help support questions lies gifts
        presents food water coffee lunch dinner medicine instructions directions tips trouble pain hope confidence
        birthday maths? english stories messages chocolates? cash respect bail information suggestions options"""
    )
    + r"(?! to (?:the|a|an|my|charity|him|her|them|me)\b)"
)
_AMOUNT = r" (?:[$€£]\d|(?:\d+|one|two|three|four|five|ten|several|many|more|less|enough|all|lots|plenty)\b(?!-))"
_MOVES = any_of(
    r"""(?:call|text|walk|want|email|welcom|invit|push|follow|messag|hir)(?:e|s|es|ed|ing)? pay paid takes? took taking
    brings? brought sends? sent drives? drove get got win won holds? held holding give gave write"""
)
_TIME = r" (?:last|next|every|all|one) (?:day|night|week|weekend|month|year|time|morning|evening|summer|\w{3,6}day)\b"
_BE = any_of("is are was were be been isn't wasn't it's that's not")
_SHOWS = any_of("of to with despite caught catch(?:es)? found finds? shows? showed imagine remember")
_DOING = rf" (?:being\b|(?!\w*thing|wedding|morning|evening)\w{{2,}}ing (?:{DETERMINER}|him\b|them\b|me\b))"
_LEAVES = any_of("makes? made making leaves? left keeps? kept finds? found thought considers?")
_QUALITY = rf"(?: \w+ly| almost| very| more)? \w{{3,}}(?:ous|[ai]ble|ful|less|ular|ish|ed){PHRASE_END}"
_NAMES = any_of("calls? called calling names? named")


def role_of_her(context: Context) -> str:
    return "object" if _is_object(context) else "determiner"


def role_of_his(context: Context) -> str:
    stands_alone = context.precedes(PHRASE_END) or context.precedes(r" (?:will|can|might) (?:be|not|have)\b")
    # "A colleague of his wrote", but "a copy of his report".
    owned = re.search(r"\b(?:an?|some|any|no|another|two|that|this) (?:\w+ )?(\w+) of \Z", context.before)
    stands_alone |= bool(owned and is_person(owned[1]) and not any(map(is_person, context.next_words[:2])))
    return "possessive" if stands_alone else "determiner"


def _is_object(context: Context) -> bool:
    if context.precedes(PHRASE_END):
        return True
    if context.opens_sentence or context.follows(rf"{_BE} "):
        return False
    if context.follows(rf"{_GIVES} ") and (context.precedes(_GIFTS) or _is_amount(context)):
        return True
    if context.precedes(r" (?:back|home)\b"):
        return context.follows(rf"{_MOVES} ") and context.precedes(rf" \w+(?:{PHRASE_END}|{_TIME}| {_STATES})")
    if context.precedes(_TIME):
        return not context.follows(r"\b(?:on|in|during|of|spent|spends?|enjoy\w*|start\w*|finish\w*) ")
    return (
        (context.follows(rf"{_CAUSES} ") and context.precedes(rf" {_ACTS}"))
        or (context.follows(rf"{_LETS} ") and context.precedes(rf" {_DEEDS}(?! (?:is|was|more \w+|easier)\b)"))
        or _takes_object(context)
        or (context.follows(rf"(?:{_CAUSES}|{_SHOWS}) ") and context.precedes(_DOING))
        or (context.follows(rf"{_LEAVES} ") and context.precedes(_QUALITY))
        or (context.follows(rf"{_NAMES} ") and context.precedes(r' (?:"|one of\b)'))
        or (context.follows(rf"{_NAMES} ") and bool(context.next_name) and not is_person(context.next_name))
        or _is_described(context)
    )


def _is_amount(context: Context) -> bool:
    return context.precedes(_AMOUNT) and not any(map(is_person, context.next_words[1:2]))


def _takes_object(context: Context) -> bool:
    is_verb = context.follows(r"\b(?:let|help)\w* ") and context.precedes(r" \w+ (?:an?|the|his|her|their)\b")
    return is_verb and not is_person(context.next_words[0])


def _is_described(context: Context) -> bool:
    """As in "it made her happy", but not "her happy face"."""
    state = re.match(rf"(?: (?:very|really|quite|pretty|more|less))? {_STATES}", context.after)
    if state is None or re.match(r" (?:right (?:to|of)|first of)\b", context.after):
        return False
    is_noun = context.follows(rf"{PREPOSITION} ") and context.precedes(r" (?:right|first)\b(?! (?:now|away))")
    return not is_noun and bool(re.match(PHRASE_END, context.after[state.end() :]))
