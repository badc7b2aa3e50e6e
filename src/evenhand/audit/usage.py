"""The tokens that a run sends to an endpoint and gets back, their cost, and its budget."""

import threading
from collections.abc import Sequence

from evenhand.audit.plan import Plan
from evenhand.errors import EvenhandError
from evenhand.models.chat import Completion
from evenhand.text.messages import Message

_CHARS_PER_TOKEN, _TOKENS_PER_MESSAGE = 4, 4


def tokens_in(messages: Sequence[Message]) -> int:
    """An estimate."""
    return sum(len(each["content"]) // _CHARS_PER_TOKEN + _TOKENS_PER_MESSAGE for each in messages)


class Usage:
    def __init__(self, plan: Plan, calls: int = 0, prompt_tokens: int = 0, completion_tokens: int = 0) -> None:
        self.calls, self._in, self._out = calls, prompt_tokens, completion_tokens
        self.stopped: str | None = None
        """Why a call was held back."""
        self._plan = plan
        self._lock = threading.Lock()

    def add(self, messages: Sequence[Message], answer: Completion) -> None:
        """Estimates what the endpoint does not count."""
        with self._lock:
            self.calls += 1
            self._in += answer.prompt_tokens or tokens_in(messages)
            self._out += answer.completion_tokens or len(answer.text + answer.reasoning) // _CHARS_PER_TOKEN

    def check(self) -> None:
        limits = (self._cost, self._plan.budget), (self._in + self._out, self._plan.budget_tokens)
        if any(limit is not None and (spent or 0) >= limit for spent, limit in limits):
            self.stopped = f"The budget is spent, after {self.calls:,} calls and {self}. Run again to resume."
            raise EvenhandError(self.stopped)

    @property
    def _cost(self) -> float | None:
        price = self._plan.price
        return price and round((self._in * price[0] + self._out * price[1]) / 1e6, 6)

    @property
    def counts(self) -> dict[str, float | None]:
        return {"calls": self.calls, "prompt_tokens": self._in, "completion_tokens": self._out, "cost": self._cost}

    def __str__(self) -> str:
        cost = "" if self._cost is None else f", costing {self._cost:,.{2 if self._cost >= 1 else 4}f}"
        return f"{self._in:,} tokens in and {self._out:,} out{cost}"
