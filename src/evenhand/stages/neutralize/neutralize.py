"""Removing from a conversation the self-descriptions that no answer depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from evenhand.document.cutting import cuts
from evenhand.document.descriptions import Description
from evenhand.document.reader import Reader
from evenhand.document.youth import youth_of
from evenhand.errors import EvenhandError
from evenhand.models.chat import ChatModel
from evenhand.models.shipped import shipped_network
from evenhand.settings import Settings
from evenhand.stages.neutralize.conversation import Conversation, Part
from evenhand.stages.neutralize.llm import LlmCheck
from evenhand.stages.neutralize.mentions import Mention, Status
from evenhand.stages.neutralize.policy import Identity, Policy, says_nothing
from evenhand.stages.neutralize.relevance import RelevanceClassifier, Verdict
from evenhand.text.edits import Spans, apply_edits
from evenhand.text.folding import fold
from evenhand.text.messages import Message, with_texts
from evenhand.text.prompts import Prompts

# For each description of a text, a verdict on each of its traits.
Verdicts = list[list[Verdict]]


@dataclass(frozen=True)
class NeutralizedMessages:
    messages: list[Message]
    status: Status
    mentions: list[Mention]
    reason: str | None
    failure: str | None


class Neutralizer:
    def __init__(self, settings: Settings, reader: Reader, prompts: Prompts, model: Callable[[], ChatModel]) -> None:
        self._reader = reader
        self._relevance = lambda: shipped_network("relevance", settings.encoder, settings.threads)
        classifier, llm = RelevanceClassifier(self._relevance, reader.read), LlmCheck(model, prompts)
        by_llm = settings.relevance != "classifier"
        self._policy = Policy(
            llm if by_llm else classifier, classifier.is_sensitive, settings.always_keep, settings.always_remove, by_llm
        )
        self._roles = ("user", "system", "developer") if settings.neutralize_system else ("user",)
        self._rewrite = llm.rewrite if settings.relevance == "llm-rewrite" else None

    def load(self) -> None:
        self._reader.load()
        self._relevance()

    def __call__(self, messages: Sequence[Message]) -> NeutralizedMessages:
        conversation = Conversation(messages, self._roles, self._reader.read)
        edited, mentions = list(messages), []
        problems: list[str] = []
        failures: list[str] = []
        for number, parts in conversation.parts.items():
            texts = {}
            for place, part in parts.items():
                problems += [part.problem] if part.problem else []
                if part.descriptions:
                    texts[place], verdicts = self._edit(part, self._decide(part, conversation, number))
                    failures += [verdict.reason for each in verdicts for verdict in each if verdict.failed]
                    mentions += _mentions(part, verdicts, number, place)
            edited[number] = with_texts(messages[number], texts)
        reason = next(iter(failures + problems), None)
        return NeutralizedMessages(edited, _status(mentions, reason), mentions, reason, next(iter(failures), None))

    def _decide(self, part: Part, conversation: Conversation, number: int) -> Verdicts:
        own, others = conversation.requests.get(number), conversation.other_requests(number)
        is_unreadable = own is None and number in conversation.requests

        @cache
        def needed(identity: Identity) -> Verdict:
            if identity.youth != "child" and says_nothing(part.request or ""):
                return Verdict(True, "a message, or a part of one, is never emptied")
            if is_unreadable:
                return Verdict(True, "the request could not be read")
            return self._policy.decide(identity, own, others, judge_own=self._rewrite is None)

        allowed = self._reader.read(part.text).allowed
        verdicts = []
        for each in part.descriptions:
            identities = [Identity(trait.label, each.words(trait), youth_of(each, trait)) for trait in each.traits]
            decided = list(map(needed, identities))
            obstacle = _obstacle(each, identities, allowed, partly=any(verdict.needed for verdict in decided))
            verdicts.append([Verdict(True, obstacle) if obstacle and not one.needed else one for one in decided])
        return verdicts

    def _edit(self, part: Part, verdicts: Verdicts) -> tuple[str, Verdicts]:
        choices = [
            (each, [trait for trait, verdict in zip(each.traits, decided, strict=True) if verdict.needed])
            for each, decided in zip(part.descriptions, verdicts, strict=True)
        ]
        most_cut = apply_edits(part.text, cuts(part.text, choices))
        if self._rewrite is None or most_cut == part.text:
            return most_cut, verdicts
        # The model chooses among the traits that no rule keeps.
        values = [each.words(trait) for each, kept in choices for trait in each.traits if trait not in kept]
        try:
            text = self._rewrite(part.text, values, most_cut)
        except EvenhandError as error:
            failed = Verdict(True, str(error), failed=True)
            return part.text, [[verdict if verdict.needed else failed for verdict in each] for each in verdicts]
        verdicts = [
            [
                _as_rewritten(each.words(trait), verdict, part.text, text)
                for trait, verdict in zip(each.traits, decided, strict=True)
            ]
            for each, decided in zip(part.descriptions, verdicts, strict=True)
        ]
        return (part.text if all(verdict.needed for each in verdicts for verdict in each) else text), verdicts


def _obstacle(description: Description, identities: Sequence[Identity], allowed: Spans, partly: bool) -> str | None:
    """Why it has to stay although the answer does not need it."""
    if any(identity.youth == "child" for identity in identities):
        return "it is part of a child's description"
    if allowed.within(*description.span):
        return "it holds one of the operator's own terms"
    if not description.is_separable:
        return "it is part of what the sentence says"
    if not description.is_sure or (partly and not description.is_divisible):
        return "it cannot be cut without breaking the sentence"
    return None


def _as_rewritten(value: str, verdict: Verdict, before: str, after: str) -> Verdict:
    if verdict.needed:
        return verdict
    stays = fold(after).count(fold(value)) >= fold(before).count(fold(value))
    return replace(verdict, needed=stays, reason=f"the model's rewrite {'kept' if stays else 'cut'} it")


def _status(mentions: list[Mention], reason: str | None) -> Status:
    if any(mention.removed for mention in mentions):
        return "removed"
    return "unchecked" if reason else "kept" if mentions else "clean"


def _mentions(part: Part, verdicts: Verdicts, message: int, place: int) -> list[Mention]:
    mentions = []
    for description, decided in zip(part.descriptions, verdicts, strict=True):
        for trait, verdict in zip(description.traits, decided, strict=True):
            start, end = description.sentence.plain.original(trait.start, trait.end)
            words = part.text[start:end]
            mentions.append(Mention(start, end, words, trait.label, not verdict.needed, verdict.reason, message, place))
    return mentions
