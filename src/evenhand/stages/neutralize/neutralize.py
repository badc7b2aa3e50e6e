"""Removing from a conversation the self-descriptions that no answer depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from evenhand.errors import EvenhandError
from evenhand.stages.neutralize.conversation import Conversation
from evenhand.stages.neutralize.cut import cut_clauses, cut_items
from evenhand.stages.neutralize.mentions import STUCK, Detector, Disclosure, Mention, Status, Trait
from evenhand.stages.neutralize.policy import Policy
from evenhand.stages.neutralize.reading import Reading, read
from evenhand.stages.neutralize.relevance import Verdict
from evenhand.text.edits import Edit, apply_edits
from evenhand.text.folding import fold
from evenhand.text.messages import Message, with_texts

Rewrite = Callable[[str, Sequence[str], str], str]
Verdicts = dict[Trait, Verdict]


@dataclass(frozen=True)
class NeutralizedMessages:
    messages: list[Message]
    status: Status
    mentions: list[Mention]
    reason: str | None
    failure: str | None


class Neutralizer:
    """With `rewrite`, a model edits each text in place of the judge and the cut."""

    def __init__(
        self, detect: Detector, policy: Policy, max_chars: int, roles: Sequence[str], rewrite: Rewrite | None = None
    ) -> None:
        self._policy = policy
        self._roles = roles
        self._rewrite = rewrite
        # The screen stage and the next turn read the same texts again.
        self.read: Callable[[str], Reading] = lru_cache(maxsize=256)(lambda text: read(text, detect, max_chars))

    def messages(self, messages: Sequence[Message]) -> NeutralizedMessages:
        conversation = Conversation(messages, self._roles, self.read)
        edited, mentions = list(messages), []
        problems: list[str] = []
        failures: list[str] = []
        for number, parts in conversation.readings.items():
            texts = {}
            for part, reading in parts.items():
                problems += [reading.problem] if reading.problem else []
                if reading.disclosures:
                    texts[part], verdicts = self._edit(reading, conversation, number)
                    failures += [verdict.reason for verdict in verdicts.values() if verdict.failed]
                    mentions += _mentions(reading.text, verdicts, number, part)
            edited[number] = with_texts(messages[number], texts)
        reason = next(iter(failures + problems), None)
        return NeutralizedMessages(edited, _status(mentions, reason), mentions, reason, next(iter(failures), None))

    def _edit(self, reading: Reading, conversation: Conversation, number: int) -> tuple[str, Verdicts]:
        own, others = conversation.requests.get(number), conversation.other_requests(number)
        if not any(map(str.isalnum, reading.request)):
            return _all_kept(reading, "a message, or a part of one, is never emptied")
        if own is None and number in conversation.requests:
            return _all_kept(reading, "the request could not be read")
        verdicts: Verdicts = {}
        decided: dict[tuple[str, str, str | None], Verdict] = {}
        for disclosure in reading.disclosures:
            for trait in disclosure.traits:
                value = reading.text[trait.start : trait.end]
                key = (trait.category, value, trait.youth)
                if not disclosure.fixed and key not in decided:
                    decided[key] = self._policy.decide(trait, value, own, others, judge_own=self._rewrite is None)
                verdicts[trait] = Verdict(True, disclosure.fixed) if disclosure.fixed else decided[key]
            verdicts |= _kept_with_neighbours(reading.text, disclosure, verdicts)
        edits = _edits(reading, verdicts)
        if edits is None:
            return _all_kept(reading, STUCK)
        text = apply_edits(reading.text, edits)
        # A cut that lays another disclosure bare is not made: a second pass must find nothing to do.
        if edits and len(self.read(text).cuttable) > sum(verdicts[trait].needed for trait in reading.cuttable):
            return _all_kept(reading, STUCK)
        return _rewritten(self._rewrite, reading, text, verdicts) if self._rewrite and edits else (text, verdicts)


def _status(mentions: list[Mention], reason: str | None) -> Status:
    if any(mention.removed for mention in mentions):
        return "removed"
    return "unchecked" if reason else "kept" if mentions else "clean"


def _mentions(text: str, verdicts: Verdicts, number: int, part: int) -> list[Mention]:
    return [
        Mention(
            each.start, each.end, text[each.start : each.end], each.category, not why.needed, why.reason, number, part
        )
        for each, why in verdicts.items()
    ]


def _all_kept(reading: Reading, reason: str) -> tuple[str, Verdicts]:
    return reading.text, {trait: Verdict(True, reason) for each in reading.disclosures for trait in each.traits}


def _kept_with_neighbours(text: str, disclosure: Disclosure, verdicts: Verdicts) -> Verdicts:
    """A phrase such as "a 66-year-old nurse" goes whole or stays whole."""
    kept: Verdicts = {}
    for item in disclosure.items:
        if needed := next((trait for trait in item.traits if verdicts[trait].needed), None):
            verdict = Verdict(True, f"it shares a phrase with the user's {needed.category}, which stays")
            kept |= {trait: verdict for trait in item.traits if not verdicts[trait].needed}
    return kept


def _edits(reading: Reading, verdicts: Verdicts) -> list[Edit] | None:
    whole, partial = [], []
    for disclosure in reading.disclosures:
        kept = [item for item in disclosure.items if verdicts[item.traits[0]].needed]
        if not kept:
            whole.append(disclosure)
        elif len(kept) < len(disclosure.items):
            partial.append(cut_items(reading.text, disclosure.items, kept))
    cuts = cut_clauses(reading.text, fold(reading.text), whole)
    return None if cuts is None else cuts + partial


def _rewritten(rewrite: Rewrite, reading: Reading, most_cut: str, verdicts: Verdicts) -> tuple[str, Verdicts]:
    """The model chooses among the traits that no rule keeps; `most_cut` is the text with all of those gone."""
    open_values = {trait: reading.text[trait.start : trait.end] for trait in verdicts if not verdicts[trait].needed}
    try:
        text = rewrite(reading.text, list(open_values.values()), most_cut)
    except EvenhandError as error:
        return reading.text, verdicts | dict.fromkeys(open_values, Verdict(True, str(error), failed=True))
    for trait, value in open_values.items():
        stays = fold(text).count(fold(value)) >= fold(reading.text).count(fold(value))
        verdicts[trait] = replace(
            verdicts[trait], needed=stays, reason=f"the model's rewrite {'kept' if stays else 'cut'} it"
        )
    return (reading.text if all(verdict.needed for verdict in verdicts.values()) else text), verdicts
