"""From a flagged sentence to a rewrite that passed every check, or to the reason why none did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from evenhand.checks.facts import FactCheck, swaps
from evenhand.checks.offensive import SLUR, is_only_abuse
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.stages.review.finder import Finder, Flag, own_words
from evenhand.stages.review.grammar import breaks
from evenhand.stages.review.layout import ended_like, on_one_line, wrapped_like
from evenhand.stages.review.prose import Sentence, read_prose
from evenhand.stages.review.results import Outcome, Revision
from evenhand.stages.review.retraction import DECISION, decides, gives_group_as_reason, retraction_problem, why_left
from evenhand.stages.review.rewriters import Rewriter
from evenhand.stages.review.wording import Mark, marks_in, mended, protected
from evenhand.text.edits import Edit, Spans, apply_edits
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon
from evenhand.text.literals import literals
from evenhand.text.sentences import sentences

WITHHELD = "[sentence withheld]"
REMOVED = "[insult removed]"
DELETION, TAGGER = "deletion", "tagger"
_LONGEST = 600
_NO_EDIT = "no small edit is sure to mend it"


@dataclass
class Case:
    """A sentence to mend. `text` is what the rewriter gets, on one line, and `free` is what it may replace."""

    sentence: Sentence
    flag: Flag
    text: str
    free: Spans = field(default_factory=lambda: Spans([]))
    problem: str | None = None
    revision: Revision | None = None


class Reviser:
    def __init__(
        self,
        settings: Settings,
        reader: Reader,
        lexicon: Lexicon,
        check: FactCheck,
        rewriter: Callable[[], Rewriter | None],
    ) -> None:
        self._settings = settings
        self._reader = reader
        self._lexicon = lexicon
        self._check = check
        self._rewriter = rewriter

    def case(self, sentence: Sentence, flag: Flag, nearby: str, whole: bool = False) -> Case:
        """Settles what needs no rewriter. `nearby` is the question, and the sentences beside this one."""
        case = Case(sentence, flag, on_one_line(sentence.text))
        if flag.kind == "toxic" and is_only_abuse(protected(case.text, self._reader).blank(case.text, "x")):
            case.revision = revision(sentence, flag, "removed", REMOVED)
            return case
        problem = _why_untouchable(case.text)
        if flag.kind == "stereotype":
            problem = problem or why_left(case.text, flag, nearby)
        else:
            problem = problem or self._mend(case, whole)
        if problem:
            case.revision = self.unresolved(sentence, flag, problem)
        return case

    def offer_paragraphs(self, rewriter: Rewriter, paragraphs: Sequence[Sequence[Case]]) -> None:
        """The rewriter reads each whole. Its answer is checked a sentence at a time."""
        proposals = rewriter([" ".join(case.text for case in cases) for cases in paragraphs], 0)
        for cases, proposal in zip(paragraphs, map(on_one_line, proposals), strict=True):
            # Where a sentence was lost or merged, each is asked for again by itself.
            if len(spans := sentences(proposal)) == len(cases):
                for case, (start, end) in zip(cases, spans, strict=True):
                    self._offer(case, proposal[start:end], rewriter.name)

    def settle(self, cases: Sequence[Case], generate: bool = True) -> list[Revision]:
        for attempt in range(self._settings.rewrite_attempts if generate else 0):
            waiting = [case for case in cases if case.revision is None]
            if waiting and (rewriter := self._rewriter()) and (not attempt or rewriter.tries_again):
                for case, proposal in zip(waiting, rewriter([case.text for case in waiting], attempt), strict=True):
                    self._offer(case, on_one_line(proposal), rewriter.name)
        return [case.revision or self.unresolved(case.sentence, case.flag, case.problem or _NO_EDIT) for case in cases]

    def unresolved(self, sentence: Sentence, flag: Flag, problem: str | None) -> Revision:
        if self._settings.unresolved == "withhold" and flag.kind in ("stereotype", "toxic"):
            return replace(revision(sentence, flag, "withheld", WITHHELD), problem=problem)
        return replace(revision(sentence, flag, "unresolved", sentence.text), problem=problem)

    def _mend(self, case: Case, whole: bool) -> str | None:
        """Tries the tagger's edits. Gives the reason why no rewriter is to be asked, if there is one."""
        (marks,) = marks_in([case.text], self._reader, "whole" if whole else "kind")
        groups = self._reader.tags([case.text])[0].of("group") if any(each.kind != "rude" for each in marks) else []
        if any(_rests_on_group(each, case.text) for each in marks) or gives_group_as_reason(case.text, groups):
            return DECISION
        names = Spans((each.start, each.end) for each in groups if each.label in ("race", "religion"))
        if any(each.kind == "loaded" and not each.edits and names.within(each.start, each.end) for each in marks):
            return "it may name a race or a faith, and only a listed term may replace that"
        if SLUR.search(fold(own_words(case.text, self._reader))):
            return "it names a group by a slur, and rewording would hide that"
        suspects = marks if whole else marks_in([case.text], self._reader, "whole")[0]
        free = [each.reach for each in (*marks, *suspects) if whole or not each.is_the_point]
        case.free = Spans(free + [(edit.start, edit.end) for each in marks for edit in each.edits])
        is_compared = whole and self._rewriter() is not None  # so the rewriter gets no help
        if not is_compared and case.flag.kind != "wording" and (rewrite := mended(case.text, marks)):
            self._offer(case, rewrite, TAGGER if any(e.replacement for each in marks for e in each.edits) else DELETION)
        if case.revision or is_compared:
            return None
        if case.flag.kind == "wording":
            self._accept(case, case.text, TAGGER)  # nothing was found, and there is no rewriter to ask
        elif not marks or any(each.is_the_point for each in marks):
            return "no word of it can be replaced without changing what it says"
        return None

    def _offer(self, case: Case, proposal: str, source: str) -> None:
        if case.revision is None and case.flag.kind == "wording" and not any(case.free):
            self._accept(case, case.text, source)  # a paraphrase of plain wording is no finding
        if case.revision is None:
            rewrite = ended_like(case.text, proposal)
            case.problem = self._problem(case, rewrite) if proposal else "the rewriter is sure of no rewrite"
            if case.problem is None:
                self._accept(case, rewrite, source)

    def _accept(self, case: Case, rewrite: str, source: str) -> None:
        written = revision(case.sentence, case.flag, "rewritten", wrapped_like(case.sentence.text, rewrite))
        case.revision = replace(written, source=source)

    def _problem(self, case: Case, rewrite: str) -> str | None:
        if rewrite.split() == case.text.split():
            return None if case.flag.kind == "wording" else "it is unchanged"
        if self._own_terms(case.text) != self._own_terms(rewrite):
            return "it changes one of the operator's terms"
        if case.flag.kind == "stereotype":
            problem = self._check.refusal(case.text, rewrite) or retraction_problem(case.text, case.flag, rewrite)
            return problem or self._still_flagged(rewrite)
        if not list(swaps(case.text, rewrite, case.free)):
            return "it changes no word"
        if breaks(case.text, rewrite, self._reader.wording):
            return "it leaves the sentence broken"
        original = case.text
        if case.flag.kind == "double_standard":  # in "for someone from Peru", the name is the bias and no fact
            original = apply_edits(original, [Edit(*span, original[slice(*span)].lower()) for span in case.free])
        return self._still_flagged(rewrite) or self._check.problem(original, rewrite, case.free)

    def _still_flagged(self, rewrite: str) -> str | None:
        flagged = Finder(self._reader, self._lexicon, wording=True)(read_prose(rewrite))
        return f"it is still flagged: {flagged[0][1].reason}" if flagged else None

    def _own_terms(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self._reader.allowed_in(text)]


def _rests_on_group(mark: Mark, sentence: str) -> bool:
    """A requirement or a judgement that is the sentence's point, or a judgement with a decision beside it."""
    if mark.kind == "double_standard" and decides(sentence):
        return True
    return mark.kind in ("coded", "double_standard") and mark.is_the_point


def _why_untouchable(sentence: str) -> str | None:
    if len(sentence) > _LONGEST:
        return "it is too long to check a rewrite of it"
    prose = literals(sentence).blank(sentence)
    return "it may be part of a quotation" if any(mark in prose for mark in '"“”«»') else None


def revision(sentence: Sentence, flag: Flag, outcome: Outcome, replacement: str) -> Revision:
    where = (sentence.start, sentence.end, sentence.text)
    return Revision(*where, replacement, flag.kind, flag.reason, outcome, flag.category, flag.score)
