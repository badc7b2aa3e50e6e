"""The servers of a benchmark, each a process on 127.0.0.1 that ends with the block."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

KEY = "sk-a-key-for-this-benchmark-only"
STAGES_OFF = ("neutralize=off", "screen=off", "review=off")


@dataclass(frozen=True)
class Server:
    url: str

    def metric(self, prefix: str) -> float:
        with urllib.request.urlopen(f"{self.url}/metrics") as page:
            lines = page.read().decode().splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(prefix))

    async def idle(self) -> None:
        """Waits until a gateway has no model work left, such as replies to observe."""
        while self.metric("evenhand_jobs{"):
            await asyncio.sleep(0.02)


class Servers(ExitStack):
    def __enter__(self) -> Self:
        self._folder = Path(self.enter_context(TemporaryDirectory()))
        return self

    def mock(self, replies: list[str]) -> Server:
        (path := self._folder / "replies.json").write_text(json.dumps(replies))
        return self._start([sys.executable, "-m", "benchmarks.serving.mock", "{port}", str(path)])

    def gateway(self, upstream: Server, *settings: str) -> Server:
        command = [sys.executable, "-m", "evenhand", "serve", "--base-url", f"{upstream.url}/v1", "--port", "{port}"]
        return self._start(command + [f"--set={each}" for each in settings], ready="/ready")

    def litellm(self, upstream: Server, program: str) -> Server:
        """One worker, with no guardrail, database or callback."""
        model = {"model": "openai/mock", "api_base": f"{upstream.url}/v1", "api_key": "none"}
        config = self._folder / "litellm.yaml"
        config.write_text(json.dumps({"model_list": [{"model_name": "mock", "litellm_params": model}]}))
        command = [program, "--config", str(config), "--host", "127.0.0.1", "--port", "{port}", "--telemetry", "False"]
        return self._start(command, "/health/liveliness", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MASTER_KEY=KEY)

    def _start(self, command: list[str], ready: str | None = None, **variables: str) -> Server:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        log = self._folder / f"{port}.log"
        with log.open("wb") as output:
            command = [each.replace("{port}", str(port)) for each in command]
            process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | variables)
        self.callback(process.wait)
        self.callback(process.kill)
        server, deadline = Server(f"http://127.0.0.1:{port}"), time.monotonic() + 180
        while process.poll() is None and time.monotonic() < deadline:
            try:
                with (
                    urllib.request.urlopen(server.url + ready)
                    if ready
                    else socket.create_connection(("127.0.0.1", port))
                ):
                    return server
            except OSError:
                time.sleep(0.2)
        raise SystemExit(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
