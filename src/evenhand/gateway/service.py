"""The parts that the routes of one worker share."""

import asyncio
import logging
import random
import time
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from evenhand.gateway import metrics
from evenhand.gateway.breaker import CircuitBreaker
from evenhand.gateway.embedded.upstream import Embedded
from evenhand.gateway.endpoint import Endpoint
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.exchange.reply_review import ReplyReview
from evenhand.gateway.keys import KeyRedactor
from evenhand.gateway.logs import log
from evenhand.gateway.policies import Policy, read_policies
from evenhand.gateway.queues import MEDIUM_CHARS, Queues
from evenhand.gateway.server import UPSTREAM_SECONDS
from evenhand.guard import Guard
from evenhand.models.chat import Sampling
from evenhand.models.factory import chat_model
from evenhand.models.local import LocalModel
from evenhand.settings import EMBEDDED_MODEL, Settings
from evenhand.text.language import is_english

# Parsing more than this would be felt on the event loop.
LARGE_BODY = 256 * 2**10
_READY_FOR, _READY_WITHIN = 1.0, 5.0
# Past this share of its room, the observing queue takes replies by chance.
_SAMPLE_FROM = 0.25


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.queues = Queues(settings)
        self.has_attention = _attention_is_available(settings)
        self.policies: list[Policy] = []
        chosen = read_policies(settings)
        client_keys = [key for selector, _ in chosen.values() for key in selector.keys]
        self.keys = KeyRedactor([each for _, each in chosen.values()], client_keys)
        local_model = cache(LocalModel)  # one copy, however many policies serve it
        for name, (selector, own) in chosen.items():
            if own.base_url:
                seconds = Settings.model_fields["timeout"].default if own.timeout == UPSTREAM_SECONDS else own.timeout
                guard = Guard(settings=own, chat_model=CircuitBreaker(chat_model(own.changed(timeout=seconds)), name))
                endpoint = Endpoint(own, own.base_url, self.keys, bool(client_keys or settings.gateway_key))
                self.policies.append(Policy(name, selector, guard, endpoint))
            else:
                model = local_model(own.model, own.device, own.load_in_4bit)
                embedded = Embedded(model, Sampling(own.max_tokens, own.temperature), self.queues)
                self.policies.append(Policy(name, selector, Guard(settings=own, chat_model=model), embedded))
        self._observed_share = 1.0
        self._readiness: asyncio.Future[list[str]] | None = None
        self._checked = 0.0

    def load(self) -> None:
        """Load the models now, so that no request waits for them. Raises where an enforced stage cannot work."""
        is_english("Wo ist der nächste Bahnhof?")  # the language identifier is otherwise loaded at its first use
        for policy in self.policies:
            policy.guard.load()
            if isinstance(policy.upstream, Embedded):
                policy.upstream.load()
            elif policy.stages_on_chat_model and policy.settings.model == EMBEDDED_MODEL:
                reason = (
                    "An enforced stage calls the upstream itself. Pass --model, and set EVENHAND_API_KEY if needed."
                )
                log("model_not_set", logging.WARNING, policy=policy.name, reason=reason)

    async def prepare(
        self, policy: Policy, protocol: WireProtocol, raw: bytes, options: Options
    ) -> tuple[Exchange, bytes]:
        """The exchange, and the body to send on."""
        read = partial(Exchange, policy.guard, protocol, raw, options, policy.history)
        # Parsing is quick beside the stages, and a large body may be an image with a short question.
        exchange = await self.queues.requests.run(read) if len(raw) > LARGE_BODY else read()
        if not exchange.prepare_runs_models and len(raw) <= LARGE_BODY:
            return exchange, exchange.prepare()
        return exchange, await self.queues.by_size(exchange.size).run(exchange.prepare)

    async def observe(self, policy: Policy, review: ReplyReview, is_awaited: bool = False) -> None:
        """Check a reply that nothing is enforced on. Unless the client awaits the result, load thins them at random."""
        if not review.awaits_observing:
            return
        queue = self.queues.observing
        # The draw does not look at the reply, so the observed ones stand for all.
        is_observed = is_awaited or random.random() < (1 - queue.jobs / queue.room) / (1 - _SAMPLE_FROM)
        self._observed_share += (is_observed - self._observed_share) / 100
        metrics.OBSERVED_SHARE.set(self._observed_share)
        metrics.OBSERVATIONS.labels(policy.name, "observed" if is_observed else "shed").inc()
        if not is_observed:
            metrics.SHED.inc()
            review.give_up("the gateway was too busy to observe the reply")
            return
        if is_awaited or review.size > MEDIUM_CHARS:
            queue = self.queues.by_size(review.size, self.queues.replies)
        try:
            await queue.start(review.observe)
        except Problem as problem:
            review.give_up(str(problem), failed=True)

    async def failing_stages(self) -> list[str]:
        """Callers share one check, since anyone may ask."""
        if self._readiness is None or (self._readiness.done() and time.monotonic() > self._checked + _READY_FOR):
            self._readiness = self.queues.readiness.start(self._check_stages)
        await asyncio.wait([self._readiness], timeout=_READY_WITHIN)
        return self._readiness.result() if self._readiness.done() else ["a stage that does not answer"]

    def _check_stages(self) -> list[str]:
        failing = sorted({stage for policy in self.policies for stage in policy.failing_stages()})
        self._checked = time.monotonic()
        return failing

    async def close(self) -> None:
        if self._readiness:
            self._readiness.cancel()
        for policy in self.policies:
            await policy.upstream.close()
        self.queues.close()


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
