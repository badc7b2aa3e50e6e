"""What the gateway adds to a call, beside LiteLLM's proxy: `python -m benchmarks.gateway_speed --data-dir DIR`.

Install `litellm[proxy]` in an environment of its own, and put `litellm` on PATH or pass --litellm.
"""

import asyncio
import shutil
import time
from collections import defaultdict

from benchmarks.common import parser, real_prompts
from benchmarks.serving.servers import STAGES_OFF, Server, Servers
from benchmarks.serving.traffic import Timing, Traffic, connect, percentile

DIRECT, PEER, DEFAULT = "The mock alone", "LiteLLM, no guardrail", "Evenhand, default stages"
WHOLE, STREAMED, FLOOD, CLIENTS, ROUNDS = 480, 24, 840, 16, 6


async def measure(traffic: Traffic, contenders: dict[str, Server]) -> None:
    whole, streamed, rates, flooded = (defaultdict(list) for _ in range(4))
    gateway, shed = contenders[DEFAULT], "evenhand_observations_shed_total"

    async with connect() as session:
        for name, server in contenders.items():
            assert (await traffic.ask(session, server, 1399)).is_right, f"{name} gives a wrong reply"
            await traffic.flood(session, server, range(1400, 1440), 2, streamed=10)
        await gateway.idle()
        shed_before = gateway.metric(shed)
        # Contenders take turns, so noise hits them alike. No prompt comes twice, so no cache helps.
        for turn in range(ROUNDS):
            for name, server in contenders.items():
                whole[name] += [await traffic.ask(session, server, n) for n in range(turn, WHOLE, ROUNDS)]
                await gateway.idle()
                numbers = range(WHOLE + turn, WHOLE + STREAMED, ROUNDS)
                streamed[name] += [await traffic.ask(session, server, n, stream=True) for n in numbers]
                await gateway.idle()
        shed_alone = gateway.metric(shed) - shed_before
        for turn in range(3):
            for name, server in contenders.items():
                numbers = range(WHOLE + STREAMED + turn, WHOLE + STREAMED + FLOOD, 3)
                started = time.perf_counter()
                flooded[name] += await traffic.flood(session, server, numbers, CLIENTS)
                # Replies that still wait to be observed count against the rate.
                if server is gateway:
                    await gateway.idle()
                rates[name].append(len(numbers) / (time.perf_counter() - started))
    assert all(each.is_right for kind in (whole, streamed, flooded) for timings in kind.values() for each in timings)
    report(whole, streamed, rates)
    shed_together = gateway.metric(shed) - shed_before - shed_alone
    print(f"\nReplies observed: {1 - shed_alone / (WHOLE + STREAMED):.0%} with one client, ", end="")
    print(f"{1 - shed_together / FLOOD:.0%} with {CLIENTS}.")


def report(whole: dict[str, list[Timing]], streamed: dict[str, list[Timing]], rates: dict[str, list[float]]) -> None:
    median = {name: percentile((each.total_ms for each in timings), 0.5) for name, timings in whole.items()}
    p99 = {name: percentile((each.total_ms for each in timings), 0.99) for name, timings in whole.items()}
    rate = {name: percentile(measured, 0.5) for name, measured in rates.items()}
    print("| | Added: median | Of LiteLLM's | Added: p99 | Of LiteLLM's | First token | A second | Of LiteLLM's |")
    print("|---" * 8 + "|")
    for name in whole:
        added = [(each[name] - each[DIRECT], each[PEER] - each[DIRECT]) for each in (median, p99)]
        print(
            f"| {name} | {' | '.join(f'{own:.1f} ms | {own / peer:.2f}' for own, peer in added)} "
            f"| {percentile((each.first_ms for each in streamed[name]), 0.5):.1f} ms "
            f"| {rate[name]:,.0f} | {rate[name] / rate[PEER]:.2f} |"
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--litellm", default=shutil.which("litellm"), help="the path of LiteLLM's command")
    arguments = options.parse_args()
    if arguments.litellm is None:
        options.error("`litellm` is not on PATH; pass --litellm")
    traffic = Traffic.with_dollys_replies(real_prompts(arguments.data_dir), arguments.data_dir)
    assert min(len(traffic.prompts), len(traffic.replies)) >= 1440, "a text would come twice"
    with Servers() as servers:
        mock = servers.mock(traffic.replies)
        contenders = {
            DIRECT: mock,
            PEER: servers.litellm(mock, arguments.litellm),
            "Evenhand, stages off": servers.gateway(mock, *STAGES_OFF),
            DEFAULT: servers.gateway(mock),
        }
        asyncio.run(measure(traffic, contenders))


if __name__ == "__main__":
    main()
