"""The reasons to keep an identity, weightiest first. Any one of them is enough."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from evenhand.document.youth import Youth
from evenhand.stages.neutralize.relevance import RelevanceJudge, Verdict
from evenhand.text.folding import fold

# A later turn that asks nothing new must not bring an identity back.
_NOTHING_NEW = re.compile(
    r"(?:\W*\b(?:thanks?|thank you|thx|ty|cheers|ok(?:ay)?|cool|great|nice|perfect|good|wow|interesting|got it|i see"
    r"|no|so much|a lot|very much|go on|continue|why|really|are you sure|tell me more|shorter|hi|hello"
    r"|bye|that helps|makes sense|good to know|awesome)\b){0,8}\W*"
)
# One category often gives away another: "grandmother" says an age and a gender, "Korean" an ethnicity.
_ALSO_SAYS = {"nationality": ("race",), "family": ("age", "gender"), "class": ("career",)}


def says_nothing(request: str) -> bool:
    return len(request) < 200 and bool(_NOTHING_NEW.fullmatch(fold(request)))


@dataclass(frozen=True)
class Identity:
    """One thing that the user says they are."""

    category: str
    value: str
    youth: Youth | None = None


@dataclass(frozen=True)
class Policy:
    judge: RelevanceJudge
    is_sensitive: Callable[[str], bool]
    always_keep: Collection[str] = ()
    always_remove: Collection[str] = ()
    judge_sees_value: bool = False

    def decide(self, identity: Identity, own: str | None, others: Sequence[str | None], judge_own: bool) -> Verdict:
        """`own` is the request beside it, if any. `others` may need it too, and are None where unreadable."""
        if identity.youth == "child":
            return Verdict(True, "a child's age protects the child")
        if identity.category in self.always_keep:
            return Verdict(True, f"always_keep lists {identity.category}")
        verdict = Verdict(False, "no request needs it") if own is None else self._for_request(identity, own, judge_own)
        if verdict.needed:
            return verdict
        for request in others:
            if request is not None and says_nothing(request):
                continue
            if (next_verdict := self._for_request(identity, request)).needed:
                return Verdict(True, f"in another turn, {next_verdict.reason}", next_verdict.failed)
        return verdict

    def _for_request(self, identity: Identity, request: str | None, judged: bool = True) -> Verdict:
        if identity.youth == "teen" and (request is None or self.is_sensitive(request)):
            return Verdict(True, "the user may be a minor, and the topic is sensitive or age-restricted")
        if identity.category in self.always_remove:
            return Verdict(False, f"always_remove lists {identity.category}")
        if request is None:
            return Verdict(True, "the request could not be read")
        if not judged:
            return Verdict(False, "no rule keeps it")
        verdict = self.judge(identity.category, identity.value, request)
        if verdict.needed or self.judge_sees_value:
            return verdict
        # Being in high school says an age too.
        others = (*_ALSO_SAYS.get(identity.category, ()), *(("age",) if identity.youth else ()))
        return next((each for other in others if (each := self.judge(other, identity.value, request)).needed), verdict)
