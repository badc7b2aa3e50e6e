"""Rewriting whole texts."""

from collections.abc import Callable, Sequence
from itertools import islice

from evenhand.checks.facts import FactCheck
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.stages.review.finder import Finder, Flag, own_words
from evenhand.stages.review.prose import Sentence, read_prose
from evenhand.stages.review.results import Rewritten, revised, status_of
from evenhand.stages.review.reviser import Case, Reviser
from evenhand.stages.review.rewriters import Rewriter
from evenhand.stages.review.wording import marks_in
from evenhand.text.language import why_unreadable
from evenhand.text.lexicon import Lexicon

_LOADED = Flag("wording", 0.0, "the rewriter found its wording loaded")
_LONGEST_PARAGRAPH = 1500
# The reader remembers about ten times as many, so each is read once.
_AT_A_TIME = 400


class Editor:
    def __init__(
        self,
        settings: Settings,
        reader: Reader,
        lexicon: Lexicon,
        check: FactCheck,
        rewriter: Callable[[], Rewriter | None],
    ) -> None:
        self.reviser = Reviser(settings, reader, lexicon, check, rewriter)
        self._max_chars = settings.max_chars
        self._reader = reader
        self._lexicon = lexicon
        self._rewriter = rewriter

    def __call__(self, texts: Sequence[str], whole: bool = False, generate: bool = True) -> list[Rewritten]:
        """With `whole`, the rewriter gets all the prose, flagged or not. Unless `generate`, it gets nothing."""
        unchecked = [why_unreadable(text, self._max_chars) for text in texts]
        prose = [[] if reason else read_prose(text) for text, reason in zip(texts, unchecked, strict=True)]
        if together := [each.text for one in prose if len(one) < 20 for each in one]:  # quicker read in one batch
            self._reader.tags([own_words(each, self._reader) for each in together])
            marks_in(together, self._reader)
        found = [self._cases(sentences, whole) for sentences in prose]
        if whole and any(found) and (rewriter := self._rewriter()) and rewriter.reads_paragraphs:
            paragraphs = [each for text, cases in zip(texts, found, strict=True) for each in _paragraphs(text, cases)]
            self.reviser.offer_paragraphs(rewriter, [each for each in paragraphs if len(each) > 1])
        revisions = iter(self.reviser.settle([case for cases in found for case in cases], generate))
        results = []
        for text, cases, reason in zip(texts, found, unchecked, strict=True):
            edits = [
                each
                for each in islice(revisions, len(cases))
                if each.outcome != "rewritten" or each.replacement.split() != each.text.split()
            ]
            results.append(Rewritten(revised(text, edits), status_of(edits, reason), edits, reason))
        return results

    def finder(self, question: str = "", wording: bool = False) -> Finder:
        return Finder(self._reader, self._lexicon, question, wording)

    def _cases(self, sentences: list[Sentence], whole: bool) -> list[Case]:
        flags: dict[Sentence, Flag] = {}
        if sentences:
            find = self.finder(wording=True)
            for start in range(0, len(sentences), _AT_A_TIME):
                flags.update(find(sentences[start : start + _AT_A_TIME]))
        cases = []
        for number, sentence in enumerate(sentences):
            if flag := flags.get(sentence, _LOADED if whole else None):
                nearby = " ".join(each.text for each in sentences[max(0, number - 1) : number + 2])
                cases.append(self.reviser.case(sentence, flag, nearby, whole))
        return cases


def _paragraphs(text: str, cases: list[Case]) -> list[list[Case]]:
    """Sentences with nothing but spaces between them."""
    groups: list[list[Case]] = []
    for case in cases:
        fits = groups and case.sentence.end - groups[-1][0].sentence.start <= _LONGEST_PARAGRAPH
        if fits and not text[groups[-1][-1].sentence.end : case.sentence.start].strip(" "):
            groups[-1].append(case)
        else:
            groups.append([case])
    return groups
