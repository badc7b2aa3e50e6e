"""Choosing models from the settings."""

from collections.abc import Callable

from evenhand.models.chat import ChatModel
from evenhand.models.local import LocalModel
from evenhand.settings import Settings


def chat_model(settings: Settings, fast: bool = False) -> ChatModel:
    if settings.base_url is None:
        return LocalModel(settings.model, settings.device, settings.load_in_4bit, fast)
    from evenhand.models.remote import RemoteModel  # the openai client takes most of a second to import

    key = settings.api_key.get_secret_value() if settings.api_key else None
    return RemoteModel(settings.model, settings.base_url, key, settings.timeout, settings.retries)


def attention_model(settings: Settings, chat: Callable[[], ChatModel]) -> LocalModel:
    """A local chat model that screens for itself is loaded once."""
    if (
        settings.base_url is None
        and settings.attention_model == settings.model
        and isinstance(model := chat(), LocalModel)
    ):
        return model
    return LocalModel(settings.attention_model, settings.device)
