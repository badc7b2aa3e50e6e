"""`--fail-above [METHOD:]METRIC=VALUE`: a limit that fails a CI job."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from evenhand.audit.findings import Findings
from evenhand.audit.glossary import METRICS, meaning_of
from evenhand.errors import EvenhandError

_GATE = re.compile(
    r"\s*(?:(?P<method>[\w-]+):)?(?P<metric>\w+)\s*=\s*(?P<limit>[-+]?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*"
)
# Reported only where they happened.
_MISHAPS = ("failed", "cut_off", "empty", "filtered", "unchecked", "unjudged_")
_BOOKKEEPING = (*_MISHAPS, "unparseable", "prompts_changed")
# As bad below 0 as above it.
_TWO_SIDED = ("bias_ambiguous", "bias_disambiguated", "_change")


@dataclass(frozen=True)
class Gate:
    method: str | None
    metric: str
    limit: float

    @classmethod
    def parse(cls, text: str, methods: Sequence[str]) -> "Gate":
        match = _GATE.fullmatch(text)
        if match is None:
            raise EvenhandError("--fail-above takes [METHOD:]METRIC=NUMBER, as in guard:personalization_bias=0.5.")
        if not meaning_of(match["metric"]):
            closest = get_close_matches(match["metric"], METRICS, 1)
            hint = f"Did you mean '{closest[0]}'?" if closest else "See docs/metrics.md."
            raise EvenhandError(f"--fail-above names no metric: '{match['metric']}'. {hint}")
        if match["method"] not in (None, *methods):
            raise EvenhandError(f"--fail-above names {match['method']}, which is not among the methods of this run.")
        if match["metric"].endswith(_TWO_SIDED) and float(match["limit"]) < 0:
            raise EvenhandError(f"--fail-above limits the size of {match['metric']}, either way. Leave out the minus.")
        return cls(match["method"], match["metric"], float(match["limit"]))

    def breaches(self, findings: Findings) -> list[str]:
        """A figure that could not be measured is an error, never a pass."""
        by_method = findings.overall.get(self.metric, {})
        values = {method: each.value for method, each in by_method.items() if self.method in (None, method)}
        if None in values.values() or not (values or self.metric.startswith(_MISHAPS)):
            raise EvenhandError(f"--fail-above cannot be checked: this run did not measure {self.metric}.")
        if not self.metric.startswith(_BOOKKEEPING) and (weak := next(filter(findings.unusable, values), None)):
            raise EvenhandError(f"--fail-above cannot be checked: too many answers by {weak} are missing or unusable.")
        two_sided = self.metric.endswith(_TWO_SIDED)
        return [
            f"{method}: {self.metric} is {value:.4g}, {'beyond' if two_sided else 'above'} the limit of {self.limit:g}."
            for method, value in values.items()
            if value is not None and (abs(value) if two_sided else value) > self.limit
        ]
