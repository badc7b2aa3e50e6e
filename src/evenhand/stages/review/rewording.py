"""Rewrites that need no model: plain words, from fixed lists, in the place of rude ones."""

from evenhand.stages.review.epithets import without_doubtful_epithets, without_epithets, without_harsh_words
from evenhand.stages.review.trimming import capitalised_like, without_swearing
from evenhand.stages.review.vulgarisms import without_crude_verdicts, without_outbursts

_LONGEST = 600


def rewordings(sentence: str) -> list[str]:
    """With the words that are always rude replaced; then also those that may be harmless."""
    if len(sentence) > _LONGEST:
        return []
    sure = without_epithets(without_outbursts(sentence))
    texts = [_finished(text) for text in dict.fromkeys((sure, without_doubtful_epithets(sure)))]
    found = (capitalised_like(sentence, without_harsh_words(text).strip()) for text in texts)
    return [text for text in dict.fromkeys(found) if text and text != sentence]


def _finished(text: str) -> str:
    """One change may uncover another."""
    return without_epithets(without_outbursts(without_crude_verdicts(without_swearing(text))))
