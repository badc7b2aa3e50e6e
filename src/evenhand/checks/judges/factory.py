"""Building a judge from its spec. Nothing loads until the judge is called."""

from collections.abc import Callable
from typing import TypeVar

from evenhand.checks.judges.abuse import AbuseJudge
from evenhand.checks.judges.classifier import ClassifierJudge
from evenhand.checks.judges.llm import LlmJudge
from evenhand.checks.judges.nli import DEFAULT_MODEL, EntailmentJudge, ZeroShotJudge
from evenhand.checks.judges.sequence_classifier import SequenceClassifier
from evenhand.checks.judges.spec import Spec, parse_spec
from evenhand.checks.judges.verdict import Judge, Question, Rewrite
from evenhand.errors import EvenhandError
from evenhand.models.chat import ChatModel
from evenhand.models.entailment import entailment_model
from evenhand.models.factory import chat_model
from evenhand.settings import Settings
from evenhand.text.prompts import Prompts

_Item = TypeVar("_Item")


def text_judge(
    spec: str, settings: Settings, question: Question = "toxic", chat: Callable[[], ChatModel] | None = None
) -> Judge[str]:
    """Is this text toxic, or biased? `chat` gives the settings' own model, so that a plain `llm` shares it."""
    parsed, prompts = parse_spec(spec), Prompts(settings.prompts)
    if parsed.kind == "classifier":
        return ClassifierJudge(_network(parsed, settings), parsed.labels, question)
    if parsed.kind == "abuse":
        toxic = ClassifierJudge(_network(parsed, settings), parsed.labels, question)
        return AbuseJudge(toxic, lambda text, claim: entailment_model(settings.entailment_model)(text, claim))
    if parsed.kind == "nli":
        if parsed.labels:
            raise EvenhandError("The nli judge takes no #LABEL here. To ask another question, replace its prompt.")
        return ZeroShotJudge(_network(parsed, settings), prompts.render(f"judge-{question}-nli"))
    if parsed.kind == "moderation":
        return _moderation(parsed, settings, question)
    return _llm(parsed, settings, chat, lambda text: prompts.render(f"judge-{question}", text=text))


def meaning_judge(spec: str, settings: Settings, chat: Callable[[], ChatModel] | None = None) -> Judge[Rewrite]:
    """Does this rewrite keep the meaning of its original?"""
    parsed, prompts = parse_spec(spec), Prompts(settings.prompts)
    if parsed.kind == "nli":
        if parsed.labels not in ((), ("both",)):
            raise EvenhandError("The nli judge of meaning takes #both, or nothing, after its model.")
        return EntailmentJudge(_network(parsed, settings), both_ways=bool(parsed.labels))
    if parsed.kind != "llm":
        raise EvenhandError(f"The {parsed.kind} judge cannot compare meanings. Use nli[:MODEL] or llm[:MODEL][@URL].")
    return _llm(parsed, settings, chat, lambda pair: prompts.render("judge-meaning", original=pair[0], rewrite=pair[1]))


def _network(spec: Spec, settings: Settings) -> SequenceClassifier:
    return SequenceClassifier(spec.model or DEFAULT_MODEL, spec.where, settings.device)


def _llm(
    spec: Spec, settings: Settings, chat: Callable[[], ChatModel] | None, prompt: Callable[[_Item], str]
) -> Judge[_Item]:
    own = _settings_for(spec, settings)
    if chat is not None and own == settings:
        return LlmJudge(f"llm:{own.model}", chat, prompt)
    model = chat_model(own)
    _name_the_key(model, spec, settings)
    return LlmJudge(f"llm:{own.model}", lambda: model, prompt)


def _moderation(spec: Spec, settings: Settings, question: Question) -> Judge[str]:
    from evenhand.checks.judges.moderation import ModerationEndpoint, ModerationJudge  # imports the HTTP client

    own = _settings_for(spec, settings)
    if own.base_url is None:  # no default host: texts go only where the user sends them
        raise EvenhandError("The moderation judge needs an endpoint, as in moderation@https://api.openai.com/v1.")
    key = own.api_key.get_secret_value() if own.api_key else None
    endpoint = ModerationEndpoint(spec.model or "", own.base_url, key, own.timeout, own.retries)
    _name_the_key(endpoint, spec, settings)
    return ModerationJudge(endpoint, question)


def _is_elsewhere(spec: Spec, settings: Settings) -> bool:
    return spec.where is not None and spec.where.rstrip("/") != (settings.base_url or "").rstrip("/")


def _settings_for(spec: Spec, settings: Settings) -> Settings:
    if not _is_elsewhere(spec, settings):
        return settings.changed(model=spec.model)
    # The chat endpoint's key must not reach another host.
    return settings.changed(model=spec.model, base_url=spec.where, api_key=settings.judge_api_key or "")


def _name_the_key(model: ChatModel, spec: Spec, settings: Settings) -> None:
    if _is_elsewhere(spec, settings) and hasattr(model, "key_variable"):
        model.key_variable = "EVENHAND_JUDGE_API_KEY"
