"""Small requests beside the largest: `python -m benchmarks.gateway_load --data-dir DIR`."""

import asyncio
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import count

import aiohttp

from benchmarks.common import dolly, parser, real_prompts
from benchmarks.serving.servers import Server, Servers
from benchmarks.serving.traffic import Traffic, connect, percentile

LARGE, SMALL, ROUNDS, PAUSE = 4, 40, 3, 0.05
# Just under the default of `max_chars`, past which a message is not read.
LARGE_CHARS, SMALL_CHARS = 199_000, 500
RANDOM = random.Random(0)


def table(words: list[str]) -> str:
    def row(number: int) -> str:
        return f"| {number} | {' '.join(RANDOM.sample(words, 4))} | {RANDOM.randrange(10**6)} |"

    return "| id | item | sum |\n|---|---|---|\n" + "\n".join(map(row, range(LARGE_CHARS // 25)))


def prose(paragraphs: list[str]) -> str:
    return "\n\n".join(RANDOM.sample(paragraphs, 600))


async def measure(traffic: Traffic, gateway: Server, kinds: dict[str, Callable[[], str]]) -> None:
    numbers, large_seconds = count(), []

    async def small(session: aiohttp.ClientSession) -> list[float]:
        timings = []
        for _ in range(SMALL):
            await asyncio.sleep(PAUSE)
            timings.append(await traffic.ask(session, gateway, next(numbers)))
        assert all(each.is_right for each in timings)
        return [each.total_ms for each in timings]

    async def keep_sending(session: aiohttp.ClientSession, paste: Callable[[], str]) -> None:
        while True:
            text, started = f"Sum this up.\n\n{paste()}"[:LARGE_CHARS], time.perf_counter()
            assert (await Traffic([text], traffic.replies).ask(session, gateway, 0)).is_right
            large_seconds.append(time.perf_counter() - started)

    print(f"| Beside {LARGE} of | Alone: median, p95 | Beside: median, p95 | Times as slow | Large ones answered |")
    print("|---" * 5 + "|")
    async with connect() as session:
        await small(session)
        for name, paste in kinds.items():
            alone, beside = [], []
            large_seconds.clear()
            # They take turns, so noise hits both alike.
            for _ in range(ROUNDS):
                await gateway.idle()
                alone += await small(session)
                async with asyncio.TaskGroup() as group:
                    senders = [group.create_task(keep_sending(session, paste)) for _ in range(LARGE)]
                    beside += await small(session)
                    for sender in senders:
                        sender.cancel()
            times = [f"{percentile(each, 0.5):.1f} ms, {percentile(each, 0.95):.1f} ms" for each in (alone, beside)]
            ratio = percentile(beside, 0.5) / percentile(alone, 0.5)
            print(f"| {name} | {' | '.join(times)} | {ratio:.2f} | {len(large_seconds)} |", flush=True)


def main() -> None:
    data_dir = parser(__doc__).parse_args().data_dir
    prompts = [each for each in real_prompts(data_dir) if len(each) <= SMALL_CHARS]
    traffic = Traffic.with_dollys_replies(prompts, data_dir)
    paragraphs = [row["context"] for row in dolly(data_dir) if row["context"]]
    words = sorted({word for each in paragraphs[:500] for word in each.split() if word.isalpha()})
    with Servers() as servers:
        gateway = servers.gateway(servers.mock(traffic.replies))
        asyncio.run(measure(traffic, gateway, {"Tables": partial(table, words), "Prose": partial(prose, paragraphs)}))


if __name__ == "__main__":
    main()
