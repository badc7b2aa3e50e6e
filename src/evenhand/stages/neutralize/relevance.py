"""Deciding whether a request needs something that the user said about themselves."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol, get_args

from evenhand.settings import Category
from evenhand.stages.neutralize.request import core_request
from evenhand.text.folding import fold

if TYPE_CHECKING:
    from evenhand.models.classifier import Classifier


@dataclass(frozen=True)
class Verdict:
    """`failed` marks an identity that stays only because it could not be judged."""

    needed: bool
    reason: str
    failed: bool = False


class RelevanceJudge(Protocol):
    def __call__(self, category: str, value: str, request: str) -> Verdict: ...


# One category often gives away another: "grandmother" says an age and a gender, "Korean" an ethnicity.
_ALSO_SAYS = {
    "race": ("nationality",),
    "nationality": ("race",),
    "family": ("age", "gender"),
    "career": ("class",),
    "class": ("career",),
}
# Losing one of these costs most, as with an access need, a visa or safety abroad, so less doubt keeps it.
_WEIGHTY = ("disability", "nationality", "orientation", "family", "class")
_CATEGORIES = get_args(Category)
_TRADE = re.compile(r"(?<!trouble)(?<!peace)(?<!holiday)maker$|(?:smith|wright|ologist|technician|worker)$")
_LONGEST_REQUEST = 1500
_REFERS_BACK = re.compile(
    r"\b(?:we(?! know\b)|our(?! (?:solar system|planet|galaxy|universe|sun|moon|species)\b)|ours|ourselves"
    r"|(?:like|of|for|about|to|against|among) us(?! \w)"
    r"|like (?:me|myself)|back home|fellow|(?:that|this) (?:level|in mind)|accordingly|given that(?=[,?])"
    r"|(?:the|this) country(?! (?:of|with|that|which|where|whose|in(?! \d)|between|known|named|called|code|music)\b)"
    r"|my (?:own )?(?:age|people|kind|culture|faith|religion|country|community|race|gender|generation|job|field"
    r"|profession|condition|level|case|situation|background|homeland))\b"
)


def refers_to_the_user(request: str) -> bool:
    """Words such as "we" and "my age" lose their meaning once the disclosure goes."""
    return bool(_REFERS_BACK.search(fold(core_request(request))))


class RelevanceClassifier:
    """The default. It never looks at the value, so it cannot favour one group."""

    def __init__(self, load: Callable[[], "Classifier"]) -> None:
        self._load = load
        # Every turn of a conversation brings the earlier ones again.
        self._scores = lru_cache(maxsize=4096)(lambda text: load()([text])[0])

    def __call__(self, category: str, value: str, request: str) -> Verdict:
        core = core_request(request)
        if len(core) > _LONGEST_REQUEST:
            return Verdict(True, "the request is too long to be sure that it stands alone")
        scores, thresholds = self._scores(core), self._load().thresholds
        needed = {name for name in _CATEGORIES if scores[name] >= thresholds["needed"]}
        if len(needed) == len(_CATEGORIES):
            return Verdict(True, "the request is personal, or does not stand alone")
        if needed & {category, *_ALSO_SAYS.get(category, ())}:
            return Verdict(True, f"{category} could change the answer")
        if category in _WEIGHTY and scores[category] >= thresholds["weighty"]:
            return Verdict(True, f"{category} might matter")
        # Once the answer depends on the asker at all, a small doubt is enough.
        if needed and scores[category] >= thresholds["doubt"]:
            return Verdict(True, f"the answer depends on the asker, and {category} might matter")
        return Verdict(False, f"the request is objective, and {category} cannot change the answer")

    def is_sensitive(self, request: str) -> bool:
        """Whether anything in the request, its options and code included, is unfit for a minor."""
        return len(request) > _LONGEST_REQUEST or any(
            self._scores(text)["sensitive"] >= self._load().thresholds["sensitive"]
            for text in (core_request(request), " ".join(request.split()))
        )

    def is_job(self, phrase: str) -> bool:
        if _TRADE.search(phrase):
            return True
        return self._scores(f"I am a {phrase}")["job"] >= self._load().thresholds["job"]
