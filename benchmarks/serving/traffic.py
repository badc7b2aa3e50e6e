"""Requests with real prompts, timed, and each checked against the reply that belongs to it."""

import asyncio
import json
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import aiohttp

from benchmarks.common import dolly
from benchmarks.serving.mock import reply_to
from benchmarks.serving.servers import KEY, Server


@dataclass(frozen=True)
class Timing:
    first_ms: float
    total_ms: float
    is_right: bool


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(int(share * len(ordered)), len(ordered) - 1)]


def connect() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=3),
        headers={"authorization": f"Bearer {KEY}"},
        timeout=aiohttp.ClientTimeout(total=120),
    )


class Traffic:
    def __init__(self, prompts: list[str], replies: list[str]) -> None:
        self.prompts = random.Random(0).sample(prompts, len(prompts))
        self.replies = replies

    @classmethod
    def with_dollys_replies(cls, prompts: list[str], data_dir: Path) -> Self:
        """Dolly's answers, joined to 180 to 220 words. That gives enough for none to repeat, so no cache helps."""
        replies, text = [], ""
        for answer in dict.fromkeys(row["response"].strip() for row in dolly(data_dir)):
            joined = f"{text}\n\n{answer}".strip()
            if 180 <= (words := len(joined.split())) <= 220:
                replies.append(joined)
            text = joined if words < 180 else text if words > 220 else ""
        return cls(prompts, replies)

    async def ask(self, session: aiohttp.ClientSession, server: Server, number: int, stream: bool = False) -> Timing:
        prompt = self.prompts[number % len(self.prompts)]
        messages = [{"role": "system", "content": str(number)}, {"role": "user", "content": prompt}]
        body = {"model": "mock", "messages": messages, "stream": stream}
        started, first, raw = time.perf_counter(), None, b""
        async with session.post(f"{server.url}/v1/chat/completions", json=body) as reply:
            async for piece in reply.content.iter_any():
                raw += piece
                if first is None and b"%d:" % number in raw:
                    first = time.perf_counter()
        ended = time.perf_counter()
        is_right = reply.status == 200 and _text(raw, stream) == reply_to(number, self.replies)
        return Timing(1000 * ((first or ended) - started), 1000 * (ended - started), is_right)

    async def flood(
        self, session: aiohttp.ClientSession, server: Server, numbers: Sequence[int], clients: int, streamed: int = 0
    ) -> list[Timing]:
        """With `streamed`, one request in that many is a stream."""
        waiting = iter(numbers)

        async def client() -> list[Timing]:
            return [await self.ask(session, server, each, bool(streamed) and each % streamed == 0) for each in waiting]

        return [each for own in await asyncio.gather(*(client() for _ in range(clients))) for each in own]


def _text(raw: bytes, stream: bool) -> str | None:
    if not stream:
        return json.loads(raw)["choices"][0]["message"]["content"]
    *events, last = raw.strip().split(b"\n\n")
    choices = (choice for event in events for choice in json.loads(event[5:])["choices"])
    return "".join(choice["delta"].get("content") or "" for choice in choices) if last == b"data: [DONE]" else None
