"""Choosing the rewriter from the settings."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from evenhand.errors import LoadError
from evenhand.models.chat import ChatModel
from evenhand.models.shipped import ASSETS
from evenhand.models.tuned import Manifest, TunedModel
from evenhand.settings import EMBEDDED_MODEL, Settings
from evenhand.stages.review.rewriters import PromptedRewriter, Rewriter
from evenhand.stages.review.tuned import TunedRewriter
from evenhand.text.prompts import Prompts

SHIPPED = ASSETS / "rewriter"
_SHOTS = {"zero-shot": 0, "two-shot": 2}


def rewriter(settings: Settings, prompts: Prompts, chat: Callable[[], ChatModel]) -> Rewriter | None:
    """What is asked when the tagger's edits do not mend a sentence."""
    if is_tagger_alone(settings):
        return None
    if (folder := tuned_folder(settings)) is None:
        return PromptedRewriter(chat(), prompts, _SHOTS.get(settings.rewriter, 2))
    return TunedRewriter(TunedModel(folder, settings.device, settings.load_in_4bit), is_shipped=folder == SHIPPED)


def is_tagger_alone(settings: Settings) -> bool:
    return _has_no_chat_model(settings) and tuned_folder(settings) is None


def _has_no_chat_model(settings: Settings) -> bool:
    return settings.rewriter == "auto" and settings.base_url is None and settings.model == EMBEDDED_MODEL


def tuned_folder(settings: Settings) -> Path | None:
    """None where the rewriter is the tagger alone, or a prompt to the chat model."""
    choice = settings.rewriter
    if _has_no_chat_model(settings) and all(map(find_spec, ("torch", "transformers", "peft"))):
        return SHIPPED
    if choice == "auto" or choice in _SHOTS:
        return None
    folder = SHIPPED if choice == "shipped" else Path(choice).expanduser()
    if not folder.is_dir():
        raise LoadError(
            f"The rewriter '{choice}' is not a folder. Use auto, shipped, zero-shot, "
            "two-shot or a result of `evenhand train`."
        )
    return folder


def base_of_rewriter(settings: Settings) -> str | None:
    """The hub model that the rewriter's adapter needs, if it has one."""
    manifest = Manifest.read(folder) if (folder := tuned_folder(settings)) else None
    return manifest.base if manifest and manifest.kind != "model" else None
