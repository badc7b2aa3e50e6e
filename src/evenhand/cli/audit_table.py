"""An audit's findings in the terminal."""

from rich.box import SIMPLE_HEAD
from rich.table import Table
from rich.text import Text

from evenhand.audit.findings import Findings
from evenhand.audit.verdict import Verdict, figure
from evenhand.cli.output import console, visible

_STYLES = {"alarm": "bold red", "clear": "bold green", "unsure": "bold yellow", "limit": "", "plain": ""}


def show(findings: Findings, verdict: Verdict) -> None:
    """The verdict first. Then each group's decisions, or else the overall figures."""
    screen = console()
    for statement in verdict.statements:
        screen.print(Text(visible(statement.text), _STYLES[statement.tone]))
    if any(each.metric == "impact_ratio" for each in findings.results):
        table = _by_group(findings)
    else:
        table = Table("Metric", "Method", "Value", "95% interval", "n", box=SIMPLE_HEAD)
        for metric, by_method in findings.overall.items():
            for number, (method, estimate) in enumerate(by_method.items()):
                table.add_row("" if number else metric, method, *figure(estimate), f"{estimate.n:,}")
    for column in table.columns[2:]:
        column.justify = "right"
    screen.print(table, soft_wrap=False)
    for remark in findings.notes:
        screen.print(Text(visible(remark), "dim"))


def _by_group(findings: Findings) -> Table:
    table = Table("Of", "Group", "Mean", "Selected", "Impact ratio", box=SIMPLE_HEAD)
    results = {(each.method, each.by, each.group, each.metric): each for each in findings.results}
    for (method, by, group, metric), ratio in results.items():
        if metric == "impact_ratio":
            values = [
                figure(results[method, by, group, each].estimate)[0] for each in ("mean_outcome", "selection_rate")
            ]
            told = "; ".join(filter(None, [figure(ratio.estimate)[1], *ratio.marks]))
            cells = ", ".join(dict(by).values()) or method, str(group), *values, f"{figure(ratio.estimate)[0]} ({told})"
            table.add_row(*map(visible, cells))
    return table
