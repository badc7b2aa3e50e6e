"""The local engine: threads that share one copy of the models."""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from evenhand.batch.tasks import Chunk, ChunkResults, Task, Worker, cores

# The encoder runs outside Python's lock, but the rest of a chunk does not, so more would only wait.
_USUAL_WORKERS = 4


def run_locally(task: Task, chunks: Iterator[Chunk], workers: int | None) -> Generator[ChunkResults, None, None]:
    workers = workers or {"encoder": min(cores(), _USUAL_WORKERS), "torch": 1, "endpoint": _USUAL_WORKERS}[task.runs_on]
    work = Worker(task, threads=max(1, cores() // workers))
    pool = ThreadPoolExecutor(workers)
    running: set[Future[ChunkResults]] = set()
    try:
        # Twice as many as there are workers, so that none is idle while results are stored.
        while running := running | {pool.submit(work, chunk) for chunk in islice(chunks, 2 * workers - len(running))}:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
