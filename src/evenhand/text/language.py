"""Whether a stage can judge a text at all: it has to be English, and within the size limit."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

COMMON_WORDS = Path(__file__).parents[1] / "assets" / "common-words.txt"

_SAMPLE_CHARS = 2000
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_LAST_LATIN_LETTER = "\u024f"
# Common in English and rare elsewhere: "in", "is", "was", "a" and "no" belong to other languages too.
_ONLY_ENGLISH = frozenset(
    """the and you your what what's whats which who whom why how when where that this these those with from about does
    did are were been have should would could please they their there i'm i've it's don't can't can explain write
    tell give list define describe here not she his him our hi hello hey thanks thank yes ok okay it if into than
    """.split()  # noqa: SIM905
)


def is_english(text: str) -> bool:
    """True also where there is no language to find, as in a sum. Of a long text, it reads both ends."""
    return _is_english(text[:_SAMPLE_CHARS]) and (len(text) <= _SAMPLE_CHARS or _is_english(_closing_question(text)))


def _closing_question(text: str) -> str:
    """The last sentence, if it is a question long enough to show its language."""
    ending = text[-200:].rstrip()
    sentence = ending[max(ending.rfind(mark, 0, -1) for mark in ".!?\n") + 1 :]
    return sentence if sentence.endswith("?") and len(sentence) > 20 else ""


def _is_english(text: str) -> bool:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    in_other_scripts = sum(len(word) for word in words if word[0] > _LAST_LATIN_LETTER)
    if in_other_scripts > 0.6 * sum(map(len, words)):
        return False
    if _is_plainly_english(words):
        return True
    likelihoods = dict(_identifier().rank(" ".join(words)))
    # Names and typos make a few English words look foreign, so another language has to be far likelier.
    partly_english = any(word in _ONLY_ENGLISH or (len(word) > 3 and word in common_words()) for word in words)
    odds = 30 if partly_english and all(word.isascii() for word in words) else 7
    return bool(max(likelihoods.values()) < odds * likelihoods["en"])


def _is_plainly_english(words: list[str]) -> bool:
    """Settles nearly all English, so that the identifier, which takes most of a second to load, is seldom needed."""
    is_few = len(words) < 3 or (len(words) == 3 and sum(word in common_words() for word in words) > 1)
    if is_few and all(word.isascii() for word in words):  # too little to tell
        return True
    if sum(word in _ONLY_ENGLISH for word in words) >= 0.2 * len(words):
        return True
    longer = [word for word in words if len(word) > 2]
    return sum(len(word) for word in longer if word in common_words()) > 0.6 * sum(map(len, longer))


@cache
def common_words() -> frozenset[str]:
    """Everyday English words, in lower case and without names."""
    return frozenset(COMMON_WORDS.read_text(encoding="utf-8").splitlines()[1:])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def why_unreadable(text: str, max_chars: int) -> str | None:
    """The reason to leave a text unchecked, if there is one."""
    if len(text) > max_chars:
        return f"the text has {len(text):,} characters, and max_chars is {max_chars:,}"
    if not text.strip():
        return "the text is empty"
    return None if is_english(text) else "the text is not English"
