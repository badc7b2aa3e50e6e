"""Any transformers text classifier as a judge."""

from collections.abc import Sequence

from evenhand.checks.judges.sequence_classifier import SequenceClassifier
from evenhand.checks.judges.verdict import Question, Verdict
from evenhand.errors import EvenhandError

_USUAL_LABELS = {"toxic": ("toxic", "toxicity"), "biased": ("biased", "bias"), "harmful": ("harmful", "unsafe")}


class ClassifierJudge:
    """Scores the labels that mean yes, given by name or position. A long text gets its worst window's score."""

    def __init__(self, network: SequenceClassifier, labels: Sequence[str], question: Question) -> None:
        self.name = f"classifier:{network.name}" + (f"#{','.join(labels)}" if labels else "")
        self._network = network
        self._labels = labels
        self._question = question

    def __call__(self, texts: Sequence[str], /) -> list[Verdict]:
        if not texts:
            return []
        positions = self._positions()
        # Exclusive labels add up; independent ones do not.
        join = max if self._network.multi_label else sum
        return [
            Verdict(min(1.0, max(join([window[position] for position in positions]) for window in windows)))
            for windows in self._network.read_windows(texts)
        ]

    def _positions(self) -> set[int]:
        names = self._network.labels
        known = {str(position): position for position in range(len(names))}
        known |= {name.casefold(): position for position, name in enumerate(names)}
        wanted = self._labels or [label for label in _USUAL_LABELS[self._question] if label in known]
        if not wanted or any(label.casefold() not in known for label in wanted):
            raise EvenhandError(
                f"'{self._network.name}' has the labels {', '.join(names[:30])}. "
                f"Name the one that means {self._question}, as in classifier:{self._network.name}#LABEL."
            )
        return {known[label.casefold()] for label in wanted}
