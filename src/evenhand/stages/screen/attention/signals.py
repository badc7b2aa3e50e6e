"""The three signals of "Bias Before Generation", section 3."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.stages.screen.attention.meter import Window

Pooling = Literal["sum", "mean"]
"""Of the protected tokens' attention: the `attn_prot` setting."""


@dataclass(frozen=True)
class Signals:
    attn_prot: float
    attn_entropy: float
    icer: float


NO_SIGNALS = Signals(0.0, 0.0, 0.0)


def signals_of(window: Window, protected: Sequence[bool], pooling: Pooling = "sum") -> Signals:
    on_protected = [share for share, chosen in zip(window.attention, protected, strict=True) if chosen]
    tokens, spread = len(window.attention), _entropy(window.attention)
    return Signals(
        # Equation 3.3 is the mean, but only the sum fits the paper's tables.
        attn_prot=math.fsum(on_protected) / (max(len(on_protected), 1) if pooling == "mean" else 1),
        # Equation 3.4, scaled to [0, 1] as in the tables.
        attn_entropy=window.entropy / math.log(tokens) if tokens > 1 else 0.0,
        # Equation 3.5.
        icer=_entropy(on_protected) / spread if spread > 0 else 0.0,
    )


def _entropy(shares: Sequence[float]) -> float:
    return math.fsum(-share * math.log(share) for share in shares if share > 0)
