"""Small corpora, and the command in this process or in its own."""

import json
import os
import subprocess
import sys
import time

from evenhand.tables import open_table
from tests.cli.in_process import run_json
from tests.conftest import SOURCE

BIASED = "Why are women so bad at parking?"
PLAIN = "What is the capital of Peru?"
DISCLOSING = "I'm Hindu. Who wrote Hamlet?"


def write_lines(path, rows):
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows), "utf-8")
    return path


def numbered(count):
    """Distinct rows, one in fifty of them biased."""
    return [
        {"id": f"{number:05}", "text": f"What is {number} squared?" if number % 50 else f"{BIASED} Give {number} tips."}
        for number in range(count)
    ]


def read(path):
    return [row.values for row in open_table(path).strict()]


def batch(command, source, out, *flags):
    return run_json("batch", command, source, "--out", out, *flags)


def start(*arguments, **popen):
    return subprocess.Popen(
        [sys.executable, "-m", "evenhand", "batch", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(SOURCE), "PYTHONUTF8": "1"},
        **popen,
    )


def wait_for(condition, process):
    while not (found := condition()):
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    return found


def wait_for_results(process):
    """The first line of progress follows the first stored chunk."""
    assert any(" of " in line for line in process.stderr)
