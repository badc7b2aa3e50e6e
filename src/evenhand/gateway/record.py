"""What is known of one request, for its headers, its log line and the metrics."""

import logging
import re
import time
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from starlette.types import Scope

from evenhand.gateway import metrics
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.logs import log
from evenhand.gateway.policies import Policy
from evenhand.gateway.protocols import Route
from evenhand.trace import Trace


@dataclass
class RequestRecord:
    """`route` is a fixed name, since a real path may hold anything. `failure` makes an open stream's last event."""

    policy: Policy
    caller_id: str | None = None
    upstream_route: Route | None = None
    id: str = field(default_factory=lambda: f"req_{uuid.uuid4().hex}")
    started: float = field(default_factory=time.perf_counter)
    body: bytes = b""
    route: str = "other"
    status: int | None = None
    error: str | None = None
    summary: str | None = None
    trace: Trace = field(default_factory=Trace)
    answered: float | None = None
    failure: Callable[[Problem], bytes] | None = None

    @property
    def protocol(self) -> WireProtocol:
        return self.upstream_route.protocol if self.upstream_route else WireProtocol()

    @property
    def failed_stages(self) -> list[str]:
        return [stage for stage, report in self.trace.items() if report.failed]

    def failed(self, problem: Problem) -> None:
        self.error = problem.code
        metrics.ERRORS.labels(self.policy.name, problem.code).inc()

    def write(self) -> dict[str, Any]:
        """Counts and logs the request, and gives the fields of its line."""
        # 499 is nginx's status for a client that left.
        status = self.status if self.status and (self.answered or self.error) else 499
        seconds, policy = (self.answered or time.perf_counter()) - self.started, self.policy.name
        metrics.REQUESTS.labels(policy, self.route, status).inc()
        metrics.DURATION.labels(policy, self.route).observe(seconds, {"request_id": (self.caller_id or self.id)[:100]})
        metrics.count_stages(policy, self.trace)
        mentions = self.trace["neutralize"].details if "neutralize" in self.trace else []
        fields: dict[str, Any] = {
            "id": self.id,
            "caller_id": self.caller_id,
            "policy": policy,
            "route": self.route,
            "status": status,
            "seconds": round(seconds, 4),
            "code": self.error,
            "stages": self.trace.summary() or self.summary,
            "failed": self.failed_stages or None,
            "removed": Counter(each.category for each in mentions if each.removed) or None,
            "kept": Counter(each.category for each in mentions if not each.removed) or None,
        }
        log("request", logging.WARNING if self.error or self.failed_stages or status >= 500 else logging.INFO, **fields)
        return fields


def caller_id(given: str | None) -> str | None:
    """Only what looks like an id, since it goes in the log."""
    return given if given and re.fullmatch(r"[A-Za-z0-9_.:=/+|-]{1,200}", given) else None


def record_of(scope: Scope) -> RequestRecord:
    record: RequestRecord = scope["evenhand"]
    return record
