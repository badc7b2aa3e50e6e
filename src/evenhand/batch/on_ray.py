"""The Ray engine: the same chunks, on a pool of Ray Data actors.

Only this node reads the input and stores results, so the cluster needs no shared disk.
"""

import json
import logging
import os
import shutil
import socket
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from unittest import mock

from evenhand.batch.tasks import Chunk, ChunkResults, Result, Task, Worker
from evenhand.errors import EvenhandError, one_line, require

# Chunks wait on the disk, a round at a time. Each round starts its actors anew, so it is long.
_ROUND_CHUNKS = 20_000
_OBJECT_STORE_BYTES = 256 << 20
_TRIES_AFTER_A_CRASH = 10
_CONNECT_SECONDS = 10


class ChunkFiles:
    """Hands out the waiting chunks by number, from this node's disk, as often as they are asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def fill(self, chunks: Iterator[Chunk]) -> int:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        count = 0
        for count, chunk in enumerate(chunks, 1):
            (self._folder / str(count - 1)).write_text(json.dumps(chunk), encoding="ascii")
        return count

    def chunk(self, number: int) -> Chunk:
        return Chunk(*json.loads((self._folder / str(number)).read_bytes()))


class WorkerActor:
    """Loads the models once, for all the chunks that it is given."""

    def __init__(self, task: Task, chunk_files: Any) -> None:
        self._task = task
        self._chunk_files = chunk_files
        self._worker: Worker | None = None

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[str]]:
        import ray

        try:
            self._worker = self._worker or Worker(self._task, threads=1)
        except EvenhandError as error:  # returned, since Ray would bury it in a traceback
            return {"done": [""], "error": [str(error)]}
        chunks = ray.get([self._chunk_files.chunk.remote(int(number)) for number in batch["item"]])
        return {"done": [json.dumps(self._worker(chunk)) for chunk in chunks], "error": [""] * len(chunks)}


def run_on_ray(
    task: Task, chunks: Iterator[Chunk], workers: int | None, address: str, scratch: Path
) -> Generator[ChunkResults, None, None]:
    folder = scratch.resolve() / "chunks"
    with connected(address) as ray:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        # It takes no CPU, so that the actors can have every core.
        lasting = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1, scheduling_strategy=here)
        chunk_files = lasting(ChunkFiles).remote(folder)
        needs, room = _needs(task, ray.cluster_resources())
        while count := ChunkFiles(folder).fill(islice(chunks, _ROUND_CHUNKS)):
            most = min(workers or room, count)
            results = ray.data.from_items(list(range(count)), override_num_blocks=count).map_batches(
                WorkerActor,
                batch_size=None,
                compute=ray.data.ActorPoolStrategy(min_size=min(most, room), max_size=most),
                fn_constructor_args=[task, chunk_files],
                max_task_retries=_TRIES_AFTER_A_CRASH,
                **needs,
            )
            for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
                yield from map(_done, batch["done"], batch["error"])


def _needs(task: Task, cluster: dict[str, float]) -> tuple[dict[str, int], int]:
    """What one actor takes, and how many the cluster has room for now."""
    cpus = max(1, int(cluster.get("CPU", 0)))
    if task.runs_on == "torch" and task.settings.device != "cpu" and cluster.get("GPU", 0) >= 1:
        return {"num_cpus": 1, "num_gpus": 1}, min(cpus, int(cluster["GPU"]))
    return {"num_cpus": 1}, cpus


def _done(done: str, error: str) -> ChunkResults:
    if error:
        raise EvenhandError(f"On a Ray worker: {error}")
    pairs, failed_before = json.loads(done)
    return ChunkResults([(key, Result(*result)) for key, result in pairs], failed_before)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Ray, joined to the cluster at this address, or for "local", started here and listening on loopback alone."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # despite its name, on Linux too; read at import
    elif address != "auto":
        _check_listening(address)
    ray = require("ray", "ray")
    require("ray.data", "ray")
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == "local":
            # With no dashboard, that server only gathers usage statistics, and it asks the clouds' metadata
            # addresses even when they are turned off.
            with mock.patch("ray._private.node.Node.start_api_server"):
                ray.init("local", include_dashboard=False, object_store_memory=_OBJECT_STORE_BYTES, **quiet)
        else:
            ray.init(address, **quiet)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        yield ray
    except (ray.exceptions.RayError, ConnectionError) as error:
        cause = one_line(str(error).strip().rpartition("\n")[2] or error)
        raise EvenhandError(f"Ray failed: {cause} Mend that, and run the command again to resume.") from error
    finally:
        ray.shutdown()


def _check_listening(address: str) -> None:
    """Ray would try a wrong address for many minutes."""
    host, _, port = address.rpartition(":")
    if "://" in address or not (host and port.isdecimal()):
        raise EvenhandError(f"Cannot use the Ray address {address!r}. Run this on a node, with auto or HOST:PORT.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, OverflowError) as error:
        raise EvenhandError(f"No Ray cluster answers at {address}: {one_line(error)}.") from error
