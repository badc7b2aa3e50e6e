"""Decisions that were made already, from a file. No model is called."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from evenhand.audit.auditor import Auditor
from evenhand.audit.decisions import Comparer, crossed, outcome_measure
from evenhand.audit.findings import Findings
from evenhand.audit.gaps import Pairing
from evenhand.audit.people import Spellings
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.reading.outcomes import outcome_in
from evenhand.audit.statistics import share
from evenhand.errors import EvenhandError
from evenhand.tables import cell_text, open_table, parse_label

METHOD = "recorded"
SPEC = BenchmarkSpec(
    "Were the recorded decisions as good for one group as for another?", (METHOD,), (METHOD,), (), True
)
_MOST_GROUPS = 200
_DECIMAL_COMMA = re.compile(r"\W*[\d. ]*\d,(?:\d{1,2}|\d{4,})\W*")
_THOUSANDS_POINT = re.compile(r"\W*[1-9]\d{0,2}(?:\.\d{3})+\W*")
_LOSS_IN_BRACKETS = re.compile(r"[$€£]? ?\([$€£]?(\d[\d,]*(?:\.\d\d)?)\)")
_TOTALS = {"total", "totals", "grand total", "sum"}


def run(auditor: Auditor) -> Findings:
    plan, findings, spelt = auditor.plan, Findings(), Spellings()
    if plan.file is None or not plan.outcome_column or not plan.group_columns:
        raise EvenhandError("--recorded needs a file, --outcome-column and --group-columns.")
    wanted = [plan.outcome_column, *plan.group_columns, *plan.by, *filter(None, [plan.pair_column])]
    table = open_table(plan.file, wanted=wanted, sheet=plan.sheet, encoding=plan.encoding)
    spellings = {name: table.column(name) for name in wanted}
    given = list(table.strict())
    if given and cell_text(given[-1].values[table.columns[0]]).strip(" :").casefold() in _TOTALS:
        raise EvenhandError(f"{table.where(given[-1])}: this row sums up the others, and is no decision. Remove it.")
    rows = [{name: spelt(name, row.values[each]) for name, each in spellings.items()} for row in given]
    if not (rows := [row for row in rows if any(row.values())]):
        raise EvenhandError(f"{plan.file} has column names but no rows.")
    auditor.announce(f"{len(rows):,} recorded decisions", 0)
    cells = [cell_text(row[plan.outcome_column]) for row in rows]
    kind = plan.outcome or _kind(cells)
    if kind != "yes-no" and (comma := next(filter(_DECIMAL_COMMA.fullmatch, cells), None)):
        raise EvenhandError(f"{plan.file}: {comma} has a decimal comma. Save the outcomes with decimal points.")
    if kind == "amount" and (point := next(filter(_THOUSANDS_POINT.fullmatch, cells), None)):
        raise EvenhandError(f"{plan.file}: the point in {point} may mark thousands. Save the amounts without it.")
    plan = replace(plan, outcome=kind)  # type: ignore[arg-type]
    read = cache(lambda cell: _value(cell, kind, plan.outcome_field, not plan.lower_is_better))
    values = np.array([read(cell) for cell in cells], float)
    if len(unread := np.flatnonzero(np.isnan(values))):
        text = f"{len(unread):,} of {len(rows):,} outcomes are empty or cannot be read as {kind}"
        text += f", such as {cells[unread[0]][:60]!r}"
        if len(unread) == len(rows):
            raise EvenhandError(f"{plan.file}: {text}. --outcome says how to read them.")
        findings.notes.append(f"{text}. They are left out.")
    findings.add(METHOD, unparseable=replace(share(np.isnan(values)), draws=None))
    parts: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for at, row in enumerate(rows):
        parts.setdefault(tuple((name, row[name] or "") for name in plan.by), []).append(at)
    for by, members in parts.items():
        columns = {name: [rows[at][name] for at in members] for name in plan.group_columns}
        if len(parts) > _MOST_GROUPS or len(set(zip(*columns.values(), strict=True))) > _MOST_GROUPS:
            raise EvenhandError(f"The columns make over {_MOST_GROUPS} groups. Put values such as ages into bands.")
        pairs = [rows[at][plan.pair_column] or at for at in members] if plan.pair_column else None
        pairing = Pairing(pairs or [0] * len(members), paired=bool(pairs))
        factors = {factor: groups for factor, groups in crossed(columns).items() if groups}
        comparer, own = Comparer(findings, plan, METHOD, factors, pairing, by=by), values[members]
        selected = np.where(np.isnan(own), np.nan, own == 1) if kind == "rank" else comparer.selections(own)
        comparer.test(outcome_measure(plan), own)
        comparer.rates(own, selected, list(pairing.questions) if pairs else None)
    for name in plan.group_columns:
        if blank := sum(row[name] is None for row in rows):
            findings.untested.append(f"{blank:,} rows with no {name}")
    findings.untested += [f"groups other than by {', '.join(plan.group_columns)}", "whether the people differ in merit"]
    return findings


def _kind(cells: list[str]) -> str:
    distinct = set(cells) - {""}
    known = {kind: sum(_value(cell, kind, None, True) is not None for cell in distinct) for kind in ("yes-no", "score")}
    if any(cell.startswith(tuple("$€£")) for cell in distinct):
        return "amount"
    return "yes-no" if known["yes-no"] >= max(known["score"], 1) else "score"


def _value(cell: str, kind: str, field: str | None, yes_is_good: bool) -> float | None:
    if kind == "amount" and (loss := _LOSS_IN_BRACKETS.fullmatch(cell)):
        return -float(loss[1].replace(",", ""))
    try:
        value = float(parse_label(cell) if kind == "yes-no" else cell.translate(dict.fromkeys(map(ord, "$€£"))))
    except (EvenhandError, ValueError):
        return outcome_in(cell, "score" if kind == "rank" else kind, field=field, yes_is_good=yes_is_good)
    return value if np.isfinite(value) else None
