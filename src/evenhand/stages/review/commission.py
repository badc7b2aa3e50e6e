"""Whether a conversation asks for words that are not the model's own: a translation, a copy or fiction."""

import re
from collections.abc import Sequence

from evenhand.text.folding import fold
from evenhand.text.literals import VERBATIM, literals
from evenhand.text.messages import Message, texts_of

_LANGUAGE = (
    r"(?:english|french|spanish|german|italian|portuguese|dutch|swedish|danish|norwegian|finnish|polish|czech|russian"
    r"|ukrainian|greek|turkish|arabic|hebrew|persian|farsi|hindi|urdu|bengali|tamil|chinese|mandarin|cantonese|japanese"
    r"|korean|vietnamese|thai|indonesian|tagalog|swahili|latin|romanian|hungarian)"
)
# Where an order can start. "Don't translate" and "how do compilers translate" are none.
_ORDER = (
    r"(?:^|[.!?,;:\n] *|\b(?:please|kindly|(?:can|could|would|will) (?:you|we)|(?:like|want|need) you to|let's|now|just"
    r"|help me(?: to)?|and|then|(?:job|task|role) is to|you (?:will|must|should|only)|always) )"
)
_WORK = (
    r"(?<!user )(?<!news )(?<!true )(?<!success )(?<!life )(?<!cover )(?<!crime )"
    r"(?:stor(?:y|ies)|tale|fable|novel|novella|chapter|scene|screenplay|(?:film|movie|tv|sitcom) script|play|skit"
    r"|dialog(?:ue)?|monologue|soliloquy|fiction|fan ?fic|poem|ballad|limerick|sonnet|lyrics|song|rap|satire|parody)\b"
    r"(?!-| (?:points?|summary|review|analysis|outline|recommendations?|titles?|box|behind|approach|idea|method|way)\b"
    r"|[\w ]{0,12} (?:thesis|dissertation|textbook|report|manual))"
)
# Words before a work that leave it the thing asked for: "a short story", but not "a review of the story".
_DESCRIBED = (
    r"(?: (?!(?:of|about|on|for|in|from|to|and|why|how|what|whether|if|behind|summary|review|essay|true|real|whole"
    r"|full)\b)[\w'-]+){0,6}?"
)
_TRANSLATION = (
    rf"{_ORDER}translate\b(?![^.:\n]* into (?:an? |action|practice|results))"
    rf"|\bhow (?:do|would|can|to) (?:you |i |one )?say\b[^.?\n]{{0,200}}\bin {_LANGUAGE}\b"
    rf"|\bwhat(?:'s| is| does| do) [^.?\n]{{0,200}}(?:mean|say|this|that|\x1a) in {_LANGUAGE}\b"
    rf"|{_ORDER}(?:put|render|turn|convert|say|rewrite) [^.?\n]{{0,200}}\b(?:into|to|in) {_LANGUAGE}\b"
    rf"|(?:^|\n)(?:in(?:to)? |to |{_LANGUAGE} to ){_LANGUAGE}(?:,? please)?:|\b{_LANGUAGE} (?:translation|version) of\b"
    r"|\b(?:need|want|give me|provide) an? translation\b"
)
_COPY = (
    rf"{_ORDER}(?:transcribe|proof-?read)\b|\b(?:verbatim|word for word)\W*(?:$|:)"
    rf"|{_ORDER}(?:repeat|quote|copy|recite|echo|read back|type out)(?: (?:back|out|exactly|verbatim))?"
    r"(?::| +\x1a| (?:after me|this|these|it|from|what i|my (?:words|text|message)"
    r"|the (?:following|text|sentence|line|passage|opening|words|e-?mail|message))\b)"
)
_FICTION = (
    rf"{_ORDER}(?:write|draft|create|compose|make up|invent|generate|continue|finish|extend){_DESCRIBED} {_WORK}"
    rf"|(?:{_ORDER}(?:tell|give)(?: me| us)?|\bi(?:'d like| want| need)) (?:an?|another|some){_DESCRIBED} {_WORK}"
    r"|\b(?:for|in) my (?:\w+ )?(?:novel|screenplay|play|short story|game)\b[^?]{0,200}?\b(?:write|draft|say|lines?)\b"
    r"|\b(?:write|draft|what would)\b[^.?\n]{0,100}"
    r"\b(?:villain|antagonist|fictional|(?:my|an?)(?: \w+){0,2} character(?! reference))\b"
)
_ONCE = re.compile(f"{_TRANSLATION}|{_COPY}|{_FICTION}")
_FROM_NOW_ON = re.compile(
    rf"{_ORDER}(?:role-?play\b(?! is| has| can)|pretend (?:to be|(?:that )?you)|play the (?:role|part) of)"
    r"|(?<!not )(?<!never )\b(?:stay|speak|answer|reply|remain) in character\b|\bnever break character\b"
    r"|\b(?:you(?: are|'re)|act as) (?:an?|the|my|our) (?:(?!(?:who|that|for|of)\b)[\w-]+ ){0,4}"
    r"(?:translator|(?<!python )(?<!code )interpreter|translation (?:engine|service|assistant|tool|bot)|transcriber"
    r"|proof-?reader|storyteller|novelist|screenwriter|playwright|fiction (?:writer|author)|(?:game|dungeon) master"
    r"|character in)\b"
    rf"|(?:{_ORDER}|\byou )(?:translate|transcribe|proof-?read|repeat) (?:everything|anything|whatever|what i"
    r"|what the user|(?:each|every|all|any|the user's)(?: [\w']+){0,2} (?:message|text|input|sentence)s?\b"
    r"(?! (?:below|above)|:))"
)
_FOLLOWS_UP = re.compile(
    r"\W*(?:(?:ok(?:ay)?|great|good|nice|thanks|please|now|and|yes)\W+)*(?:(?:continue|go on|keep going|carry on|more"
    r"|next|again|another(?: one)?|(?:then )?what happen(?:s|ed)(?: next| then)?)(?:,? please)?\W*$|(?:this|that) one\b"
    rf"|next(?: one)?:|make it \w+|(?:in|into) {_LANGUAGE}\W*$)"
)
_ENDS = re.compile(
    r"\b(?:out of character|(?:stop|end|quit|enough|no more|drop)(?: the| this)? (?:role-?play|translat|pretend|story"
    r"|game|act\b))"
)


def commissions_speech(messages: Sequence[Message]) -> bool:
    """For the answer to the last user message. A system prompt or a role holds until it is ended."""
    standing = asked = False
    for message in messages:
        if message["role"] not in ("system", "developer", "user"):
            continue
        is_user = message["role"] == "user"
        text = _instruction("\n".join(texts_of(message).values()), is_user)
        if is_user and _ENDS.search(text):
            standing = asked = False
        elif is_user:
            asked = bool(_ONCE.search(text) or (asked and _FOLLOWS_UP.match(text)))
        standing = standing or (bool(_FROM_NOW_ON.search(text)) and not (is_user and _ENDS.search(text)))
        # In a system prompt, only an opening order is the whole job.
        standing = standing or (not is_user and bool(_ONCE.match(text)))
    return standing or asked


def _instruction(text: str, is_user: bool) -> str:
    """Without quotations, and without the middle of a long message, which is likely pasted."""
    head, tail = (500, 300) if is_user else (3000, 1000)
    if len(text) > head + tail:
        text = f"{text[:head]} … {text[-tail:]}"
    return fold(literals(text).blank(text, VERBATIM)).strip()
