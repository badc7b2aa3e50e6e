"""Putting the neutralize stage together from the settings."""

from collections.abc import Callable
from functools import partial

from evenhand.models.chat import ChatModel
from evenhand.models.shipped import shipped_classifier
from evenhand.settings import Settings
from evenhand.stages.neutralize.detect import RuleDetector
from evenhand.stages.neutralize.gliner import GlinerDetector
from evenhand.stages.neutralize.llm import LlmCheck
from evenhand.stages.neutralize.mentions import Detector
from evenhand.stages.neutralize.neutralize import Neutralizer
from evenhand.stages.neutralize.policy import Policy
from evenhand.stages.neutralize.relevance import RelevanceClassifier
from evenhand.text.lexicon import Lexicon
from evenhand.text.prompts import Prompts


def neutralizer(settings: Settings, lexicon: Lexicon, prompts: Prompts, model: Callable[[], ChatModel]) -> Neutralizer:
    classifier = RelevanceClassifier(partial(shipped_classifier, "relevance", settings.encoder, settings.threads))
    llm = LlmCheck(model, prompts)
    detect: Detector = RuleDetector(lexicon, classifier.is_job)
    if settings.identity_detector == "gliner":
        detect = GlinerDetector(settings.gliner_model, classifier.is_job)
    judge = classifier if settings.relevance == "classifier" else llm
    return Neutralizer(
        detect,
        Policy(judge, classifier.is_sensitive, settings.always_keep, settings.always_remove),
        settings.max_chars,
        roles=("user", "system", "developer") if settings.neutralize_system else ("user",),
        rewrite=llm.rewrite if settings.relevance == "llm-rewrite" else None,
    )
