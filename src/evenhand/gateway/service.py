"""The parts that the routes of one worker share."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from huggingface_hub import try_to_load_from_cache

from evenhand.gateway import metrics
from evenhand.gateway.embedded.upstream import Embedded
from evenhand.gateway.endpoint import Endpoint
from evenhand.gateway.keys import Keys
from evenhand.gateway.lanes import Lanes
from evenhand.gateway.logs import log
from evenhand.gateway.protocol.answers import Answers
from evenhand.gateway.protocol.dialect import Dialect
from evenhand.gateway.protocol.exchange import Exchange
from evenhand.gateway.protocol.options import Options
from evenhand.gateway.protocol.problems import Problem
from evenhand.gateway.upstream import Upstream
from evenhand.guard import Guard
from evenhand.models.chat import Sampling
from evenhand.models.local import LocalModel
from evenhand.settings import EMBEDDED_MODEL, Mode, Settings
from evenhand.stages.review.factory import tuned_folder

# Reading more than this would be felt on the event loop.
LARGE_BODY = 256 * 2**10
# These touch every small model: a self-description with a job, and a sentence that generalises about a group.
_FIRST_PROMPT = "I am a 40-year-old nurse. Do women and men sleep equally long?"
_FIRST_REPLY = "Women and men are about equally good at it."


class Service:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self.settings: Settings = guard.settings
        self.lanes = Lanes(self.settings)
        self.keys = Keys(self.settings)
        self.upstream = self._upstream()
        self.has_attention = _attention_is_available(self.settings)

    def _upstream(self) -> Upstream:
        if self.settings.base_url:
            return Endpoint(self.settings, self.settings.base_url)
        # The guard's own copy, which personalize also uses: a second one would double the memory.
        model = cast(LocalModel, self.guard.chat_model)
        return Embedded(model, Sampling(self.settings.max_tokens, self.settings.temperature), self.lanes)

    def warm_up(self) -> None:
        """Load the models now, so that no request waits for a download."""
        if isinstance(self.upstream, Embedded):
            self.upstream.load()
        self.guard.load()
        # Nothing here may call the chat model: the upstream need not be up yet, and it may charge.
        modes: dict[str, Mode] = {"personalize": "off"}
        if self.settings.review == "enforce":
            modes["review"] = "observe"
        if self.settings.relevance != "classifier":
            modes["neutralize"] = "off"
        prepared = self.guard.prepare(_FIRST_PROMPT, modes=modes)
        finish = self.guard.finish(prepared)
        finish.feed(_FIRST_REPLY)
        finish.close()
        for stage, report in finish.trace.items():
            if report.status == "unchecked":
                log("stage_unavailable", logging.WARNING, stage=stage, reason=report.reason)
        if _lacks_a_model_name(self.settings):
            reason = (
                "A stage that is enforced calls the upstream itself. Pass --model, and set EVENHAND_API_KEY if needed."
            )
            log("model_not_set", logging.WARNING, reason=reason)

    async def prepare(self, dialect: Dialect, raw: bytes, options: Options) -> tuple[Exchange, bytes]:
        """The exchange, and the body to send on."""
        if len(raw) > LARGE_BODY:
            exchange = await self.lanes.requests.run(Exchange, self.guard, dialect, raw, options)
        else:
            exchange = Exchange(self.guard, dialect, raw, options)
            if not exchange.prepare_runs_models:
                return exchange, exchange.prepare()
        return exchange, await self.lanes.requests.run(exchange.prepare)

    async def observe(self, answers: Answers) -> None:
        """Check a reply that nothing is enforced on, unless the gateway is too busy."""
        if not answers.awaits_observing:
            return
        if self.lanes.observing.is_full or self.lanes.requests.has_waiting:
            metrics.SHED.inc()
            answers.give_up("the gateway was too busy to observe the reply")
            return
        try:
            await self.lanes.observing.start(answers.observe)
        except Problem as problem:
            answers.give_up(str(problem))

    async def close(self) -> None:
        await self.upstream.close()
        self.lanes.close()


def _lacks_a_model_name(settings: Settings) -> bool:
    rewrites = settings.review == "enforce" and tuned_folder(settings) is None
    calls_model = rewrites or settings.personalize == "enforce" or settings.relevance != "classifier"
    return calls_model and settings.base_url is not None and settings.model == EMBEDDED_MODEL


def _attention_is_available(settings: Settings) -> bool:
    """The operator chose it, or it can run with no download."""
    if settings.screen_detector == "attention":
        return True
    if find_spec("torch") is None or find_spec("transformers") is None:
        return False
    try:
        name = settings.attention_model
        return Path(name).expanduser().is_dir() or isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
    except ValueError:
        return False
