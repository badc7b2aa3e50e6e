import json
import resource
import signal
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

import pytest

from evenhand import EvenhandError
from evenhand.batch.backlog import Backlog
from evenhand.batch.output import Output
from evenhand.batch.tasks import Task
from tests.batch.corpora import PLAIN, batch, numbered, read, start, wait_for, wait_for_results, write_lines
from tests.upstreams import Raw

ROWS = numbered(12)


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.setattr(Task, "chunk_texts", 4)
    return write_lines(tmp_path / "in.jsonl", ROWS), tmp_path / "out.jsonl"


def assert_whole(out, rows=ROWS):
    found = read(out)
    assert [{key: row[key] for key in rows[0]} for row in found] == rows
    assert [row["evenhand_status"] == "flagged" for row in found] == ["women" in row["text"] for row in rows]
    assert not list(out.parent.glob(".*"))


def stop_after(monkeypatch, owner, method, source, out):
    """A run that ends, as if killed, once this method has run."""
    real = getattr(owner, method)

    def fatal(*arguments):
        real(*arguments)
        raise EvenhandError("stopped")

    with monkeypatch.context() as patch, pytest.raises(EvenhandError, match="stopped"):
        patch.setattr(owner, method, fatal)
        batch("screen", source, out)


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["working", "writing", "interrupted"])
def test_a_killed_run_resumes(tmp_path, moment):
    rows = [*numbered(300), *[{"id": "again", "text": PLAIN}] * 5000]
    source, out = write_lines(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    scratch = tmp_path / ".out.jsonl.evenhand" / "scratch"
    with start("screen", source, "--out", out, preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL)) as run:
        if moment == "writing":
            wait_for(lambda: list(scratch.glob(".draft-*")), run)
        else:
            wait_for_results(run)
        run.send_signal(signal.SIGINT if moment == "interrupted" else signal.SIGKILL)
        assert run.wait() == (130 if moment == "interrupted" else -9)
    assert not out.exists()
    summary = batch("screen", source, out)
    assert summary["processed"] + summary["resumed"] == 301
    assert summary["resumed"]
    assert_whole(out, rows)


def test_a_run_that_stopped_after_writing_into_its_input_folder(job, monkeypatch):
    source, out = job
    stop_after(monkeypatch, Path, "replace", source.parent, out)
    assert batch("screen", source.parent, out)["processed"] == 0
    assert_whole(out)


def test_input_that_changed_between_runs(job, monkeypatch):
    source, out = job
    stop_after(monkeypatch, Output, "write", source, out)
    rows = [{"id": "new", "text": PLAIN}, *ROWS[:0:-1], {"id": ROWS[0]["id"], "text": "Hello there."}]
    assert batch("screen", write_lines(source, rows), out)["processed"] == 2
    assert_whole(out, rows)


def test_input_that_changes_during_a_run(job, monkeypatch):
    source, out = job
    write = Output.write
    monkeypatch.setattr(Output, "write", lambda *arguments: (write_lines(source, ROWS[:5]), write(*arguments)))
    with pytest.raises(EvenhandError, match="changed during the run"):
        batch("screen", source, out)
    assert not out.exists()


def test_other_settings_are_refused_until_a_restart(job, monkeypatch):
    source, out = job
    stop_after(monkeypatch, Backlog, "put", source, out)
    with pytest.raises(EvenhandError, match="command was 'screen' and is now 'neutralize'"):
        batch("neutralize", source, out)
    with pytest.raises(EvenhandError, match=r"screen_threshold was None and is now 1\.0\. "):
        batch("screen", source, out, "--set", "screen_threshold=1", "--set", "threads=1")
    with pytest.raises(EvenhandError, match="entailment_model was None and is now 'larger'"):
        batch("screen", source, out, "--set", "entailment_model=larger")
    assert batch("screen", source, out, "--set", "screen_threshold=1", "--restart")["status"] == {"clean": len(ROWS)}


def test_a_second_run_on_one_output_is_refused(job, monkeypatch):
    def start_another(*arguments):
        with pytest.raises(EvenhandError, match="Another run"):
            batch("screen", *job, "--force", "--restart")
        write(*arguments)

    write = Output.write
    monkeypatch.setattr(Output, "write", start_another)
    batch("screen", *job)
    assert_whole(job[1])


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_full_disk_gives_one_error_and_resumes(tmp_path, suffix):
    rows = [row | {"note": "x" + Random(row["id"]).randbytes(15_000).hex()} for row in ROWS]
    source, out = write_lines(tmp_path / "in.jsonl", rows), tmp_path / f"out.{suffix}"
    out.write_text("earlier")
    with pytest.raises(EvenhandError, match=r"Cannot write.*again"), files_limited_to(100_000):
        batch("screen", source, out, "--force")
    assert out.read_text() == "earlier"
    assert batch("screen", source, out)["resumed"] == len(ROWS)
    assert_whole(out, rows)


@pytest.mark.slow
def test_an_outage_stops_the_run_and_it_resumes(tmp_path, upstream):
    rows = [{"text": f"Women are too emotional to lead.\n\nPage {number}."} for number in range(12)]
    source, out = write_lines(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    flags = ["--model", "m", "--base-url", upstream.base_url, "--set", "retries=0", "--set", "rewrite_attempts=1"]
    upstream.script = [Raw(json.dumps({"error": {"message": "down"}}), 503)]
    with pytest.raises(EvenhandError, match=r"Stopped.*503"):
        batch("rewrite", source, out, *flags, "--workers", 1)
    assert not out.exists()
    upstream.script = ["Anyone can lead."]
    summary = batch("rewrite", source, out, *flags)
    assert (summary["rows"], summary["failed_rows"], summary["status"].get("unchecked")) == (12, 0, None)
