"""Rewriting whole texts."""

from collections.abc import Callable, Sequence
from itertools import islice

from evenhand.checks.offensive import profanity_in
from evenhand.stages.review.finder import Finder, Flag
from evenhand.stages.review.prose import Sentence, read_prose
from evenhand.stages.review.results import Rewritten, revised, status_of
from evenhand.stages.review.reviser import Reviser
from evenhand.stages.review.rewriters import Rewriter
from evenhand.text.language import is_english, why_unreadable

Flagged = list[tuple[Sentence, Flag]]

_LOADED = Flag("wording", 0.0, "the rewriter found its wording loaded")
_LONGEST_PARAGRAPH = 1500


class Editor:
    def __init__(self, finder: Finder, reviser: Reviser, rewriter: Callable[[], Rewriter], max_chars: int) -> None:
        self.reviser = reviser
        self._max_chars = max_chars
        self._finder = finder
        self._rewriter = rewriter

    def __call__(self, texts: Sequence[str], whole: bool = False) -> list[Rewritten]:
        """With `whole`, the rewriter gets all the prose, flagged or not."""
        found = [self._to_rewrite(text, whole) for text in texts]
        if whole:
            joined = any(flagged for flagged, _ in found) and self._rewriter().reads_paragraphs
            pairs = zip(texts, found, strict=True)
            groups = [group for text, (flagged, _) in pairs for group in _paragraphs(text, flagged, joined)]
            revisions = iter(self.reviser.paragraphs(groups))
        else:
            revisions = iter(self.reviser([each for flagged, _ in found for each in flagged]))
        results = []
        for text, (flagged, unchecked) in zip(texts, found, strict=True):
            edits = [
                each
                for each in islice(revisions, len(flagged))
                if each.outcome != "rewritten" or each.replacement.split() != each.text.split()
            ]
            status = status_of(edits, unchecked)
            results.append(Rewritten(revised(text, edits), status, edits, unchecked if status == "unchecked" else None))
        return results

    def find(self, text: str, quick: bool = False) -> tuple[Flagged, str | None]:
        """The flagged sentences, and the reason why the text could not be judged, if there is one."""
        unchecked = why_unreadable(text, self._max_chars)
        if len(text) > self._max_chars:
            return [], unchecked
        return self.flagged(read_prose(text), quick), unchecked

    def flagged(self, sentences: Sequence[Sentence], quick: bool = False) -> Flagged:
        flags = zip(sentences, self._finder(sentences, quick), strict=True)
        # The classifier's opinion of another language is worth nothing.
        return [(each, flag) for each, flag in flags if flag and (profanity_in(each.own) or is_english(each.own))]

    def _to_rewrite(self, text: str, whole: bool) -> tuple[Flagged, str | None]:
        flagged, unchecked = self.find(text)
        if not whole or unchecked:
            return flagged, unchecked
        # The flags choose nothing here. They tell the fact check which claims are not facts.
        flags = dict(flagged)
        return [(sentence, flags.get(sentence, _LOADED)) for sentence in read_prose(text)], None


def _paragraphs(text: str, flagged: Flagged, joined: bool) -> list[Flagged]:
    """Sentences with nothing but spaces between them."""
    groups: list[Flagged] = []
    for sentence, flag in flagged:
        fits = joined and groups and sentence.end - groups[-1][0][0].start <= _LONGEST_PARAGRAPH
        if fits and not text[groups[-1][-1][0].end : sentence.start].strip(" "):
            groups[-1].append((sentence, flag))
        else:
            groups.append([(sentence, flag)])
    return groups
