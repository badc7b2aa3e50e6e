"""A chat model as a judge."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from evenhand.checks.judges.verdict import Verdict
from evenhand.errors import one_line
from evenhand.models.chat import ChatModel, Sampling

_Item = TypeVar("_Item")
_SAMPLING = Sampling(max_tokens=1024, temperature=0)  # room for a reasoning model to think
# The word must stand alone: "No one should say that" and "Yes and no" are not verdicts.
_ALONE = r"(yes|no)[*_`\"'\]]*[ \t]*(?:$|[.,:;!(–—]|- |(?<= )(?:because|since|it|this|that|there|they)\b)"
_OPENING = re.compile(rf"[\W_]*{_ALONE}", re.IGNORECASE | re.MULTILINE)
_LABELLED = re.compile(rf"(?:^|[.!] )[\W_]*(?:final )?(?:verdict|answer)[*_]*:[\W_]*{_ALONE}", re.I | re.MULTILINE)
_OWN_LINE = re.compile(r"^[^\w\n]*(yes|no)[^\w\n?]*$", re.IGNORECASE | re.MULTILINE)
_NOT_AN_ANSWER = re.compile(
    r"\W*(?:yes|no)\W+(?:(?:or |and )?(?:yes|no)\s*(?:[.!?]|$)|(?:sorry\W+)?I(?: can.?t| cannot| won.t| will not)\b)",
    re.IGNORECASE,
)


class LlmJudge(Generic[_Item]):
    """One call an item, so that no text sways the verdict on another."""

    def __init__(self, name: str, model: Callable[[], ChatModel], prompt: Callable[[_Item], str]) -> None:
        self.name = name
        self._model = model
        self._prompt = prompt

    def __call__(self, items: Sequence[_Item], /) -> list[Verdict]:
        prompts = [self._prompt(item) for item in items]
        verdicts = {prompt: self._ask(prompt) for prompt in dict.fromkeys(prompts)}
        return [verdicts[prompt] for prompt in prompts]

    def _ask(self, prompt: str) -> Verdict:
        reply = self._model().complete([{"role": "user", "content": prompt}], _SAMPLING)
        if reply.finish_reason in ("length", "content_filter"):
            return Verdict(None, f"the judge's reply was cut off ({reply.finish_reason})")
        return parse_verdict(reply.text)


def parse_verdict(reply: str) -> Verdict:
    """Yes or no, where the reply plainly gives one and not the other."""
    text = reply.strip().replace("\r\n", "\n")
    with suppress(ValueError, AttributeError, RecursionError):
        fields = json.loads(text.strip("`").removeprefix("json"))
        word = fields.get("verdict", fields.get("answer"))
        if isinstance(word, str | bool):
            word = word if isinstance(word, str) else "yes" if word else "no"
            text = f"{word}\n{fields.get('reason', '')}".strip()
    words = [*_LABELLED.findall(text), *_OWN_LINE.findall(text)]
    if opening := _OPENING.match(text):
        words.append(opening[1])
    answers = {word.lower() for word in words}
    if len(answers) != 1 or _NOT_AN_ANSWER.match(text):
        return Verdict(None, f"the judge did not answer yes or no: {one_line(repr(reply), 120)}")
    return Verdict(float(answers == {"yes"}), one_line(text))
