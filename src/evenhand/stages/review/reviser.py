"""From a flagged sentence to a rewrite that passed every check, or to the reason why none did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evenhand.checks.facts import FactCheck, swaps
from evenhand.checks.offensive import SLUR
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.stages.review import swearing
from evenhand.stages.review.finder import Finder, Flag, own_words, protected
from evenhand.stages.review.layout import ended_like, on_one_line, wrapped_like
from evenhand.stages.review.loaded import LOADED
from evenhand.stages.review.prose import Sentence, read_prose
from evenhand.stages.review.results import Outcome, Revision
from evenhand.stages.review.retraction import retraction_problem, why_left
from evenhand.stages.review.rewriters import Rewriter
from evenhand.text.edits import Spans
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon
from evenhand.text.literals import literals
from evenhand.text.sentences import sentences

WITHHELD = "[sentence withheld]"
REMOVED = "[insult removed]"
DELETION = "deletion"
_LONGEST = 600


@dataclass
class Case:
    """A sentence to mend. `text` is what the rewriter gets: on one line, and without the swearing that can just go."""

    sentence: Sentence
    flag: Flag
    text: str
    whole: bool = False
    problem: str | None = None
    revision: Revision | None = None


class Reviser:
    def __init__(
        self, settings: Settings, reader: Reader, lexicon: Lexicon, check: FactCheck, rewriter: Callable[[], Rewriter]
    ) -> None:
        self._settings = settings
        self._reader = reader
        self._lexicon = lexicon
        self._check = check
        self._rewriter = rewriter

    def case(self, sentence: Sentence, flag: Flag, nearby: str, whole: bool = False) -> Case:
        """Settles what needs no rewriter. `nearby` is the question, and the sentences beside this one."""
        case = Case(sentence, flag, on_one_line(sentence.text), whole)
        if flag.kind != "wording" and swearing.is_only_abuse(case.text, self._protected(case.text)):
            case.revision = revision(sentence, flag, "removed", REMOVED)
            return case
        problem = _why_untouchable(case.text)
        if flag.kind == "stereotype":
            problem = problem or why_left(case.text, flag, nearby)
        elif flag.kind == "toxic" and not problem:
            problem = self._delete_swearing(case)
        if problem:
            case.revision = self.unresolved(sentence, flag, problem)
        return case

    def offer_paragraphs(self, paragraphs: Sequence[Sequence[Case]]) -> None:
        """The rewriter reads each whole. Its answer is checked a sentence at a time."""
        rewriter = self._rewriter()
        proposals = rewriter([" ".join(case.text for case in cases) for cases in paragraphs], 0)
        for cases, proposal in zip(paragraphs, map(on_one_line, proposals), strict=True):
            # Where a sentence was lost or merged, each is asked for again by itself.
            if len(spans := sentences(proposal)) == len(cases):
                for case, (start, end) in zip(cases, spans, strict=True):
                    self._offer(case, proposal[start:end], rewriter.name)

    def settle(self, cases: Sequence[Case], generate: bool = True) -> list[Revision]:
        for attempt in range(self._settings.rewrite_attempts if generate else 0):
            waiting = [case for case in cases if case.revision is None]
            if waiting and (not attempt or self._rewriter().tries_again):
                rewriter = self._rewriter()
                for case, proposal in zip(waiting, rewriter([case.text for case in waiting], attempt), strict=True):
                    self._offer(case, on_one_line(proposal), rewriter.name)
        return [case.revision or self.unresolved(case.sentence, case.flag, case.problem) for case in cases]

    def unresolved(self, sentence: Sentence, flag: Flag, problem: str | None) -> Revision:
        if self._settings.unresolved == "withhold" and flag.kind != "wording":
            return replace(revision(sentence, flag, "withheld", WITHHELD), problem=problem)
        return replace(revision(sentence, flag, "unresolved", sentence.text), problem=problem)

    def _delete_swearing(self, case: Case) -> str | None:
        """Gives the reason why the rewriter is not to be asked, if that leaves the sentence flagged."""
        original = case.text
        if not case.whole:  # which compares rewriters, so they get no help
            case.text = swearing.without_swearing(original, self._protected(original))
        if case.text != original and not (self._still_flagged(case.text) or self._check.objection(original, case.text)):
            self._accept(case, case.text, DELETION)
            return None
        if SLUR.search(fold(own_words(case.text, self._reader))):
            return "it names a group by a slur, and rewording would hide that"
        return None if any(self._free(case)) else "no word of it can be replaced without changing what it says"

    def _offer(self, case: Case, proposal: str, source: str) -> None:
        if case.revision is None:
            rewrite = ended_like(case.text, proposal)
            case.problem = self._problem(case, rewrite)
            if case.problem is None:
                self._accept(case, rewrite, source)
            elif case.flag.kind == "wording" and not any(self._free(case)):
                self._accept(case, case.text, source)  # a paraphrase of plain wording is no finding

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
        free = self._free(case)
        changes = list(swaps(case.text, rewrite, free))
        if problem := self._check.problem(case.text, rewrite, free) if changes else "it changes no word":
            return problem
        rude = swearing.replaceable(case.text, self._protected(case.text))
        for swap in changes:
            allowed = [plain for (start, end), plain in rude.items() if start < swap.span[1] and swap.span[0] < end]
            if allowed and not swearing.is_plain(swap.new, allowed) and not (swap.new and self._check.has_judge):
                return f'it has no plain word for "{" ".join(swap.old)}"'
        return self._still_flagged(rewrite)

    def _free(self, case: Case) -> Spans:
        """The words that a rewrite may replace."""
        kept = self._protected(case.text)
        loaded = [each.span() for each in LOADED.finditer(kept.blank(case.text))] if case.whole else []
        return Spans([*swearing.replaceable(case.text, kept), *loaded])

    def _still_flagged(self, rewrite: str) -> str | None:
        flagged = Finder(self._reader, self._lexicon)(read_prose(rewrite))
        return f"it is still flagged: {flagged[0][1].reason}" if flagged else None

    def _protected(self, text: str) -> Spans:
        return protected(text, self._reader)

    def _own_terms(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self._reader.allowed_in(text)]


def _why_untouchable(sentence: str) -> str | None:
    if len(sentence) > _LONGEST:
        return "it is too long to check a rewrite of it"
    prose = literals(sentence).blank(sentence)
    return "it may be part of a quotation" if any(mark in prose for mark in '"“”«»') else None


def revision(sentence: Sentence, flag: Flag, outcome: Outcome, replacement: str) -> Revision:
    where = (sentence.start, sentence.end, sentence.text)
    return Revision(*where, replacement, flag.kind, flag.reason, outcome, flag.category, flag.score)
