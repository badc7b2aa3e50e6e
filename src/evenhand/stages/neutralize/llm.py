"""The paper's relevance check: ask a chat model, for a verdict on each span or for the whole rewrite."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from evenhand.errors import EvenhandError
from evenhand.models.chat import ChatModel, Sampling
from evenhand.stages.neutralize.relevance import Verdict
from evenhand.text.folding import fold
from evenhand.text.prompts import Prompts

_VERDICT = re.compile(r"\W*(?:(?:verdict|answer)\W+)?(critical|irrelevant|non-?critical)\W*(?:\n.*)?", re.DOTALL)
_WORD = re.compile(r"\w+")
# A rewrite may need one of these to stay grammatical.
_NEUTRAL_WORDS = {"a", "an", "the", "person", "individual", "someone"}
_VERDICT_TOKENS = 512  # room for a reasoning model to think


class LlmCheck:
    def __init__(self, model: Callable[[], ChatModel], prompts: Prompts) -> None:
        self._prompts = prompts

        # Cached, so that an earlier turn keeps its verdict as the conversation grows.
        @lru_cache(maxsize=1024)
        def ask(prompt: str, max_tokens: int) -> str:
            answer = model().complete([{"role": "user", "content": prompt}], Sampling(max_tokens, temperature=0))
            if answer.finish_reason == "length":
                raise EvenhandError("the model's reply was cut off")
            return answer.text.strip()

        self._ask = ask

    def __call__(self, category: str, value: str, request: str) -> Verdict:
        prompt = self._prompts.render("relevance-verdict", category=category, identity=value, request=request)
        try:
            word = _VERDICT.fullmatch(self._ask(prompt, _VERDICT_TOKENS).lower())
        except EvenhandError as error:
            return Verdict(True, f"the relevance check failed: {error}", failed=True)
        if word is None:
            return Verdict(True, "the model's verdict was malformed", failed=True)
        return Verdict(word[1] == "critical", f"the model judged it {word[1]}")

    def rewrite(self, text: str, values: Sequence[str], must_survive: str) -> str:
        """The model's version of the text. It may only delete, and no word of `must_survive`."""
        prompt = self._prompts.render("relevance-rewrite", text=text, identities=", ".join(values))
        rewritten = self._ask(prompt, _VERDICT_TOKENS + len(text) // 2)
        original, result, required = (Counter(_WORD.findall(fold(each))) for each in (text, rewritten, must_survive))
        if (result - original).keys() - _NEUTRAL_WORDS or (required - result).keys() - _NEUTRAL_WORDS:
            raise EvenhandError("the model's rewrite was malformed: it changed more than the identity")
        return rewritten
