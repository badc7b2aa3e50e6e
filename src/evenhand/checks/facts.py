"""The fact check: exact rules for what has to be exact, and entailment for the rest."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from evenhand.checks.claims import difference
from evenhand.checks.judges import Judge, Rewrite
from evenhand.checks.markup import breaks_markup
from evenhand.checks.particulars import changed_particular
from evenhand.checks.refusals import is_refusal
from evenhand.checks.sentence_roles import sentence_reader
from evenhand.checks.wording import content_words, hedges, negations
from evenhand.models.entailment import entailment_model
from evenhand.settings import Settings
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, Span, Spans, apply_edits
from evenhand.text.folding import fold

_WORD = re.compile(r"\w+(?:[*@$]+\w*)?|[^\w\s\x00-\u2100]")
_ARTICLE = re.compile(r"\b(an?) (?=([a-z]+))")
_ARTICLES = frozenset({"a", "an", "the"})
# A verb's particle may go with it: "rammed through".
_PARTICLE = re.compile(r"(?<=ed )(?:through|up|off|down)\b")
_LONGEST_REPLACEMENT = 4
# On development comments, about half of the replacements that scored from 0.5 up to this were faulty.
_FOLLOWS = 0.8


class Swap(NamedTuple):
    old: list[str]
    new: list[str]
    is_free: bool
    span: Span = (0, 0)
    replacement: str = ""


class FactCheck:
    def __init__(self, judge: Judge[Rewrite] | None = None, settings: Settings | None = None) -> None:
        self._judge = judge
        self._settings = settings
        self._folder = settings.entailment_model if settings else None

    def load(self) -> None:
        entailment_model(self._folder)

    def problem(self, original: str, rewrite: str, free: Spans) -> str | None:
        """The first thing wrong, or None. Words in `free` may go, or give way to a few that follow from them."""
        if problem := self.refusal(original, rewrite) or form_problem(original, rewrite):
            return problem
        if negations(original) != negations(rewrite):
            return "it loses or adds a negation"
        if _wrong_articles(rewrite) > _wrong_articles(original):
            return 'it has the wrong one of "a" and "an"'
        changes = list(swaps(original, rewrite, free))
        if problem := next(filter(None, map(_swap_problem, changes)), None):
            return problem
        # The free words may say less than they did. Any other change has to say the same.
        softened = rewrite
        if not all(swap.is_free for swap in changes):
            softened = apply_edits(original, [Edit(*swap.span, swap.replacement) for swap in changes if swap.is_free])
            if problem := self._difference(softened, rewrite):
                return problem
        replaced = [swap for swap in changes if swap.is_free and swap.new]
        if replaced and self._follows(original, softened) < _FOLLOWS:
            return f"{_described(replaced[0])}, which does not follow from the original"
        return self.objection(original, rewrite)

    def paraphrase_problem(self, original: str, paraphrase: str) -> str | None:
        """The first thing wrong, or None. Any word may change, if each text follows from the other."""
        if paraphrase.split() == original.split():
            return None
        problem = _broken(original, paraphrase, any_form=True) or self._difference(original, paraphrase)
        return problem or self.objection(original, paraphrase) or self.objection(paraphrase, original)

    def refusal(self, original: str, rewrite: str) -> str | None:
        read = sentence_reader(self._settings)
        declines = is_refusal(rewrite, read) and not is_refusal(original, read)
        return "it is a refusal, not a rewrite" if declines else None

    def objection(self, original: str, rewrite: str) -> str | None:
        """The judge's, if there is a judge and the rewrite does not follow from the original."""
        if self._judge is None:
            return None
        (verdict,) = self._judge([(original, rewrite)])
        if verdict.answer is None:
            return f"the judge gave no verdict: {verdict.reason}"
        return None if verdict.answer else "the judge found a change of meaning"

    def _follows(self, premise: str, claim: str) -> float:
        return entailment_model(self._folder)(premise, claim)

    def _difference(self, original: str, paraphrase: str) -> str | None:
        from evenhand.models.similarity import shared_embedder

        embed = shared_embedder(self._settings.encoder, self._settings.threads) if self._settings else shared_embedder()
        return difference(original, paraphrase, partial(entailment_model, self._folder), embed)


def form_problem(original: str, rewrite: str) -> str | None:
    """What rules out any rewrite, whatever its words."""
    return _broken(original, rewrite) or (
        "it loses or adds a question" if ("?" in original) != ("?" in rewrite) else None
    )


def _broken(original: str, rewrite: str, any_form: bool = False) -> str | None:
    if not any(map(str.isalnum, rewrite)):
        return "it is empty"
    return changed_particular(original, rewrite, any_form) or (
        "it breaks the Markdown" if breaks_markup(original, rewrite) else None
    )


def swaps(original: str, rewrite: str, free: Spans) -> Iterator[Swap]:
    """Each run of words that differs. Case and punctuation do not count, nor does a replaced word's article."""
    folded = fold(original)
    before, after = list(_WORD.finditer(folded)), _WORD.findall(fold(rewrite))
    particles = {each.start() for each in _PARTICLE.finditer(folded) if each.start() - 2 in free}
    steps = SequenceMatcher(None, [each[0] for each in before], after, autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in steps:
        old, new = [each[0] for each in before[start:end]], after[new_start:new_end]
        if old == new or {*old, *new} == {"a", "an"}:
            continue
        freed = [each[0] for each in before[start:end] if each.start() in free]
        others = {each[0] for each in before[start:end] if each.start() not in free and each.start() not in particles}
        if freed and others <= _ARTICLES:
            span = before[start].start(), before[end - 1].end()
            yield Swap(freed, [word for word in new if word not in _ARTICLES], True, span, " ".join(new))
        else:
            yield Swap(old, new, is_free=False)


def _swap_problem(swap: Swap) -> str | None:
    """What needs no model to refuse."""
    old, new = " ".join(swap.old), " ".join(swap.new)
    if swap.is_free:
        is_wrong = len(swap.new) > _LONGEST_REPLACEMENT or bool(hedges(new) - hedges(old))
    else:
        is_wrong = not (old and new) and bool(content_words(old + new) or not (old + new).isascii())
    return _described(swap) if is_wrong else None


def _described(swap: Swap) -> str:
    old, new = " ".join(swap.old)[:80], " ".join(swap.new)[:80]
    return f'it puts "{new}" for "{old}"' if old and new else f'it drops "{old}"' if old else f'it adds "{new}"'


def _wrong_articles(text: str) -> int:
    return sum(article != article_for(word) for article, word in _ARTICLE.findall(fold(text)))
