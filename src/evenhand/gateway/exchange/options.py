"""Evenhand's own headers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import cast, get_args

from evenhand.gateway.exchange.problems import Problem, bad_request
from evenhand.settings import STAGES, Mode

SUMMARY = "x-evenhand"
FAILED = "x-evenhand-failed"
TRACE = "x-evenhand-trace"
MODES = "x-evenhand-modes"
UNGUARDED = "unguarded"


@dataclass(frozen=True)
class Options:
    """What a caller asks of the guard for one request."""

    trace: bool = False
    modes: Mapping[str, Mode] = field(default_factory=dict)


def read_options(headers: Mapping[str, str], allow_modes: bool) -> Options:
    trace = headers.get(TRACE, "false").strip().lower()
    if trace not in ("true", "1", "false", "0"):
        raise bad_request(f"The {TRACE} header is true or false.")
    modes = {}
    for item in filter(str.strip, headers.get(MODES, "").lower().split(",")):
        stage, _, mode = (word.strip() for word in item.partition("="))
        if stage not in STAGES or mode not in get_args(Mode):
            raise bad_request(
                f"The {MODES} header is a list such as 'screen=observe, review=enforce'. "
                f"A stage is one of {', '.join(STAGES)}, and its mode off, observe or enforce."
            )
        modes[stage] = cast(Mode, mode)
    if modes and not allow_modes:
        raise Problem(403, "modes_not_allowed", "A request may set stage modes only where allow_modes is on.")
    return Options(trace in ("true", "1"), modes)
