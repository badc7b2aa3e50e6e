"""A real local Ray. It always runs in a process of its own, which listens on loopback alone."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address

import psutil
import pytest

from tests.batch.corpora import DISCLOSING, batch, numbered, start, wait_for, wait_for_results, write_lines
from tests.conftest import SOURCE

pytestmark = pytest.mark.slow

CLUSTER = """
from evenhand.batch.on_ray import connected
with connected("local") as ray:
    print(ray.get_runtime_context().gcs_address, flush=True)
    input()
"""


@pytest.fixture
def source(tmp_path):
    return write_lines(tmp_path / "in.jsonl", [*numbered(1100), "{oops", *[{"text": DISCLOSING}] * 2])


def busy_actor(run):
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(run.pid).children(recursive=True)
        return next((child for child in children if "MapWorker" in "".join(child.cmdline()[:1])), None)


def addresses(run):
    found = set()
    for process in [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            found |= {end.ip for each in process.net_connections() for end in (each.laddr, each.raddr) if end}
    return found


def test_the_same_output_after_a_worker_is_killed(tmp_path, source):
    batch("screen", source, tmp_path / "local.csv")
    with start("screen", source, "--out", tmp_path / "ray.csv", "--engine", "ray", "--workers", 1) as run:
        wait_for_results(run)
        wait_for(lambda: busy_actor(run), run).kill()
        used = addresses(run)
        assert run.wait() == 0, run.stderr.read()
    assert used and all(ip_address(each.removeprefix("::ffff:")).is_loopback for each in used)
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_the_same_output_on_a_running_cluster(tmp_path, source, monkeypatch):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # or Ray would look for the node's outer address
    source = write_lines(source, [{"text": DISCLOSING}, *numbered(3)])
    batch("neutralize", source, tmp_path / "local.csv")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", CLUSTER], env=os.environ | {"PYTHONPATH": str(SOURCE)}, **pipes
    ) as ray:
        address = ray.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        with start("neutralize", source, "--out", tmp_path / "ray.csv", "--engine", "ray", "--address", address) as run:
            errors = run.communicate()[1]
        ray.communicate("\n")
    assert run.returncode == 0, errors
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_a_wrong_address_is_refused_at_once(tmp_path, source, evenhand):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address, cause in ((f"127.0.0.1:{deaf.getsockname()[1]}", "No Ray cluster"), ("ray://a:1", "Cannot use")):
            result = evenhand("batch", "screen", source, "--out", "out.csv", "--engine", "ray", "--address", address)
            assert result.returncode == 2 and cause in result.stderr
