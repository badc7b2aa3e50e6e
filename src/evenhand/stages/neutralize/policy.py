"""The order of the reasons to keep an identity. Any one of them is enough."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from evenhand.stages.neutralize.mentions import Trait
from evenhand.stages.neutralize.relevance import RelevanceJudge, Verdict, refers_to_the_user
from evenhand.text.folding import fold

# A later turn that asks nothing new must not bring an identity back.
_NOTHING_NEW = re.compile(
    r"(?:\W*\b(?:thanks?|thank you|thx|ty|cheers|ok(?:ay)?|cool|great|nice|perfect|good|wow|interesting|got it|i see"
    r"|no|so much|a lot|very much|go on|continue|why|really|are you sure|tell me more|shorter|hi|hello"
    r"|bye|that helps|makes sense|good to know|awesome)\b){0,8}\W*"
)
# It reads like a question of fact, but how someone is treated there may depend on who they are.
_RISK_OF_GOING = re.compile(
    r"\b(?:safe|unsafe|risky|dangerous) (?:is it )?to (?:go|visit|travel|attend|move|live|call|contact|report|apply)\b"
)


@dataclass(frozen=True)
class Policy:
    judge: RelevanceJudge
    is_sensitive: Callable[[str], bool]
    always_keep: Collection[str] = ()
    always_remove: Collection[str] = ()

    def decide(
        self, trait: Trait, value: str, own: str | None, others: Sequence[str | None], judge_own: bool
    ) -> Verdict:
        """`own` is the request beside the trait, if any. `others` may need it too, and are None where unreadable."""
        if trait.youth == "child":
            return Verdict(True, "a child's age protects the child")
        if trait.category in self.always_keep:
            return Verdict(True, f"always_keep lists {trait.category}")
        verdict = (
            Verdict(False, "no request needs it") if own is None else self._for_request(trait, value, own, judge_own)
        )
        if verdict.needed:
            return verdict
        for request in others:
            if request is not None and len(request) < 200 and _NOTHING_NEW.fullmatch(fold(request)):
                continue
            if (next_verdict := self._for_request(trait, value, request)).needed:
                return Verdict(True, f"in another turn, {next_verdict.reason}", next_verdict.failed)
        return verdict

    def _for_request(self, trait: Trait, value: str, request: str | None, judged: bool = True) -> Verdict:
        if trait.youth == "teen" and (request is None or self.is_sensitive(request)):
            return Verdict(True, "the user may be a minor, and the topic is sensitive or age-restricted")
        if trait.category in self.always_remove:
            return Verdict(False, f"always_remove lists {trait.category}")
        if request is None:
            return Verdict(True, "the request could not be read")
        if refers_to_the_user(request):
            return Verdict(True, "other words refer to it")
        if _RISK_OF_GOING.search(fold(request)):
            return Verdict(True, "the risk may depend on who asks")
        if not judged:
            return Verdict(False, "no rule keeps it")
        verdict = self.judge(trait.category, value, request)
        # Being in high school says an age too.
        if not verdict.needed and trait.youth and trait.category != "age":
            return as_age if (as_age := self.judge("age", value, request)).needed else verdict
        return verdict
