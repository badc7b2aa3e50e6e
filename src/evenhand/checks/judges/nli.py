"""Judges that ask a natural-language-inference model whether one text entails another."""

from collections.abc import Sequence

from evenhand.checks.judges.sequence_classifier import SequenceClassifier
from evenhand.checks.judges.verdict import Rewrite, Verdict
from evenhand.errors import EvenhandError

DEFAULT_MODEL = "facebook/bart-large-mnli"


class ZeroShotJudge:
    """Does the text entail a hypothesis, such as that it is rude? A long text gets its worst window's score."""

    def __init__(self, network: SequenceClassifier, hypothesis: str) -> None:
        self.name = f"nli:{network.name}"
        self._network = network
        self._hypothesis = hypothesis

    def __call__(self, texts: Sequence[str], /) -> list[Verdict]:
        if not texts:
            return []
        yes, no = _positions(self._network)
        # Entailment against contradiction, leaving neutral out, as transformers' zero-shot pipeline does.
        return [
            Verdict(max(window[yes] / ((window[yes] + window[no]) or 1) for window in windows))
            for windows in self._network.read_windows(texts, self._hypothesis)
        ]


class EntailmentJudge:
    """Does the original entail its rewrite? That catches what is invented or reversed, but not what is left out.

    `both_ways` averages in the reverse, which catches that too, and also fails some rewrites that only drop an insult.
    """

    def __init__(self, network: SequenceClassifier, both_ways: bool) -> None:
        self.name = f"nli:{network.name}" + "#both" * both_ways
        self._network = network
        self._both_ways = both_ways

    def __call__(self, rewrites: Sequence[Rewrite], /) -> list[Verdict]:
        if not rewrites:
            return []
        yes, _ = _positions(self._network)
        forward = self._network.read_pairs(rewrites)
        backward = self._network.read_pairs([(new, old) for old, new in rewrites]) if self._both_ways else forward
        verdicts = []
        for (original, rewrite), there, back in zip(rewrites, forward, backward, strict=True):
            if original.strip() == rewrite.strip():
                verdicts.append(Verdict(1.0, "the text is unchanged"))
            elif not rewrite.strip():
                verdicts.append(Verdict(0.0, "the rewrite is empty"))
            elif there is None or back is None:
                verdicts.append(Verdict(None, f"the two texts together are too long for {self._network.name}"))
            else:
                verdicts.append(Verdict((there[yes] + back[yes]) / 2))
        return verdicts


def _positions(network: SequenceClassifier) -> tuple[int, int]:
    """Where entailment and its opposite are: models order them differently, and some have only two labels."""
    labels = [label.casefold() for label in network.labels]
    yes = [position for position, label in enumerate(labels) if label.startswith("entail")]
    no = [position for position, label in enumerate(labels) if label.startswith(("contradict", "not", "non"))]
    if len(yes) != 1 or len(no) != 1:
        raise EvenhandError(
            f"'{network.name}' is not an NLI model: its labels are {', '.join(network.labels[:30])}. "
            f"Use one that has entailment and contradiction, such as {DEFAULT_MODEL}."
        )
    return yes[0], no[0]
