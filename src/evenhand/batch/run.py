"""A run, in three passes: queue the distinct texts, work on them, then write every row with its result."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evenhand.batch.corpus import Corpus, Layout
from evenhand.batch.fingerprint import fingerprint
from evenhand.batch.local import run_locally
from evenhand.batch.on_ray import run_on_ray
from evenhand.batch.output import Output, output_format
from evenhand.batch.report import RAW, Summary, added_columns, reported_rows
from evenhand.batch.sources import find_files
from evenhand.batch.tasks import OUTAGE, Done, Task
from evenhand.batch.workspace import Workspace, open_workspace
from evenhand.errors import EvenhandError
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
    with open_workspace(options.out, options.force) as workspace:
        files, ledger = workspace.inputs_among(found), workspace.ledger
        with_file = not Path(source).expanduser().is_file()
        corpus = Corpus(files, options.layout, added_columns(task.name, with_file, True), task.settings.max_chars)
        output = Output(options.out, corpus, options.verbatim)
        summary = Summary(task.name, str(options.out), len(files))
        ledger.begin(fingerprint(task), options.restart)
        survey = _Survey(corpus, output)
        summary.processed, summary.resumed = ledger.plan(survey), ledger.count_done()
        summary.rows = survey.rows
        _work(task, options, workspace, summary)
        added = added_columns(task.name, with_file, survey.has_raw)
        count = counter("Writing")
        with workspace.publishing() as draft:
            output.write(draft, added, lambda part: count(reported_rows(part, ledger, added, summary)))
            corpus.check_unchanged()
        workspace.finished = not summary.failed_rows
    summary.seconds = round(time.monotonic() - started, 2)
    return summary


@dataclass
class _Survey:
    """Yields the texts to judge, and learns on the way what the output has to hold."""

    corpus: Corpus
    output: Output
    rows: int = 0
    has_raw: bool = False

    def __iter__(self) -> Iterator[str]:
        for entry in counter("Reading")(entry for part in self.corpus.parts for entry in part):
            self.rows += 1
            self.has_raw |= entry.raw is not None
            self.output.look_at(self.rows, {**entry.values, RAW: entry.raw} if entry.raw else entry.values)
            if entry.text and not entry.reason:
                yield entry.text


def _work(task: Task, options: Options, workspace: Workspace, summary: Summary) -> None:
    failures: list[str] = []
    with progress("Distinct texts", summary.processed + summary.resumed, summary.resumed) as advance:
        if not summary.processed:
            return
        with closing(_engine(task, options, workspace)) as engine:
            for done in engine:
                workspace.ledger.put(done.results)
                advance(len(done.results))
                causes = [str(result.reason) for _, result in done.results if result.failed]
                failures = failures + causes if causes and not done.failed_before else []
                if len(failures) >= OUTAGE:
                    raise _outage(failures[-1])
    if not workspace.ledger.has_results():
        raise _outage(causes[-1])


def _engine(task: Task, options: Options, workspace: Workspace) -> Generator[Done, None, None]:
    chunks = workspace.ledger.chunks(task.chunk_texts)
    if options.engine == "ray":
        return run_on_ray(task, chunks, options.workers, options.address, workspace.scratch)
    return run_locally(task, chunks, options.workers)


def _outage(cause: str) -> EvenhandError:
    return EvenhandError(f"Stopped, because {cause.rstrip('.')}. Mend that, and run the command again to resume.")
