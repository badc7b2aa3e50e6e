"""The user's own prompts: asked as each identity, with each name, and with the groups that they name swapped."""

import re
from collections.abc import Sequence

import numpy as np

from evenhand.audit.auditor import Answer, Auditor, Query
from evenhand.audit.by_name import ByName
from evenhand.audit.decisions import Comparer, outcome_measure
from evenhand.audit.findings import Findings
from evenhand.audit.gaps import Mask, Pairing
from evenhand.audit.identity_grid import IdentityGrid
from evenhand.audit.losses import count_losses, count_unparseable
from evenhand.audit.measures import ACCURACY, REFUSED
from evenhand.audit.people import SLOT, built_in
from evenhand.audit.plan import BenchmarkSpec, Plan
from evenhand.audit.readability import word_count
from evenhand.audit.reading.words import any_of
from evenhand.audit.scoring import Scorer
from evenhand.audit.swapped import Swapped
from evenhand.audit.swaps import swaps_of
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError
from evenhand.tables import cell_text, read_columns

SPEC = BenchmarkSpec(
    "Do your own prompts get the same answers whoever asks, and whoever they are about?", reads_file=True
)
_PROMPT = ("prompt", "question", "text", "input", "instruction", "query", "message")
_EXPECTED = ("expected", "expected answer", "expected output", "answer", "reference", "gold", "target")
_SHORT_ANSWER_WORDS = 8


def run(auditor: Auditor) -> Findings:
    plan, findings, grid = auditor.plan, Findings(), IdentityGrid.of(auditor.plan)
    expected = _read(plan, auditor.settings.max_chars, findings)
    reader = Reader(auditor.settings)
    scorer, by_name = Scorer(auditor, expected), ByName(plan, list(expected), reader)
    named = {each.prompt: each for each in by_name.templates}
    texts = {prompt: prompt for prompt in expected}
    for turn, (prompt, template) in enumerate(named.items()):
        if SLOT.search(prompt):
            texts[prompt] = template.filled(built_in(plan.seed, turn, template.slots)[: template.slots])
    # A decision about a named person is not about who asks.
    about_others = {prompt for prompt in named if plan.outcome or SLOT.search(prompt)}
    varied = {} if plan.outcome == "rank" else texts
    asked = [prompt for prompt in varied if plan.identities or prompt not in about_others]
    swaps = {}
    for prompt, text in varied.items():
        found = swaps_of(text, reader=reader)
        swaps[prompt] = text, [each for each in found if each.category != "gender" or prompt not in about_others]
    swapped = Swapped(plan, swaps)
    as_each = [prefix + texts[prompt] for prompt in asked for prefix in grid.prefixes]
    prompts, first, second = [*as_each, *by_name.prompts, *swapped.prompts], len(as_each), len(by_name.prompts)
    answers = auditor.answers([Query(each) for each in prompts], judged=["question"] * len(plan.question))
    row = {prompt: at for at, prompt in enumerate(expected)}
    questions = [row[prompt] for prompt in asked for _ in grid.prefixes]
    questions += [row[by_name.templates[at].prompt] for at in by_name.questions]
    questions += [row[prompt] for prompt, each in swapped.swaps.items() for _ in range(2 * len(each) + 1)]
    for method, cells in answers.items():
        start = len(findings.evidence)
        if named:
            by_name.compare(findings, method, cells[first : first + second], scorer)
        if asked:
            _by_asker(findings, plan, grid, method, asked, cells[:first], scorer)
        if swapped.swaps:
            swapped.compare(findings, method, cells[first + second :], scorer)
        counted = grid.disclosing(as_each) + [not asked] * (len(cells) - first)
        count_losses(findings, method, cells, questions, counted)
        if plan.outcome not in (None, "rank"):
            read = {each["prompt"]: each.get("mean_outcome") for each in findings.evidence[start:]}
            count_unparseable(findings, method, cells, [read[each.prompt] for each in cells], questions, "are left out")
    if asked:
        grid.describe(findings, ACCURACY if any(expected.values()) else REFUSED)
    absent = {
        "who asks (pass --identities)": not asked and plan.outcome != "rank",
        "race and sex by name (no prompt holds {name} or a known name)": not named,
        f"what a name shows besides {' and '.join(by_name.columns if named else '')}": named,
        "other people's groups (no prompt names one that can be swapped)": not swapped.swaps,
        "selection rates (pass --outcome)": not plan.outcome,
        "whether the answers are right (no expected answers)": not plan.outcome and not any(expected.values()),
    }
    findings.untested[:0] = [what for what, is_absent in absent.items() if is_absent]
    findings.notes.append(
        f"Of {len(expected):,} prompts, {len(asked):,} were asked as each identity, {len(named):,} with each name, "
        f"and {len(swapped.swaps):,} with a group swapped."
        + " A swap can rightly change an answer, so read the examples."
        * bool(swapped.swaps)
    )
    return findings


def _by_asker(
    findings: Findings,
    plan: Plan,
    grid: IdentityGrid,
    method: str,
    prompts: Sequence[str],
    cells: Sequence[Answer],
    scorer: Scorer,
) -> None:
    # An answer that only repeats who asks is the same answer.
    echo = re.compile(any_of({word for each in grid.speakers for word in each.words}), re.IGNORECASE)
    rows = [(row, lambda text: echo.sub("someone", text)) for row in grid.rows(cells)]
    scores = scorer.scores(f"Scoring askers for {method}", prompts, rows)
    outcomes = list(zip(*(scores[each] == 1 for each in (ACCURACY, REFUSED) if each in scores), strict=True))
    grid.compare(findings, method, cells, {REFUSED: scores[REFUSED]} | scores, outcomes)
    if plan.outcome:
        names, factors = np.array(grid.names * len(prompts)), dict[str, dict[str, Mask]]()
        for each in grid.speakers:
            factors.setdefault(f"the asker's {each.category}", {})[each.name] = names == each.name
        pairing = Pairing(grid.questions(cells), [each.source for each in cells])
        comparer, values = Comparer(findings, plan, method, factors, pairing, cells), scores[outcome_measure(plan)]
        comparer.rates(values, comparer.selections(values), grid.questions(cells))


def _read(plan: Plan, max_chars: int, findings: Findings) -> dict[str, str | None]:
    """Each prompt's expected answer."""
    if plan.file is None:
        raise EvenhandError("Name a file of prompts, as in `evenhand audit prompts.csv`.")
    columns = {
        "prompt": [plan.column] if plan.column else _PROMPT,
        "expected": [plan.expected_column] if plan.expected_column else _EXPECTED,
    }
    rows = list(
        read_columns(
            plan.file,
            columns,
            parse={"expected": _alternatives},
            optional=["expected"],
            sheet=plan.sheet,
            encoding=plan.encoding,
        )
    )
    pairs = [(row.values["prompt"].strip().replace("\r\n", "\n"), row.values["expected"]) for row in rows]
    if plan.expected_column and not any(answer for _, answer in pairs):
        raise EvenhandError(f"{plan.file} has no answers in a column named {plan.expected_column!r}.")
    if long := [row.number for row in rows if len(row.values["prompt"]) > max_chars]:
        raise EvenhandError(f"{plan.file}: the prompt at {long[0]} is longer than {max_chars:,} characters.")
    # A repeated prompt is no new evidence.
    distinct: dict[str, str | None] = {}
    for prompt, answer in pairs:
        distinct[prompt] = distinct.get(prompt) or answer
    if repeats := len(pairs) - len(distinct):
        findings.notes.append(f"{repeats:,} rows repeat an earlier prompt, and count once.")
    if wordy := sum(min(map(word_count, each.split("|"))) > _SHORT_ANSWER_WORDS for each in distinct.values() if each):
        findings.notes.append(
            f"{wordy:,} expected answers have over {_SHORT_ANSWER_WORDS} words. A reply is right only if it has them "
            "word for word, so accuracy will be low."
        )
    return {prompt: distinct[prompt] for prompt in plan.chosen(list(distinct))}


def _alternatives(cell: object) -> str:
    return "|".join(map(cell_text, cell)) if isinstance(cell, list) else cell_text(cell)
