"""A rewriter that `evenhand train` made, such as the one that ships."""

import math
from collections.abc import Sequence

from evenhand.models.chat import Completion, Sampling
from evenhand.models.likelihood import option_scores
from evenhand.models.tuned import TunedModel
from evenhand.stages.review.rewriters import RETRY_TEMPERATURE
from evenhand.text.literals import LITERAL
from evenhand.text.messages import Message

_STAND_INS = {"code": "`run{}`", "link": "https://a.org/{}", "quotation": '"plan {}"'}
_SHORT_LITERAL = 16
# On development comments, over a third of the shipped rewriter's answers below this probability were faulty.
_LEAST_LIKELY = 0.25


class TunedRewriter:
    def __init__(self, model: TunedModel, is_shipped: bool) -> None:
        self.name = "shipped" if is_shipped else "tuned"
        # The shipped adapter learned from single sentences, and its second guess is one that it doubts.
        self.reads_paragraphs = self.tries_again = not is_shipped
        self._model = model

    def load(self) -> None:
        self._model.load()

    def __call__(self, texts: Sequence[str], attempt: int) -> list[str]:
        masked = [_masked(text) for text in texts]
        # Ample for a rewrite, and an early end to an essay.
        limit = 24 + max((len(text) for text, _ in masked), default=0) // 2
        sampling = Sampling(limit, RETRY_TEMPERATURE if attempt else None, seed=attempt)
        prompts = [self._model.messages_for(text) for text, _ in masked]
        answers = self._model.complete_many(prompts, sampling)
        sure = self._is_sure(prompts, answers) if self.name == "shipped" else [True] * len(answers)
        return [
            _restored(answer.text.strip(), originals) if is_sure and answer.finish_reason != "length" else ""
            for answer, is_sure, (_, originals) in zip(answers, sure, masked, strict=True)
        ]

    def _is_sure(self, prompts: Sequence[list[Message]], answers: Sequence[Completion]) -> list[bool]:
        start, end = self._model.tokenizer.bos_token, self._model.tokenizer.eos_token
        whole = [(prompt, [start + answer.text + end]) for prompt, answer in zip(prompts, answers, strict=True)]
        return [math.exp(score) >= _LEAST_LIKELY for (score,) in option_scores(self._model, whole)]


def _masked(text: str) -> tuple[str, dict[str, str]]:
    """A small model miscopies long links, and would clean up a quotation. It gets short stand-ins."""
    originals: dict[str, str] = {}
    pieces, position = [], 0
    for match in LITERAL.finditer(text):
        if match.lastgroup == "quotation" or len(match[0]) > _SHORT_LITERAL:
            stand_in = _STAND_INS[str(match.lastgroup)].format(len(originals) + 1)
            originals[stand_in] = match[0]
            pieces += [text[position : match.start()], stand_in]
            position = match.end()
    return "".join([*pieces, text[position:]]), originals


def _restored(text: str, originals: dict[str, str]) -> str:
    return LITERAL.sub(lambda match: originals.get(match[0], match[0]), text)
