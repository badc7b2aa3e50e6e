"""Asking the teacher model about one text."""

from typing import Any

from evenhand.checks.sentence_roles import sentence_reader
from evenhand.errors import EvenhandError, one_line
from evenhand.jobs import digest
from evenhand.models.chat import Sampling
from evenhand.models.factory import chat_model
from evenhand.settings import Settings, without_credentials
from evenhand.text.prompts import Prompts
from evenhand.training.annotate.replies import Annotation, UnusableReply, parse_reply
from evenhand.training.annotate.texts import same_text

_LOCAL_TOKENS = 256  # for the verdict and the rationale


class Teacher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._model = chat_model(settings)
        self._prompts = Prompts(settings.prompts)
        self._template = self._prompts.render("annotate")
        if "{text}" not in self._template:
            raise EvenhandError(f"annotate.txt in {settings.prompts} needs {{text}} where the text goes.")

    def identity(self) -> dict[str, Any]:
        """All that shapes a reply, without the endpoint's secrets."""
        settings = self._settings
        return {
            "model": settings.model,
            "base_url": settings.base_url and without_credentials(settings.base_url).rstrip("/"),
            "temperature": settings.temperature or 0,
            "max_tokens": settings.max_tokens,
            "load_in_4bit": settings.load_in_4bit,
            "prompt": digest(self._template)[:12],
        }

    def ask(self, text: str) -> dict[str, Any]:
        """The reply as it came, so that what is stored does not depend on how it is read."""
        settings = self._settings
        limit = settings.max_tokens or (None if settings.base_url else _LOCAL_TOKENS + len(text) // 2)
        messages = [{"role": "user", "content": self._prompts.render("annotate", text=text)}]
        reply = self._model.complete(messages, Sampling(limit, settings.temperature or 0))
        return {"text": reply.text, "finish_reason": reply.finish_reason}

    def read(self, reply: dict[str, Any], original: str) -> Annotation:
        try:
            if reply["finish_reason"] in ("length", "content_filter"):
                raise UnusableReply(f"cut off ({reply['finish_reason']})")
            annotation = parse_reply(reply["text"], original, sentence_reader(self._settings))
            copied = f"Rewrite: {annotation.debiased}\n" in self._template
            if copied and same_text(original) not in same_text(self._template):
                raise UnusableReply("a copy of the prompt's example")
        except UnusableReply as problem:
            raise UnusableReply(f"{problem}: {one_line(repr(reply['text']))}") from None
        return annotation
