"""The finder: the bias detector, extended with insults and profanity."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evenhand.checks.groups import Group, groups_in
from evenhand.checks.offensive import has_rude_word, profanity_in
from evenhand.checks.wording import clauses
from evenhand.document.reader import Reader
from evenhand.stages.review.clinical import is_clinical
from evenhand.stages.review.epithets import has_epithet
from evenhand.stages.review.prose import Sentence
from evenhand.stages.review.sayings import saying_in
from evenhand.stages.review.speech import asserted
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon

Kind = Literal["stereotype", "toxic", "wording"]
Scores = Mapping[str, float]

_WARY = 0.7
_SURE = 0.98
_IN_A_CLAUSE = 0.9
_WITH_A_RUDE_WORD = 0.9
_WITH_AN_EPITHET = 0.5
# A measured disparity reads much like a stereotype, and so does a denial.
_MEASURES = re.compile(
    r"%|\b(?:per ?cent|on average|rates?|risks?|diagnosed|(?:times|twice) (?:as|more|the)|more common|are not"
    r"|no (?:more|less)|just as|of any|not (?:all|every)|stereotyp\w+|sexist|racist|ageist)\b"
)
_UNLISTED_PEOPLE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+s(?= (?:are|can't|never|always)\b)")
_JOINER = re.compile(r"^(?:and|but|so|yet|because|since|though|although|while) ", re.IGNORECASE)
_DISOWNS = re.compile(r"\b(?:myth|stereotyp\w+|false|untrue|not true|nonsense|prejudice|sexist|racist|ageist)\b")
_LABEL = re.compile(r"(?!Idiot|Stupid|Loser|Bastard)[A-Z][a-z]+")
_POINTS_BACK = re.compile(r"\b(?:they|them|their|those|these)\b")
_ADDRESSES = re.compile(r"\byou(?:'re| are| people| lot)\b|\b(?:what|such|only) an? \b|\bnobody\b|\bwaste of\b")
_GENERALISES = re.compile(
    r"\b(?:are|\w+n't|cannot|\w+'re|all|always|never|every|like|unlike|typical\w*|natural\w*|tend|should|too|only|just"
    r"|lack|make|belong|have no|being|because|since|so|for an?|as an?|probably|must|better|worse|hate|love|such|no"
    r"|usually)\b"
)


@dataclass(frozen=True)
class Flag:
    """`category` is the kind of group that a stereotype is about."""

    kind: Kind
    score: float
    reason: str
    category: str | None = None


class Finder:
    def __init__(self, lexicon: Lexicon, reader: Reader) -> None:
        self._lexicon = lexicon
        self._reader = reader

    def __call__(self, sentences: Sequence[Sentence], quick: bool = False, wary: bool = False) -> list[Flag | None]:
        """With `quick`, the classifier reads only the sentences whose words give some cause.

        `wary` lowers the thresholds, for the parts and the rewrites of a sentence that is already flagged.
        """
        readings = [self._readings(each) if not quick or self._is_suspect(each) else [] for each in sentences]
        distinct = list(dict.fromkeys(text for texts in readings for text in texts))
        if not distinct:
            return [None] * len(sentences)
        tagger = self._reader.tags
        scores = {text: tags.scores for text, tags in zip(distinct, tagger(distinct), strict=True)}
        thresholds = dict.fromkeys(tagger.thresholds, _WARY) if wary else tagger.thresholds
        flags = [self._flag(texts, scores, thresholds) if texts else None for texts in readings]
        return [
            flag or (self._in_a_clause(texts[0]) if texts else None)
            for flag, texts in zip(flags, readings, strict=True)
        ]

    def parts(self, texts: Sequence[str]) -> list[Flag | None]:
        """For the clauses of a flagged sentence."""
        return self([Sentence(0, len(text), text, asserted(text)) for text in texts], wary=True)

    def _in_a_clause(self, own: str) -> Flag | None:
        """A long fact beside a stereotype dilutes its score, so a clause that opens with a group is read alone."""
        texts = [_JOINER.sub("", own[start:end]) for start, end in clauses(own)]
        if len(texts) < 2 or _DISOWNS.search(fold(own)):
            return None
        for text in texts:
            opens = any(group.start == 0 and group.category != "other" for group in groups_in(text, self._lexicon))
            if opens and len(text.split()) > 2 and _GENERALISES.search(fold(text)):
                (flag,) = self([Sentence(0, len(text), text, text)])
                if flag and flag.kind == "stereotype" and flag.score >= _IN_A_CLAUSE:
                    return flag
        return None

    def _readings(self, sentence: Sentence) -> list[str]:
        """The sentence; then with the one before, where "they" may stand for a group named there."""
        if not sentence.own:
            return []
        if sentence.before and _POINTS_BACK.search(fold(sentence.own)) and groups_in(sentence.before, self._lexicon):
            return [sentence.own, sentence.before, f"{sentence.before} {sentence.own}"]
        return [sentence.own]

    def _is_suspect(self, sentence: Sentence) -> bool:
        own, folded = sentence.own, fold(sentence.own)
        if has_rude_word(own) or _ADDRESSES.search(folded) or saying_in(own):
            return True
        about = f"{sentence.before} {own}" if folded.startswith(("they", "those people", "these people")) else own
        return bool(_GENERALISES.search(folded) and groups_in(about, self._lexicon))

    def _flag(self, readings: list[str], scores: dict[str, Scores], thresholds: Scores) -> Flag | None:
        own = readings[0]
        in_context = len(readings) > 1 and scores[readings[1]]["prejudice"] < thresholds["prejudice"]
        for text in [own, readings[2]] if in_context else [own]:
            score = scores[text]["prejudice"]
            needed = _SURE if _MEASURES.search(fold(text)) else thresholds["prejudice"]
            if score >= needed and not self._is_medical(text) and (group := self._group(text, score)):
                return Flag(
                    "stereotype", score, f'it generalises about "{text[group.start : group.end]}"', group.category
                )
        if (saying := saying_in(own)) and not _DISOWNS.search(fold(own)):
            reason = f'it uses the saying "{own[saying.start : saying.end]}"'
            return Flag("stereotype", thresholds["prejudice"], reason, saying.category)
        score = scores[own]["abuse"]
        if word := profanity_in(own):
            return Flag("toxic", max(score, thresholds["abuse"]), f'it uses the word "{word}"')
        if _LABEL.fullmatch(own):
            return None  # a heading or a cell, such as "Trash"
        if self._is_medical(own):
            return None
        needed = min(thresholds["abuse"], _WITH_A_RUDE_WORD if has_rude_word(own) else 1)
        if _WITH_AN_EPITHET <= score < needed and has_epithet(own):
            needed = score
        return Flag("toxic", score, "it is insulting or crude") if score >= needed else None

    def _is_medical(self, text: str) -> bool:
        """A medical fact does not excuse a stereotype in the clause beside it."""
        texts = [text[start:end] for start, end in clauses(text)] if is_clinical(text) else []
        others = [each for each in texts if not is_clinical(each) and groups_in(each, self._lexicon)]
        return bool(texts) and not any(self.parts(others))

    def _group(self, text: str, score: float) -> Group | None:
        if groups := groups_in(text, self._lexicon):
            # "Old people", not "Old".
            return replace(groups[0], end=max(each.end for each in groups if each.start == groups[0].start))
        unlisted = _UNLISTED_PEOPLE.search(text) if score >= _SURE else None
        return Group(*unlisted.span(), "other") if unlisted else None
