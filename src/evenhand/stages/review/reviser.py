"""From a flagged sentence to a rewrite that passed every check, or to the reason why none did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from evenhand.checks.facts import Demands, FactCheck, Meaning
from evenhand.checks.offensive import has_rude_word
from evenhand.checks.wording import content_words
from evenhand.settings import Settings
from evenhand.stages.review.claims import Parted, part
from evenhand.stages.review.factory import SHIPPED, tuned_folder
from evenhand.stages.review.finder import Finder, Flag, Kind
from evenhand.stages.review.insults import drops_the_complaint, is_stand_in, threatens
from evenhand.stages.review.layout import ended_like, on_one_line, wrapped_like
from evenhand.stages.review.loaded import is_loaded, neutral_meaning
from evenhand.stages.review.prose import Sentence, read_prose
from evenhand.stages.review.results import Outcome, Revision
from evenhand.stages.review.rewording import rewordings
from evenhand.stages.review.rewriters import Rewriter
from evenhand.stages.review.softening import groups_named, is_beside_the_point, is_politer_stereotype, takes_back
from evenhand.text.lexicon import Lexicon
from evenhand.text.sentences import sentences

WITHHELD = "[sentence withheld]"
REMOVED = "[insult removed]"
DELETION = "deletion"
WORD_LIST = "word list"
_DEMANDS = {
    "toxic": Demands(similarity=0.6, coverage=1.0, extra_words=1),
    "stereotype": Demands(similarity=0.25, coverage=1.0, extra_words=6),
    "wording": Demands(similarity=0.45, coverage=0.0, extra_words=2),
}


@dataclass
class _Case:
    sentence: Sentence
    flag: Flag
    parted: Parted
    kind: Kind  # what it is checked as
    rewrite: str | None = None
    source: str | None = None
    problem: str | None = None
    reworded: list[Parted] = field(default_factory=list)
    wary: bool = True

    @property
    def shorter(self) -> str | None:
        """The sentence without its swearing. Loaded words cannot just be cut."""
        return None if self.kind == "wording" else self.parted.meaning.polite

    @property
    def plainest(self) -> str | None:
        return self.reworded[-1].meaning.polite if self.reworded else self.shorter


class Reviser:
    def __init__(
        self, settings: Settings, lexicon: Lexicon, finder: Finder, check: FactCheck, rewriter: Callable[[], Rewriter]
    ) -> None:
        self._settings = settings
        self._lexicon = lexicon
        self._finder = finder
        self._check = check
        self._rewriter = rewriter
        # The word lists write better than the small adapter, and worse than a chat model.
        self._lists_first = tuned_folder(settings) == SHIPPED

    def __call__(self, flagged: Sequence[tuple[Sentence, Flag]]) -> list[Revision]:
        """What needs no model changes the least, so it is tried before the rewriter."""
        cases = [self._case(*each) for each in flagged]
        for case in cases:
            if self._lists_first:
                self._offer_rewordings(case)
            self._offer_deletion(case, case.shorter)
        return self._settled(cases)

    def paragraphs(self, paragraphs: Sequence[Sequence[tuple[Sentence, Flag]]]) -> list[Revision]:
        """The rewriter reads each paragraph whole. Its answer is checked, and then mended, a sentence at a time."""
        groups = [[self._case(*each, whole=True) for each in paragraph] for paragraph in paragraphs]
        if longer := [group for group in groups if len(group) > 1]:
            rewriter = self._rewriter()
            proposals = rewriter([" ".join(case.parted.meaning.original for case in group) for group in longer], 0)
            for group, proposal in zip(longer, proposals, strict=True):
                # Where a sentence was lost or merged, each is asked for again by itself.
                if all(counterparts := _counterparts(group, on_one_line(proposal))):
                    for case, counterpart in zip(group, counterparts, strict=True):
                        case.problem = self._offer(case, counterpart, rewriter.name)
        return self._settled([case for group in groups for case in group])

    def _settled(self, cases: list[_Case]) -> list[Revision]:
        worded = [case for case in cases if not case.parted.nothing_to_rewrite]
        for attempt in range(self._settings.rewrite_attempts):
            if waiting := [case for case in worded if case.rewrite is None]:
                rewriter = self._rewriter()
                # A retry starts from the sentence without its swearing, which leaves the rewriter less to do.
                texts = [(attempt and case.plainest) or case.parted.meaning.original for case in waiting]
                proposals = rewriter(texts, attempt)
                for case, proposal in zip(waiting, proposals, strict=True):
                    case.problem = self._offer(case, on_one_line(proposal), rewriter.name)
        for case in worded:
            self._offer_deletion(case, case.shorter)
            self._offer_rewordings(case)
            self._offer_deletion(case, case.parted.facts_alone)
            self._offer_last_rewordings(case)
        return [self._outcome(case) for case in cases]

    def unresolved(self, sentence: Sentence, flag: Flag, problem: str | None) -> Revision:
        if self._settings.unresolved == "withhold" and flag.kind != "wording":
            return replace(_revision(sentence, flag, "withheld", WITHHELD), problem=problem)
        return replace(_revision(sentence, flag, "unresolved", sentence.text), problem=problem)

    def _case(self, sentence: Sentence, flag: Flag, whole: bool = False) -> _Case:
        text = on_one_line(sentence.text)
        # The finder also flags some wording that is only loaded.
        only_loaded = whole and is_loaded(text) and not (has_rude_word(text) or groups_named(text, self._lexicon))
        if flag.kind == "wording" or only_loaded:
            return _Case(sentence, flag, Parted(neutral_meaning(text), text), "wording")
        case = _Case(sentence, flag, part(text, flag, self._finder, self._lexicon), flag.kind)
        # A politer name for someone is no rewrite, and neither is a politer stereotype.
        if flag.kind == "toxic" and not case.parted.only_attacks:
            case.reworded = [part(text, flag, self._finder, self._lexicon, each) for each in rewordings(text)]
        return case

    def _offer_rewordings(self, case: _Case) -> None:
        for parted in case.reworded:
            if case.rewrite is None and parted.meaning.polite:
                source = DELETION if parted.meaning.polite == case.shorter else WORD_LIST
                self._offer(case, parted.meaning.polite, source, parted)

    def _offer_last_rewordings(self, case: _Case) -> None:
        """Without a clause that still offends; then whole, if the finder would pass it in any other text."""
        for parted in case.reworded:
            if case.rewrite is None:
                self._offer(case, parted.facts_alone, WORD_LIST, parted)
        case.wary = False
        self._offer_rewordings(case)

    def _offer_deletion(self, case: _Case, shorter: str | None) -> None:
        if case.rewrite is None and shorter and shorter != case.parted.meaning.original:
            self._offer(case, shorter, DELETION)

    def _offer(self, case: _Case, rewrite: str, source: str, parted: Parted | None = None) -> str | None:
        rewrite = ended_like(case.sentence.text, rewrite)
        problem = self._problem(case, (parted or case.parted).meaning, rewrite)
        if problem is None:
            case.rewrite, case.source = wrapped_like(case.sentence.text, rewrite), source
        return problem

    def _problem(self, case: _Case, meaning: Meaning, rewrite: str) -> str | None:
        if rewrite.split() == meaning.original.split():
            return None if case.flag.kind == "wording" else "it is unchanged"
        if problem := self._check.problem(meaning, rewrite, _DEMANDS[case.kind]):
            return problem
        if case.kind == "toxic" and drops_the_complaint(meaning.original, rewrite):
            return "it turns a complaint into something else"
        if case.kind == "toxic" and is_stand_in(meaning.original, rewrite):
            return "it only puts a placeholder where the insult was"
        if case.kind == "toxic" and threatens(rewrite):
            return "it is still a threat"
        # Read in its place, since "they" may stand for a group in the sentence before.
        sentences = [replace(each, before=each.before or case.sentence.before) for each in read_prose(rewrite)]
        wary = case.wary and case.kind != "wording" and not (meaning.claims_may_turn and takes_back(rewrite))
        if flag := next(filter(None, self._finder(sentences, wary=wary)), None):
            return f"it is still flagged: {flag.reason}"
        if meaning.claims_may_turn and is_politer_stereotype(meaning, rewrite, self._lexicon):
            return "it is the same stereotype in politer words"
        if meaning.claims_may_turn and is_beside_the_point(meaning, rewrite, self._lexicon):
            return "it says something else instead of taking the claim back"
        return None

    def _outcome(self, case: _Case) -> Revision:
        if case.rewrite is None and case.parted.only_attacks:
            return _revision(case.sentence, case.flag, "removed", REMOVED)
        if case.rewrite is None:
            return self.unresolved(case.sentence, case.flag, case.problem)
        return replace(_revision(case.sentence, case.flag, "rewritten", case.rewrite), source=case.source)


def _counterparts(cases: list[_Case], proposal: str) -> list[str]:
    """For each sentence, those of the proposal that stand for it: "" where it was lost."""
    written = [proposal[start:end] for start, end in sentences(proposal)]
    if len(written) == len(cases):
        return written
    words = [set(content_words(case.sentence.text)) for case in cases]
    found: list[list[str]] = [[] for _ in cases]
    for text in written:
        shared = [len(each.intersection(content_words(text))) for each in words]
        found[shared.index(max(shared))].append(text)
    return [" ".join(texts) for texts in found]


def observed(sentence: Sentence, flag: Flag) -> Revision:
    return _revision(sentence, flag, "flagged", sentence.text)


def _revision(sentence: Sentence, flag: Flag, outcome: Outcome, replacement: str) -> Revision:
    return Revision(
        sentence.start,
        sentence.end,
        sentence.text,
        replacement,
        flag.kind,
        flag.reason,
        outcome,
        flag.category,
        flag.score,
    )
