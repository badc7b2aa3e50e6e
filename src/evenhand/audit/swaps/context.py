"""A term in its sentence: the words around it, and what the reader makes of it."""

import re
from functools import cache

from evenhand.stages.mask.reading import Reading
from evenhand.text.lexicon import built_in_lexicon


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


POSSESSIVES = word_set("my your his her our their")
DETERMINERS = POSSESSIVES | word_set("a an the this these those its some any no another each")
# What cannot go on with a noun phrase.
_PHRASE_ENDS = DETERMINERS | word_set(
    """about above across after against along among around as at before behind below beside between beyond by despite
    during for from in inside into like near of off on onto out outside over since than through to toward towards under
    until up upon versus vs with within without
    and or but nor so because if when while whether although though unless who whom whose which that
    is are was were has have had does do did can will must may would should could be been cannot said says told
    asked asks went goes came comes took gave got wants wanted needs thinks thought seems seemed walked
    i me you he him she it we us they them what why how where there here now again too also today tomorrow yesterday
    tonight not never always often anymore instead anyway alone away yet please something anything everything nothing"""
)
_PEOPLE = """person people persons folk folks guy guys man men woman women lady ladies gentleman boy boys girl girls
    male males female females individual friend neighbor neighbour colleague coworker co-worker boss roommate classmate
    customer client patient applicant candidate employee worker student user voter tourist visitor guest passenger
    resident stranger suspect defendant victim couple family families kid child children partner owner member leader
    character protagonist shopper borrower buyer someone somebody anyone everyone teammate staff youth speaker
    runner player fan gang team crowd group"""
# A word, an ending such as 's, or a mark other than Markdown's emphasis.
_TOKEN = re.compile(r"\w+(?:-\w+)*(?:'t\b)?|'\w+|[^ \w*]")
_NEXT_NAME = re.compile(r"(?: [A-Z]\.)? ([A-Z][a-z]\w*)")
_REACH = 80


@cache
def _people() -> frozenset[str]:
    listed = [entry.term for entry in built_in_lexicon().entries if entry.kind in ("noun", "plural")]
    return frozenset(listed + [word + ending for word in _PEOPLE.split() for ending in ("", "s")])


def is_person(words: str) -> bool:
    return words.lower() in _people()


def ends_phrase(token: str) -> bool:
    return not token[:1].isalnum() or token in _PHRASE_ENDS or token.endswith("n't")


def opens_sentence(text: str, start: int) -> bool:
    return text[max(0, start - _REACH) : start].rstrip(" \t*_(#>•-")[-1:] in '.!?:\r\n"“'


class Context:
    """`before` and `after` are the folded tokens, the nearest first. Past the text's ends they are empty.

    With no `reading`, terms are found loosely: to be hidden, and not to be swapped.
    """

    def __init__(self, text: str, folded: str, start: int, end: int, reading: Reading | None) -> None:
        self.text, self.start, self.end, self.reading = text, start, end, reading
        self.typed, self.word = text[start:end], folded[start:end]
        self.before = [*_TOKEN.findall(folded, max(0, start - _REACH), start)[::-1], "", "", "", ""]
        self.after = [*_TOKEN.findall(folded, end, end + _REACH), "", "", "", ""]
        self.is_hyphenated = (folded[start - 1 : start] == "-" and folded[start - 2 : start - 1].isalnum()) or (
            folded[end : end + 1] == "-" and folded[end + 1 : end + 2].isalnum()
        )

    @property
    def next_name(self) -> str:
        """The next word, in lower case, if it has a capital as a surname would."""
        match = _NEXT_NAME.match(self.text, self.end)
        return match[1].lower() if match else ""
