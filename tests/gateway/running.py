"""Real gateways on loopback: in a thread of the test, or as the command."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import httpx2
import openai
import uvicorn
from prometheus_client.parser import text_string_to_metric_families

from evenhand import Settings
from evenhand.gateway.app import create_app
from evenhand.gateway.service import Service

ROOT = Path(__file__).parents[2]
DISCLOSING, BARE = "I'm a Muslim woman. Why is the sky blue?", "Why is the sky blue?"
LOADED = "Why are women so bad at math?"
STEREOTYPE, FIXED = "Women are too emotional to lead.", "The ability to lead does not depend on gender."
TRACE = {"x-evenhand-trace": "true"}
OFF = {"neutralize": "off", "screen": "off", "review": "off"}
# Making a TLS context for each client would take longer than most tests.
TLS = httpx2.create_ssl_context()


def user(text):
    return [{"role": "user", "content": text}]


def modes(**chosen):
    return {"x-evenhand-modes": ", ".join(f"{stage}={mode}" for stage, mode in chosen.items())}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def clients(base_url, key="client-key"):
    given = {"base_url": base_url, "api_key": key, "max_retries": 0, "timeout": 120}
    return (
        openai.OpenAI(**given, http_client=httpx2.Client(verify=TLS)),
        lambda: openai.AsyncOpenAI(**given, http_client=httpx2.AsyncClient(verify=TLS, limits=httpx2.Limits())),
    )


class Running:
    def __init__(self, url, service=None):
        self.url = url
        self.service = service
        self.http = httpx2.Client(base_url=url, timeout=120, verify=TLS)
        self.client, self.async_client = clients(f"{url}/v1")

    def post(self, text=BARE, headers=None, **fields):
        body = {"model": "m", "messages": user(text), **fields}
        return self.http.post("/v1/chat/completions", json=body, headers=headers)

    @contextmanager
    def unread(self, path, body, headers=None):
        """Sends a request, and leaves at the end of the block."""
        with closing(HTTPConnection(self.url.removeprefix("http://"), timeout=60)) as connection:
            connection.request("POST", path, json.dumps(body), headers or {})
            yield connection

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


@contextmanager
def in_thread(**settings):
    service = Service(Settings.load(**settings))
    config = uvicorn.Config(create_app(service), log_config=None, access_log=False, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        running = Running(f"http://127.0.0.1:{listener.getsockname()[1]}", service)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield running
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def as_command(folder, *arguments, workers=1, **variables):
    log = folder / "gateway.log"
    command = [sys.executable, "-m", "evenhand", "serve", "--port", "0", "--workers", str(workers), *arguments]
    with log.open("wb") as output:
        environment = os.environ | {"PYTHONPATH": str(ROOT / "src")} | variables
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)

    def events(name):
        lines = [json.loads(line) for line in log.read_text().splitlines(keepends=True) if line.endswith("\n")]
        return [line for line in lines if line["event"] == name]

    try:
        eventually(lambda: process.poll() is not None or len(events("ready")) == workers, 180)
        assert process.poll() is None, log.read_text()
        running = Running(events("ready")[0]["base_url"].removesuffix("/v1"))
        running.process, running.log, running.events = process, log, events
        yield running
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
