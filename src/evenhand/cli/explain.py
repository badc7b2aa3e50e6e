"""Showing in a terminal what a stage did, and why. Marks carry the meaning where there is no colour."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from rich.text import Text

from evenhand.cli.output import note, visible
from evenhand.text.edits import DIFF_TOKEN
from evenhand.trace import StageReport

if TYPE_CHECKING:
    from evenhand.stages.neutralize.mentions import Mention
    from evenhand.stages.review.results import Revision
    from evenhand.stages.screen.screen import Finding

_CONTEXT = 120


def diff(before: str, after: str) -> Text:
    """Word by word, as `[-removed-]{+added+}`. Long unchanged stretches are shortened."""
    old, new = DIFF_TOKEN.findall(visible(before)), DIFF_TOKEN.findall(visible(after))
    # A letter that only regains its capital is not worth a mark.
    matcher = SequenceMatcher(None, [token.lower() for token in old], [token.lower() for token in new])
    shown = Text()
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal":
            shown.append(added if len(added) < 3 * _CONTEXT else f"{added[:_CONTEXT]} … {added[-_CONTEXT:]}")
            continue
        shown.append(f"[-{removed}-]" if removed else "", "red")
        shown.append(f"{{+{added}+}}" if added else "", "green")
    return shown


def mention_lines(mentions: Iterable["Mention"], observed: bool = False) -> list[Text]:
    removed = ("would remove" if observed else "removed", "red")
    return [
        Text.assemble(
            "  ",
            removed if each.removed else ("kept", "yellow"),
            visible(f' {each.category} "{each.text}": {each.reason}'),
        )
        for each in mentions
    ]


def finding_lines(findings: Sequence["Finding"]) -> list[Text]:
    lines = []
    for finding in findings:
        sentence = Text(visible(" ".join(finding.text.split())))
        sentence.highlight_words([finding.group] if finding.group else [], "bold underline")
        about = visible(f' {finding.category} "{finding.group}" ({finding.score:.2f}): ')
        lines.append(Text.assemble("  ", ("flagged", "red"), about, sentence))
    return lines


def revision_lines(revisions: Iterable["Revision"]) -> list[Text]:
    lines = []
    for each in revisions:
        colour = "green" if each.outcome in ("rewritten", "removed") else "yellow"
        source = f" (by {each.source})" if each.source else ""
        lines.append(Text.assemble("  ", (each.outcome, colour), visible(f"{source}: {each.reason}")))
        lines.append(Text.assemble("    ", diff(each.text, each.replacement)))
        if each.problem:
            lines.append(Text(visible(f"    not rewritten: {each.problem}")))
    return lines


def explain_stage(stage: str, report: StageReport) -> None:
    if stage == "neutralize":
        lines = mention_lines(report.details, report.mode == "observe")
    elif stage == "screen":
        lines = finding_lines(report.details)
    elif stage == "review":
        lines = revision_lines(report.details)
    else:
        lines = [Text(visible(f"  {problem}")) for problem in report.details]
    for line in lines:
        note(line)
    if report.reason:
        note(f"  {stage} {report.status}: {report.reason}")
