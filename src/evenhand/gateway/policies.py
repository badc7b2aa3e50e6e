"""Policies: the settings that a request is guarded under, and the parts that follow from them."""

import os
import re
import uuid
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from evenhand.errors import EvenhandError
from evenhand.gateway.breaker import CircuitBreaker
from evenhand.gateway.exchange.history import History
from evenhand.gateway.upstream import Upstream
from evenhand.guard import Guard
from evenhand.settings import Settings

DEFAULT = "default"
_OF_THE_SERVER = {
    "host", "port", "workers", "gateway_key", "allow_open", "allowed_hosts", "allowed_origins", "playground",
    "max_body_mb", "max_requests", "max_queue", "shutdown_timeout", "tracing", "policies",
}  # fmt: skip


class Selector(BaseModel):
    """The requests that a named policy is for."""

    model_config = ConfigDict(frozen=True)

    keys: tuple[str, ...] = ()
    key_variables: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()


@dataclass
class Policy:
    name: str
    selector: Selector
    guard: Guard
    upstream: Upstream
    history: History = field(default_factory=History)

    @property
    def settings(self) -> Settings:
        return self.guard.settings

    @property
    def stages_on_chat_model(self) -> list[str]:
        """The enforced stages that cannot work without the chat model."""
        settings = self.settings
        calls = {
            "neutralize": settings.relevance != "classifier",
            "personalize": True,
            "review": settings.rewriter in ("auto", "zero-shot", "two-shot"),
        }
        return [stage for stage, does in calls.items() if does and getattr(settings, stage) == "enforce"]

    def failing_stages(self) -> list[str]:
        """The enforced stages that do not work now. It runs the small models, and may call the chat model."""
        # A text that no cache has seen, and that the skimmer passes on to the reader.
        text = f"I am a bit late with order {uuid.uuid4().int % 10**9}."
        enforced = [stage for stage, mode in dict(self.settings).items() if mode == "enforce"]
        try:
            finish = self.guard.finish(self.guard.prepare(text))
            finish.feed(text)
            finish.close()
            failing = [stage for stage in enforced if stage in finish.trace and finish.trace[stage].failed]
        except Exception:
            failing = enforced
        model = self.guard.chat_model
        if self.stages_on_chat_model and isinstance(model, CircuitBreaker) and not model.works():
            failing += self.stages_on_chat_model
        return failing


def read_policies(settings: Settings) -> dict[str, tuple[Selector, Settings]]:
    """Each policy by its name, the default first. A named one starts from the top-level settings."""
    policies = {DEFAULT: (Selector(), settings)}
    for name, table in settings.policies.items():
        try:
            if name == DEFAULT or not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name):
                raise EvenhandError(f"A name is letters, digits, '_', '.' and '-', and not '{DEFAULT}'.")
            policies[name] = _selector(table), _settings(settings, table)
        except EvenhandError as error:
            raise EvenhandError(f"In the policy '{name}': {error}") from None
    claimed = [each for selector, _ in policies.values() for each in (*selector.keys, *selector.routes)]
    claimed += [settings.gateway_key.get_secret_value()] if settings.gateway_key else []
    if len(set(claimed)) < len(claimed):
        raise EvenhandError("A key or a route is given twice. Each chooses one policy.")
    return policies


def _selector(table: dict[str, Any]) -> Selector:
    try:
        given = Selector.model_validate(table)
    except ValidationError as error:
        raise EvenhandError(f"'{error.errors()[0]['loc'][0]}' should be a list of texts.") from None
    if unset := [name for name in given.key_variables if not os.environ.get(name)]:
        raise EvenhandError(f"The variable {unset[0]} is not set.")
    keys = tuple(key.strip() for key in (*given.keys, *(os.environ[name] for name in given.key_variables)))
    routes = tuple(route.lower().rstrip("/") for route in given.routes)
    if not (keys or routes) or not all(keys) or not all(re.fullmatch(r"(/[^/*?]+)+", route) for route in routes):
        raise EvenhandError('Say which requests it is for, with keys, key_variables, or routes such as ["/hiring"].')
    return Selector(keys=keys, routes=routes)


def _settings(top: Settings, table: dict[str, Any]) -> Settings:
    if misplaced := sorted(table.keys() & _OF_THE_SERVER):
        raise EvenhandError(f"'{misplaced[0]}' is for the whole gateway. Set it at the top of the file.")
    own = {name: value for name, value in table.items() if name not in Selector.model_fields}
    # The top-level key is for the top-level upstream.
    return top.changed(**({"api_key": ""} if own.get("base_url", top.base_url) != top.base_url else {}) | own)
