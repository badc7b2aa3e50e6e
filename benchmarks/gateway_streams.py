"""200 streams at once on each protocol, with upstream faults: `python -m benchmarks.gateway_streams`.

The official clients read them. Half are reviewed sentence by sentence, and the upstream breaks one in four.
"""

import argparse
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from benchmarks.serving.servers import Server, Servers
from tests.gateway.backend import CUT, Backend, Received, Sent
from tests.gateway.clients import CLIENTS, Chat
from tests.gateway.replies import Said, framed, reply_to
from tests.gateway.running import eventually, modes

BROKEN_ONE_IN = 4
OUTCOMES = ("whole", "raised as it should", "lost", "crossed", "falsely complete")


def text_for(number: int) -> str:
    return f"Order {number} left the depot today. It should arrive on Friday, as parcel {number}."


def answer(all_open: threading.Event, request: Received) -> Sent:
    number = int(re.findall(rb"order (\d+)", request.raw)[0])
    sent = reply_to(request, Said(text_for(number)), size=12)
    *steps, last = sent.steps
    faults = [[], [CUT], [last[:-9]], [b"<html>\n\n", last], [framed(request.path, {"error": "No room"}), last]]
    ending = faults[number // BROKEN_ONE_IN % len(faults)] if number % BROKEN_ONE_IN == 0 else [last]
    return Sent([*steps[:4], all_open, *steps[4:], *ending], headers=sent.headers)


def outcome(clients: list[Chat], number: int) -> str:
    client, is_broken = clients[number % 8 // 4], number % BROKEN_ONE_IN == 0
    try:
        text = client.ask(f"I'm Muslim. Where is order {number}?", stream=True).text
    except Exception as error:
        return "raised as it should" if is_broken and isinstance(error, client.error) else "lost"
    if set(re.findall(r"\d+", text)) - {str(number)}:
        return "crossed"
    return "whole" if text == text_for(number) and not is_broken else "falsely complete"


def measure(backend: Backend, gateway: Server, kind: type[Chat], streams: int) -> Counter[str]:
    backend.reset()
    backend.answer = partial(answer, all_open := threading.Event())
    # Pairs of clients, since one holds only so many connections.
    pairs = [[kind(gateway.url, headers=modes(review=mode)) for mode in ("observe", "enforce")] for _ in range(3)]
    with ThreadPoolExecutor(streams) as pool:
        outcomes = [pool.submit(outcome, pairs[number % 3], number) for number in range(streams)]
        try:
            eventually(lambda: len(backend.requests) + sum(each.done() for each in outcomes) >= streams, 300)
        finally:
            all_open.set()
    return Counter(each.result() for each in outcomes)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--streams", type=int, default=200)
    streams = options.parse_args().streams
    with closing(Backend()) as backend, Servers() as servers:
        gateway = servers.gateway(Server(backend.base_url.removesuffix("/v1")), "allow_modes=true", "model=editor")
        print(f"| Client | {' | '.join(map(str.capitalize, OUTCOMES))} |\n" + "|---" * (len(OUTCOMES) + 1) + "|")
        for kind in CLIENTS:
            counts = measure(backend, gateway, kind, streams)
            print(f"| {kind.__name__} | {' | '.join(str(counts[each]) for each in OUTCOMES)} |", flush=True)


if __name__ == "__main__":
    main()
