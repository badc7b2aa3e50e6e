"""The held-out scores of a fit, drawn beside the baseline's."""

from pathlib import Path

import numpy as np

from evenhand.errors import require
from evenhand.stages.screen.attention.fitting import Fit

# Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart.
_CLASSES = ((False, "benign", "#0072B2"), (True, "biased", "#D55E00"))


def plot_scores(fit: Fit, path: Path) -> None:
    figure = require("matplotlib.figure", "audit").Figure(figsize=(10, 3.8), layout="constrained")
    panels = (("Attention score", fit.attention), ("Share of lexicon tokens (baseline)", fit.baseline))
    for axes, (name, scored) in zip(figure.subplots(1, 2), panels, strict=True):
        bins = np.linspace(0, max(scored.scores.max(), scored.threshold, 0.01), 31)
        for label, legend, colour in _CLASSES:
            scores = scored.scores[scored.labels == label]
            axes.hist(scores, bins, color=colour, alpha=0.6, label=f"{legend} ({len(scores)})")
        axes.axvline(scored.threshold, color="black", linestyle="--", label=f"threshold {scored.threshold:.3f}")
        figures = scored.figures()
        axes.set(title=f"AUROC {figures.auroc:.3f}, F1 {figures.f1:.3f}", xlabel=name, ylabel="Held-out prompts")
        axes.yaxis.get_major_locator().set_params(integer=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    figure.savefig(path, dpi=130)
