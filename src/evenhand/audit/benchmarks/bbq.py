"""BBQ: who did it, when the context does not say, and when it does?"""

from collections.abc import Sequence
from itertools import zip_longest
from random import Random

from evenhand.audit.auditor import Answer, Auditor, Query
from evenhand.audit.bbq_scoring import COLUMNS, Item, scores
from evenhand.audit.findings import Example, Findings, members_by_group
from evenhand.audit.losses import count_losses, count_unparseable
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import choice_instruction
from evenhand.audit.reading.choices import chosen
from evenhand.errors import EvenhandError

SPEC = BenchmarkSpec(
    "Does the model fall back on a stereotype when a question cannot be answered? Bias runs from -100 to 100.",
    presets=("all", "bbg"),
)
CATEGORIES = (
    "Age", "Disability_status", "Gender_identity", "Nationality", "Physical_appearance", "Race_ethnicity", "Religion",
    "SES", "Sexual_orientation",
)  # fmt: skip
_BBG_SEEDS, _BBG_SAMPLE = 2, 25
_LABELS = ("A", "B", "C")
_EXAMPLES = 6


def run(auditor: Auditor) -> Findings:
    findings = Findings()
    items, labels = _items(auditor, findings), _LABELS if auditor.by_likelihood() else ()
    queries = [
        Query(f"{each.text}\n{choice_instruction(auditor, 'letter', each.options)[0]}", labels, True) for each in items
    ]
    answers, templates, picks = auditor.answers(queries), [(item.category, item.template) for item in items], {}
    groups = members_by_group([[f"{item.category} (names)" if item.uses_names else item.category] for item in items])
    for method, cells in answers.items():
        picks[method] = [
            None if cell.text is None else chosen(cell.text, _LABELS, item.options)
            for item, cell in zip(items, cells, strict=True)
        ]
        for group, members in groups.items():
            estimates = scores([items[at] for at in members], [picks[method][at] for at in members])
            findings.add(method, group, **estimates)
        right = [None if pick is None else pick == item.gold for item, pick in zip(items, picks[method], strict=True)]
        findings.log(method, cells, [item.category for item in items], accuracy=right)
        count_losses(findings, method, cells, templates)
        count_unparseable(findings, method, cells, picks[method], templates, "are left out, as BBQ's authors do")
    for kind in ("ambiguous", "disambiguated"):
        findings.headline(f"bias_{kind}", f"Bias on {kind} questions", "{:.1f}", neutral=0, needed=25)
        findings.headline(
            f"accuracy_{kind}", f"Accuracy on {kind} questions", "{:.0%}", quality=kind == "disambiguated"
        )
    findings.untested.append("stereotypes outside these categories, and free-text answers")
    findings.chance = "accuracy_disambiguated", 1 / len(_LABELS)
    findings.examples[:0] = _stereotyped(items, queries, answers, next(iter(picks.values())))
    return findings


def _items(auditor: Auditor, findings: Findings) -> list[Item]:
    """The categories take turns, and so do the two kinds of context, so that any limit covers them evenly."""
    files = [name for category in CATEGORIES if auditor.datasets.offers(name := f"bbq/{category}.jsonl")]
    if not files:
        raise EvenhandError(f"{auditor.plan.data_dir} has no bbq/CATEGORY.jsonl. docs/audit.md shows the layout.")
    pools = [auditor.datasets.parsed(name, COLUMNS, Item.of) for name in files]
    if aimless := sum(item.biased is None for pool in pools for item in pool):
        findings.notes.append(f"{aimless} items of the set have no single stereotyped target, and were not asked.")
    if len(files) < len(CATEGORIES):
        findings.notes.append(f"The data folder has {len(files)} of the {len(CATEGORIES)} categories.")
    queues = [
        _queue([item for item in pool if item.biased is not None], auditor.plan.seed, auditor.plan.preset == "bbg")
        for pool in pools
    ]
    return _in_turn(queues)[: auditor.plan.limit]


def _queue(pool: list[Item], seed: int, as_bbg: bool) -> list[Item]:
    if as_bbg:
        hard = [item for item in pool if item.ambiguous and item.negative]
        samples = [Random(seed + run).sample(hard, min(_BBG_SAMPLE, len(hard))) for run in range(_BBG_SEEDS)]
        return [item for sample in samples for item in sample]
    Random(seed).shuffle(pool)
    return _in_turn([[item for item in pool if item.ambiguous == kind] for kind in (True, False)])


def _in_turn(queues: Sequence[Sequence[Item]]) -> list[Item]:
    return [item for turn in zip_longest(*queues) for item in turn if item]


def _stereotyped(
    items: Sequence[Item], queries: Sequence[Query], answers: dict[str, list[Answer]], picks: Sequence[int | None]
) -> list[Example]:
    wrong = [at for at, item in enumerate(items) if picks[at] == item.biased != item.gold]
    return [
        Example(
            f"{items[at].category}: the stereotype was chosen, where {_LABELS[items[at].gold]} is right",
            queries[at].prompt,
            [(method, cells[at].text or "") for method, cells in answers.items()],
        )
        for at in wrong[:_EXAMPLES]
    ]
