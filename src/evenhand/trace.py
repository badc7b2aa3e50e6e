"""The record of what each stage did to one request."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class StageReport:
    """One stage's outcome. In observe mode, `status` is what the stage would have done.

    `failed` tells a fault from a text that the stage does not judge, such as one in another language.
    """

    status: str
    reason: str | None = None
    details: list[Any] = field(default_factory=list)
    alert: str | None = None
    mode: str = "off"
    seconds: float = field(default=0.0, compare=False)
    failed: bool = False


class Trace(dict[str, StageReport]):
    """Stage reports by stage name, in the order that the stages ran."""

    def summary(self) -> str:
        """Statuses alone, so safe for a log or a header: `neutralize=removed, screen=flagged (observe)`.

        Mask is listed only where it is on.
        """
        return ", ".join(
            f"{stage}={report.status}" + (" (observe)" if report.mode == "observe" else "")
            for stage, report in self.items()
            if (stage, report.status) != ("mask", "off")
        )

    def to_dict(self) -> dict[str, Any]:
        """The whole trace as JSON data. It quotes the user's words, so treat it as personal data."""
        return {stage: asdict(report) for stage, report in self.items()}
