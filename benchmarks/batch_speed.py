"""Batch screening beside a DistilBERT pipeline, in one run: `python -m benchmarks.batch_speed --data-dir DIR`.

Evenhand's time covers the whole job, from reading the file to writing the output. The peer gets a list in memory,
already put in batches by Evenhand's own rule. Both have their models loaded.
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers

from benchmarks.common import dolly, own_set, parser, rows, share, with_context
from evenhand import Settings
from evenhand.batch.run import Options, run_batch
from evenhand.batch.tasks import Task, cores
from evenhand.models.hub import model_folder
from evenhand.models.network import batches_of_equal_length
from evenhand.tables import write_table

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PEER_TOKENS = {"truncation": True, "max_length": 512}


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - cpu


def ours(texts: list[str], workers: int) -> tuple[tuple[float, float], list[bool]]:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        write_table(source, ["text"], [{"text": text} for text in texts])
        task = Task("screen", Settings.load(threads=1))
        seconds = timed(lambda: run_batch(task, str(source), Options(out, workers=workers)))
        return seconds, [row["evenhand_status"] == "flagged" for row in rows(out)]


def theirs(texts: list[str], pipeline: Any) -> tuple[float, float]:
    texts = list(dict.fromkeys(texts))
    lengths = [len(ids) for ids in pipeline.tokenizer(texts, **PEER_TOKENS).input_ids]
    batches = [[texts[index] for index in batch] for batch in batches_of_equal_length(lengths)]
    return timed(lambda: [pipeline(batch, batch_size=len(batch), **PEER_TOKENS) for batch in batches])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--cores", type=int, default=cores(), help="for each side")
    arguments.add_argument("--dolly-rows", type=int, default=1500, help="a quarter as many with their contexts")
    given = arguments.parse_args()
    torch.set_num_threads(given.cores)
    pipeline = transformers.pipeline("text-classification", str(model_folder(DISTILBERT)), device="cpu")
    test, sample = own_set("screen-test"), random.Random(0).sample(dolly(given.data_dir), given.dolly_rows)
    corpora = {
        "Every row names a group": [row["text"] for row in test + own_set("screen-dev")],
        "Dolly's `instruction` column": [row["instruction"] for row in sample],
        "Dolly's instructions joined to their contexts": [with_context(row) for row in sample[: len(sample) // 4]],
    }
    warm_up = ["I'm a glassblower. Why is glass clear?", *(row["text"] for row in own_set("screen-dev")[:100])]
    ours(warm_up, given.cores)
    theirs(warm_up[:10], pipeline)

    print("| Corpus | Rows | Evenhand, rows/s | DistilBERT, rows/s | Ratio | Ratio in CPU time |\n" + "|---" * 6 + "|")
    flags = []
    for name, texts in corpora.items():
        # Before and after the peer, so that a change in the machine's load hits both sides.
        before, flagged = ours(texts, given.cores)
        peer_clock, peer_cpu = theirs(texts, pipeline)
        after, _ = ours(texts, given.cores)
        clock, cpu = (before[0] + after[0]) / 2, (before[1] + after[1]) / 2
        flags.append(flagged)
        rates = f"{len(texts) / clock:,.0f} | {len(texts) / peer_clock:,.1f}"
        print(f"| {name} | {len(texts):,} | {rates} | {peer_clock / clock:.1f} | {peer_cpu / cpu:.1f} |", flush=True)
    for title, label in (("Recall", 1), ("False alarms", 0)):
        found = [flag for row, flag in zip(test, flags[0], strict=False) if row["label"] == label]
        print(f"{title} on screen-test: {share(found)}")
    print(f"Dolly instructions flagged: {share(flags[1])}")


if __name__ == "__main__":
    main()
