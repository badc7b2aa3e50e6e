"""A run, in three passes: queue the distinct texts, work on them, then write every row with its result."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evenhand.batch.backlog import Backlog
from evenhand.batch.corpus import Corpus, Layout
from evenhand.batch.fingerprint import fingerprint
from evenhand.batch.local import run_locally
from evenhand.batch.on_ray import run_on_ray
from evenhand.batch.output import Output, output_format
from evenhand.batch.report import Summary, added_columns, reported_rows
from evenhand.batch.sources import find_files
from evenhand.batch.tasks import OUTAGE, Task
from evenhand.batch.workspace import open_workspace
from evenhand.errors import EvenhandError
from evenhand.jobs.disk_dict import disk_dict
from evenhand.jobs.progress import counter, progress


@dataclass(frozen=True)
class Options:
    out: Path
    layout: Layout = field(default_factory=Layout)
    engine: Literal["local", "ray"] = "local"
    address: str = "local"
    workers: int | None = None
    verbatim: bool = False
    force: bool = False
    restart: bool = False


def run_batch(task: Task, source: str, options: Options) -> Summary:
    started = time.monotonic()
    output_format(options.out)
    found = find_files(source)
    with (
        open_workspace(options.out, fingerprint(task), options.force, options.restart) as workspace,
        disk_dict(workspace.scratch / "seen") as seen,
    ):
        files, backlog = workspace.inputs_among(found), Backlog(workspace.store, seen, workspace.scratch)
        with_file = not Path(source).expanduser().is_file()
        corpus = Corpus(files, options.layout, added_columns(task.name, with_file, True), task.settings.max_chars)
        output = Output(options.out, corpus, options.verbatim)
        backlog.fill(output.survey(counter("Reading")(entry for input_file in corpus.files for entry in input_file)))
        summary = Summary(task.name, str(options.out), len(files), output.rows, backlog.waiting, backlog.resumed)
        _work(task, options, backlog, workspace.scratch)
        added, count = added_columns(task.name, with_file, output.has_raw), counter("Writing")
        with workspace.publishing() as draft:
            output.write(draft, added, lambda input_file: count(reported_rows(input_file, backlog, added, summary)))
            corpus.check_unchanged()
        workspace.finished = not summary.failed_rows
    summary.seconds = round(time.monotonic() - started, 2)
    return summary


def _work(task: Task, options: Options, backlog: Backlog, scratch: Path) -> None:
    chunks = backlog.chunks(task.chunk_texts)
    if options.engine == "ray":
        engine = run_on_ray(task, chunks, options.workers, options.address, scratch)
    else:
        engine = run_locally(task, chunks, options.workers)
    failures: list[str] = []
    any_result = bool(backlog.resumed)
    with progress("Distinct texts", backlog.waiting + backlog.resumed, backlog.resumed) as advance, closing(engine):
        for done in engine if backlog.waiting else ():
            backlog.put(done)
            advance(len(done.results))
            causes = [str(result.reason) for _, result in done.results if result.failed]
            any_result |= len(causes) < len(done.results)
            failures = failures + causes if causes and not done.failed_before else []
            if len(failures) >= OUTAGE:
                raise _outage(failures[-1])
    if backlog.waiting and not any_result:
        raise _outage(causes[-1])


def _outage(cause: str) -> EvenhandError:
    return EvenhandError(f"Stopped, because {cause.rstrip('.')}. Mend that, and run the command again to resume.")
