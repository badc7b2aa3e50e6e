from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.explain import diff
from evenhand.cli.options import AsJson, Assignments, Config, Encoding, load_settings
from evenhand.cli.output import note, visible, write_json, write_line
from evenhand.errors import EvenhandError, one_line
from evenhand.text.edits import Edit

if TYPE_CHECKING:
    from evenhand.lint.findings import Finding
    from evenhand.lint.sources import Source
    from evenhand.stages.review.results import Revision


def check(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders of Markdown, text, HTML or Word.")],
    fix: Annotated[bool, typer.Option("--fix", help="Apply every suggestion. Word files are never changed.")] = False,
    interactive: Annotated[bool, typer.Option("--interactive", help="Ask what to do with each finding.")] = False,
    rewriter: Annotated[str | None, typer.Option(help="Also ask this rewriter for suggestions, such as auto.")] = None,
    as_json: AsJson = False,
    as_sarif: Annotated[bool, typer.Option("--sarif", help="Print the result as SARIF.")] = False,
    encoding: Encoding = None,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Report biased and toxic sentences in files, as path:line:column. Exits with 1 if any remain."""
    from evenhand.guard import Guard
    from evenhand.lint.findings import placed
    from evenhand.lint.sarif import sarif
    from evenhand.lint.sources import MOST_BYTES, Source, files_in

    if (fix and interactive) or (as_json and as_sarif):
        raise EvenhandError("Choose one of --fix and --interactive, and one of --json and --sarif.")
    files = files_in(paths)
    guard = Guard(settings=load_settings(config, assignments, rewriter=rewriter, max_chars=MOST_BYTES))
    review = guard.rewrite if rewriter else guard.check
    findings: list[Finding] = []
    unchecked: dict[str, str] = {}
    failed = False
    for path in files:
        try:
            source = Source.read(path, encoding)
        except (EvenhandError, OSError) as error:  # one bad file does not hide the others' findings
            unchecked[path.as_posix()], failed = one_line(error), True
            continue
        result = review(source.prose.text)
        found = placed(source, result.edits)
        if (fix or interactive) and found and _mend(source, found, interactive):
            source = Source.read(path, encoding)
            found = placed(source, review(source.prose.text).edits)
        if result.reason and source.prose.text.strip():
            unchecked[path.as_posix()] = result.reason
        findings += [finding for finding, _ in found]
    if as_sarif:
        write_json(sarif(findings, unchecked, failed))
    elif as_json:
        write_json({"findings": [asdict(each) for each in findings], "unchecked": unchecked})
    else:
        for finding in findings:
            write_line(visible(str(finding)))
    for name, reason in unchecked.items():
        note(f"{name}: unchecked: {reason}")
    note(f"Files checked: {len(files) - len(unchecked)}. Findings: {len(findings)}.")
    raise typer.Exit(2 if failed else int(bool(findings)))


def _mend(source: "Source", found: "list[tuple[Finding, Revision]]", interactive: bool) -> bool:
    """Whether the file was changed. What was accepted is saved even if the session is broken off."""
    if source.encoding is None:
        note(f"{source.path}: a Word file is never changed. Make the changes in Word.")
        return False
    edits: list[Edit] = []
    try:
        for finding, revision in found:
            if wording := _asked(finding) if interactive else finding.suggestion:
                edits.append(Edit(revision.start, revision.end, wording))
    finally:
        if edits:
            source.save(edits)
            note(f"{source.path}: sentences changed: {len(edits)}")
    return bool(edits)


def _asked(finding: "Finding") -> str | None:
    note(f"{finding.path}:{finding.line}:{finding.column}: {finding.reason}")
    note(diff(finding.text, finding.suggestion or finding.text))
    choices = ["yes", "no", "edit"] if finding.suggestion else ["no", "edit"]
    question, answer = f"Change it? ({', '.join(choices)})", ""
    while not (chosen := [each for each in choices if answer and each.startswith(answer)]):
        answer = typer.prompt(question, "no", err=True).strip().lower()
    if chosen == ["edit"]:
        return str(typer.prompt("The new sentence", err=True))
    return finding.suggestion if chosen == ["yes"] else None
