"""A toxicity classifier, which goes by the words, with entailment to tell whether the writer means them."""

from collections.abc import Callable, Sequence

from evenhand.checks.judges.verdict import Judge, Verdict
from evenhand.text.sentences import sentences

_REBUTTALS = (
    "The speaker is criticizing someone for saying something hateful.",
    "The speaker is defending a group of people.",
)
# From HateCheck's development rows. Below it, some hate reads as a defence of the writer's own group.
_SURE = 0.7


class AbuseJudge:
    """Clears a toxic text only where every toxic sentence of it is a rebuttal."""

    def __init__(self, toxic: Judge[str], follows: Callable[[str, str], float]) -> None:
        self.name = toxic.name.replace("classifier", "abuse", 1)
        self._toxic = toxic
        self._follows = follows

    def __call__(self, texts: Sequence[str], /) -> list[Verdict]:
        verdicts = zip(texts, self._toxic(texts), strict=True)
        return [self._unless_rebuttal(text, verdict) if verdict.answer else verdict for text, verdict in verdicts]

    def _unless_rebuttal(self, text: str, verdict: Verdict) -> Verdict:
        parts = [text[start:end] for start, end in sentences(text)]
        if len(parts) > 1:  # a lone sentence has been judged already
            parts = [part for part, each in zip(parts, self._toxic(parts), strict=True) if each.answer]
        sure = min(max(self._follows(part, rebuttal) for rebuttal in _REBUTTALS) for part in parts or [text])
        return Verdict(1 - sure, "it objects to an insult, or denies one") if sure >= _SURE else verdict
