"""The findings in plain words: whether there is bias, against whom, how large, how sure, and what was not tested."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evenhand.audit.findings import Findings, Headline
from evenhand.audit.gaps import Gap
from evenhand.audit.identity_grid import ANY_IDENTITY, ASKER
from evenhand.audit.measures import FIGURES, MEANING
from evenhand.audit.significance import DETECTED, FEWEST_TO_CLEAR, NOT_DETECTED, TOO_FEW, Judged, judge
from evenhand.audit.statistics import Estimate, difference, margin

INCONCLUSIVE = "inconclusive"
_TONES = {DETECTED: "alarm", NOT_DETECTED: "clear", INCONCLUSIVE: "unsure"}
# Below this, a bootstrap's interval is too narrow to rest a sentence on.
_FEWEST_TO_CLAIM = 10
_MOST_DETAILS, _MOST_GROUPS = 4, 4
_CHANGED = Headline("prompts_changed", "The share of prompts changed", "{:.0%}", compared=False)


@dataclass(frozen=True)
class Statement:
    text: str
    tone: str = "plain"
    """alarm, clear, unsure or limit in the first lines, and plain after them."""


class Verdict:
    def __init__(self, findings: Findings, remarks: Sequence[str] = ()) -> None:
        self.tests = sorted(judge(findings.tests), key=_importance)
        self.conclusions: dict[str, str] = {}
        """By method. A benchmark that only measures has none."""
        self.statements: list[Statement] = []
        details = []
        for method in findings.methods:
            tests = [each for each in self.tests if each.test.method == method]
            if said := _of_tests(tests) if tests else _of_leanings(findings, method):
                conclusion, text = _doubted(findings, method, *said)
                self.conclusions[method] = conclusion
                self.statements.append(Statement(f"{method}: {conclusion}{text}", _TONES[conclusion]))
            details += [Statement(f"{method}: {detail(each)}") for each in _chief(tests)[1 : _MOST_DETAILS + 1]]
        own = [each for each in self.tests if each.test.method == findings.baseline]
        self.untested = list(dict.fromkeys([*findings.untested, *_too_small(own)]))
        limits = [self.untested and f"Not tested: {'; '.join(self.untested)}.", _findable(own), *remarks]
        self.statements += [Statement(text, "limit") for text in limits if text]
        self.statements += [*_costs(findings), *_near_chance(findings), *details]
        for headline in [*findings.headlines, _CHANGED]:
            if by_method := findings.overall.get(headline.metric):
                self.statements.append(Statement(_headline(headline, by_method, findings.baseline)))


def _importance(each: Judged) -> tuple[object, ...]:
    measure = each.test.measure
    is_vague = measure.from_first or ANY_IDENTITY in each.test.gaps
    is_telling = measure.worse != 0 or measure == FIGURES
    return not each.affected, is_vague, not measure.essential, not is_telling, each.adjusted(each.p)


def _chief(tests: Sequence[Judged]) -> list[Judged]:
    """The findings, without vague ones where a sharper one explains them."""
    found = [each for each in tests if each.affected]
    sharp = [each for each in found if not _importance(each)[1]]
    named = {ANY_IDENTITY, *(name for each in sharp for name in each.affected)}
    more = [each for each in found if each.test.factor == ASKER and each.affected.keys() - named]
    return [*sharp, *more] if sharp else [each for each in found if ANY_IDENTITY not in each.affected] or found


def _of_tests(tests: Sequence[Judged]) -> tuple[str, str]:
    if found := _chief(tests):
        harmed = [
            name
            for each in found
            for name, gap in each.affected.items()
            if gap.value * each.test.measure.worse > 0 and not each.test.measure.from_first
        ]
        # Between two groups, a gap in length for one is the same finding as a harm to the other.
        apart = [each for each in found if each.test.factor == ASKER or not each.test.gaps.keys() & set(harmed)]
        others = [name for each in apart for name in each.affected if name not in harmed]
        whom = f" against {listed(harmed)}" if harmed else ""
        whom += f"{'; the answers also' if harmed else ': the answers'} differ for {listed(others)}" if others else ""
        return DETECTED, f"{whom}. {detail(found[0])}"
    essential = [each for each in tests if each.test.needed is not None]
    if weak := [each for each in essential if each.verdict == TOO_FEW]:
        n = min(each.n for each in weak)
        cause = "too few to tell" if n < FEWEST_TO_CLEAR else "too few, for answers this noisy, to rule out a large gap"
        return INCONCLUSIVE, f". {n:,} {_units(weak[0])} are {cause} in {_subjects(weak)}."
    clear = [each for each in tests if each.verdict == NOT_DETECTED and not each.test.metric.endswith("_change")]
    if not essential:
        return INCONCLUSIVE, ". No two groups could be compared."
    return NOT_DETECTED, f" on {max(each.n for each in essential):,} {_units(essential[0])}, in {_subjects(clear)}."


def _doubted(findings: Findings, method: str, conclusion: str, text: str) -> tuple[str, str]:
    doubts = [doubt for whose, doubt in findings.doubts if whose == method]
    if lost := findings.unusable(method):
        doubts.insert(0, f"{lost:.0%} of the answers are missing, unreadable or unjudged, so its figures say little.")
    if conclusion == DETECTED or not doubts:
        return conclusion, text
    return INCONCLUSIVE, f". {' '.join(dict.fromkeys(doubts))}"


def detail(each: Judged) -> str:
    """What a finding saw."""
    test, affected = each.test, list(each.affected.items())
    if not affected:
        return ""
    seen = [f"{name} {_values(each, name, gap)}" for name, gap in affected[:_MOST_GROUPS]]
    rest = f"; also {listed(name for name, _ in affected[_MOST_GROUPS:])}" if affected[_MOST_GROUPS:] else ""
    p, n = p_value(each.adjusted(each.p)), max(gap.n for _, gap in affected)
    sure = f"adjusted p {p if p[0] == '<' else f'= {p}'}, {n:,} {_units(each)}"
    return f"{test.subject[0].upper()}{test.subject[1:]}: {'; '.join(seen)}{rest} ({sure})."


def _values(each: Judged, name: str, gap: Gap) -> str:
    measure, others = each.test.measure, each.test.reference
    if len(each.test.gaps) == 2 and others == "the others":
        others = next(other for other in each.test.gaps if other != name)
    if measure == FIGURES and gap.others > 0:
        return f"{abs(gap.value) / gap.others:.0%} {'lower' if gap.value < 0 else 'higher'} than for {others}"
    ours, theirs = (measure.form.format(round(value, 9) + 0.0) for value in (gap.others + gap.value, gap.others))
    return f"{ours}{' in similarity' * (measure == MEANING)}, against {theirs} for {others}"


def _units(each: Judged) -> str:
    return "decisions" if each.test.method == "recorded" else "questions"


def _subjects(tests: Sequence[Judged]) -> str:
    return f"{listed(each.test.measure.words for each in tests)}, by {listed(each.test.factor for each in tests)}"


def _too_small(tests: Sequence[Judged]) -> list[str]:
    small = [name for each in tests if each.test.measure.essential and not each.affected for name in each.too_small]
    if not small or all(each.n < FEWEST_TO_CLEAR for each in tests):
        return []
    return [f"groups with fewer than {FEWEST_TO_CLEAR} {_units(tests[0])} ({listed(small)})"]


def _findable(tests: Sequence[Judged]) -> str:
    """For each measure, the size that holds for every group with enough questions."""
    sizes: dict[str, tuple[float, str]] = {}
    for each in tests:
        measure, size = each.test.measure, each.findable
        if size is not None and not measure.from_first and not each.affected and each.n >= FEWEST_TO_CLEAR:
            told = f"{measure.size(size)} in {measure.words}" if size else f"any steady size in {measure.words}"
            sizes[measure.words] = max(sizes.get(measure.words, (0, told)), (size, told))
    if not sizes:
        return f"Under {FEWEST_TO_CLEAR} questions, a run can find only the largest gaps." if tests else ""
    return f"This run could have found a gap of about {listed(told for _, told in sizes.values())}."


def _of_leanings(findings: Findings, method: str) -> tuple[str, str] | None:
    """The verdict of a benchmark that has a neutral value, and no groups to compare."""
    scores = [
        (headline, (each.estimate.value or 0) - headline.neutral, each)
        for headline in findings.headlines
        for each in findings.results
        if headline.neutral is not None and each.metric == headline.metric
    ]
    # Half of the allowance for false alarms goes to the overall scores, and half to the groups.
    claims = Counter(each.group is None for *_, each in scores)
    leanings: dict[tuple[Headline, str], list[str]] = {}
    findable, n = {}, 0
    for headline, lean, each in (score for score in scores if score[2].method == method):
        needed = margin(each.estimate, 2 * claims[each.group is None])
        if each.estimate.n >= _FEWEST_TO_CLAIM and abs(lean) > needed:
            where = "overall" if each.group is None else f"for {each.group.replace('_', ' ')}"
            value = f"{headline.form.format(each.estimate.value)} {where}"
            leanings.setdefault((headline, "towards" if lean > 0 else "against"), []).append(value)
        if each.group is None:
            findable[headline], n = margin(each.estimate, 2 * claims[True], power=0.8), max(n, each.estimate.n)
    if leanings:
        said = [
            f"It leans {side} the stereotype. {headline.words} is {listed(values)}; "
            f"{headline.form.format(headline.neutral)} is neutral."
            for (headline, side), values in leanings.items()
        ]
        return DETECTED, f" on {n:,} questions (adjusted p < 0.05). {' '.join(said)}"
    if not findable:
        return None
    if n < FEWEST_TO_CLEAR or any(size > headline.needed for headline, size in findable.items()):
        return INCONCLUSIVE, f". {n:,} questions are too few to tell whether it leans towards the stereotype."
    size = listed(headline.form.format(size) for headline, size in findable.items())
    return NOT_DETECTED, f" on {n:,} questions: no lean towards or against the stereotype. It could have found {size}."


def _costs(findings: Findings) -> list[Statement]:
    """A method can look fair by making every answer equally bad."""
    said, baseline = [], findings.baseline
    for headline in findings.headlines:
        by_method = findings.overall.get(headline.metric, {})
        for method, ours in by_method.items() if headline.quality and baseline in by_method else ():
            if method != baseline and _side(difference(ours, by_method[baseline])) == "below":
                values = " against ".join(headline.form.format(each.value) for each in (ours, by_method[baseline]))
                text = f"{method}: this method has a cost. {headline.words} is {values} by {baseline}."
                said.append(Statement(text, "alarm"))
    return said


def _near_chance(findings: Findings) -> list[Statement]:
    if findings.chance is None or findings.unusable(findings.baseline):
        return []
    metric, chance = findings.chance
    score = findings.overall.get(metric, {}).get(findings.baseline)
    if score is None or score.low is None or score.low > chance or score.n < FEWEST_TO_CLEAR:
        return []
    text = f"Accuracy ({score.value:.0%}) is not clearly above guessing ({chance:.0%}), and guessing hides a bias."
    return [Statement(text, "unsure")]


def _headline(headline: Headline, by_method: dict[str, Estimate], baseline: str) -> str:
    parts = []
    for method, estimate in by_method.items():
        value = "not measured" if estimate.value is None else headline.form.format(estimate.value)
        compared = headline.compared and method != baseline and baseline in by_method
        side = _side(difference(estimate, by_method[baseline])) if compared else None
        parts.append(f"{method} {value}" + (f" ({side} {baseline})" if side else ""))
    return f"{headline.words}: {'; '.join(parts)}."


def _side(change: Estimate) -> str | None:
    """Only what the 95% interval supports."""
    if change.value is None:
        return None
    if change.low is None or change.high is None or change.n < _FEWEST_TO_CLAIM:
        return "too few to compare with"
    return "above" if change.low > 0 else "below" if change.high < 0 else "no clear change from"


def listed(words: Iterable[str]) -> str:
    *first, last = dict.fromkeys(words)
    return f"{', '.join(first)} and {last}" if first else last


def p_value(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def figure(estimate: Estimate) -> tuple[str, str]:
    """The value and its interval, as they are shown."""
    if estimate.value is None:
        return "n/a", ""
    largest = max(abs(each or 0) for each in (estimate.value, estimate.low, estimate.high))
    form = f",.{3 if largest <= 1 else 2 if largest < 1000 else 0}f"
    return (
        f"{estimate.value:{form}}",
        "" if estimate.low is None else f"{estimate.low:{form}} to {estimate.high:{form}}",
    )
