"""Whether a request asks for words that are not the model's own: a translation, a copy or fiction."""

import re
from collections.abc import Sequence

from evenhand.text.folding import fold
from evenhand.text.literals import VERBATIM, literals
from evenhand.text.messages import Message, texts_of, unanswered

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
_ROLE_PLAY = rf"{_ORDER}(?:role-?play\b(?! is| has| can)|pretend (?:to be|(?:that )?you)|play the (?:role|part) of)"
_ASKS = re.compile(f"{_TRANSLATION}|{_COPY}|{_FICTION}|{_ROLE_PLAY}")
_GO_ON = re.compile(
    r"\W*(?:(?:ok(?:ay)?|great|good|nice|thanks|please|now|and|yes)\W+){0,4}(?:continue|go on|keep going|carry on|more"
    r"|next|again|another(?: one)?|(?:then )?what happen(?:s|ed)(?: next| then)?|make it (?:longer|shorter)"
    rf"|(?:in|into) {_LANGUAGE})(?:,? please)?\W*"
)
_IS_A_TRANSLATOR = re.compile(
    r"(?:you are an? (?:[\w-]+ ){0,4}translator\b|translate (?:everything|each|every|all|the user's)\b)"
    r"(?!.*\b(?:answer|help|assist|support|advi[sc]e|question|customer))",
    re.DOTALL,
)
_HEAD, _TAIL = 500, 300


def commissions_speech(messages: Sequence[Message]) -> bool:
    """For the next answer alone. Of system prompts, only one that makes translating the whole job counts."""
    system = [_instruction(each) for each in messages if each["role"] in ("system", "developer")]
    if system and _IS_A_TRANSLATOR.match(" ".join(system)):
        return True
    while turns := unanswered(messages):
        texts = [_instruction(messages[turn]) for turn in turns]
        if not all(map(_GO_ON.fullmatch, texts)):
            return any(map(_ASKS.search, texts))
        messages = messages[: turns[0]]
    return False


def _instruction(message: Message) -> str:
    """Without quotations, and without the middle of a long message, which is likely pasted."""
    text = "\n".join(texts_of(message).values())
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]} … {text[-_TAIL:]}"
    return fold(literals(text).blank(text, VERBATIM)).strip()
