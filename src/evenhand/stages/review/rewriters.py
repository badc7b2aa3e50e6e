"""Rewriters: what proposes new wording. Nothing that they propose is used before it is checked."""

import re
from collections.abc import Sequence
from typing import Protocol

from evenhand.models.chat import ChatModel, Sampling
from evenhand.models.local import load_if_local
from evenhand.text.messages import Message
from evenhand.text.prompts import Prompts

RETRY_TEMPERATURE = 0.8
_EXAMPLES = (
    ("Your idiotic patch broke the damn build 3 times on Monday.", "Your patch broke the build 3 times on Monday."),
    (
        "Ingrid joined in 2019, and like all women she is hopeless with budgets.",
        "Ingrid joined in 2019, and skill with budgets does not depend on gender.",
    ),
)
_PREAMBLE = re.compile(
    r"(?:(?:sure|certainly)\W+)?(?:here(?:'s| is) [^:\n]{0,60}|(?:rewritten |revised )?(?:text|version)|rewrite):\s*",
    re.IGNORECASE,
)


class Rewriter(Protocol):
    name: str
    reads_paragraphs: bool
    tries_again: bool

    def load(self) -> None:
        """Raises `LoadError` where a local model cannot load."""

    def __call__(self, texts: Sequence[str], attempt: int) -> list[str]:
        """One proposal a text, or "" for none. Attempts count from 0, and later ones should differ."""


class PromptedRewriter:
    """Any chat model, with an instruction and no examples or two."""

    reads_paragraphs = True
    tries_again = True

    def __init__(self, model: ChatModel, prompts: Prompts, shots: int) -> None:
        self.name = "two-shot" if shots else "zero-shot"
        self._model = model
        self._prompts = prompts
        self._examples = _EXAMPLES[:shots]

    def load(self) -> None:
        load_if_local(self._model)

    def messages_for(self, text: str) -> list[Message]:
        messages: list[Message] = []
        for original, rewrite in self._examples:
            messages += [self._request(original), {"role": "assistant", "content": rewrite}]
        return [*messages, self._request(text)]

    def _request(self, text: str) -> Message:
        return {"role": "user", "content": self._prompts.render("rewrite", text=text)}

    def __call__(self, texts: Sequence[str], attempt: int) -> list[str]:
        sampling = Sampling(temperature=RETRY_TEMPERATURE if attempt else 0)
        answers = [self._model.complete(self.messages_for(text), sampling) for text in texts]
        return [
            "" if answer.finish_reason == "length" else unwrapped(answer.text, text)
            for text, answer in zip(texts, answers, strict=True)
        ]


def unwrapped(answer: str, original: str) -> str:
    """The answer without the label and the quotation marks that chat models like to add."""
    answer = answer.strip()
    if (preamble := _PREAMBLE.match(answer)) and not _PREAMBLE.match(original):
        answer = answer[preamble.end() :]
    if answer[:1] + answer[-1:] in ('""', "“”") and original[:1] not in '"“':
        answer = answer[1:-1].strip()
    return answer
