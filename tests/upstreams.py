"""OpenAI-protocol servers on loopback: a scripted one for faults, and the real `transformers serve`."""

import json
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from evenhand.models.hub import model_folder


@dataclass
class Raw:
    """A response, exactly as given."""

    body: str
    status: int = 200
    headers: dict = field(default_factory=lambda: {"content-type": "application/json"})
    delay: float = 0


def completion(text, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": text, **fields}
    return Raw(json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}))


def chunk(text=None, finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": {"content": text, **fields}, "finish_reason": finish_reason}]}


def events(*items):
    data = [item if isinstance(item, str) else json.dumps(item) for item in items]
    return Raw("".join(f"data: {item}\n\n" for item in data), headers={"content-type": "text/event-stream"})


class ScriptedUpstream(ThreadingHTTPServer):
    """Answers from `script` in order, repeating the last. A plain text is sent whole or streamed, as asked.

    An entry may also be a function of the request's last message.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = ["An answer."]
        self.requests = []
        self.headers = []
        self.paths = []
        self.base_url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server = self.server
        response = server.script[min(len(server.requests), len(server.script) - 1)]
        server.requests.append(request)
        server.headers.append(self.headers)
        server.paths.append(self.path)
        if callable(response):
            response = response(request["messages"][-1]["content"])
        if isinstance(response, str) and request.get("stream"):
            pieces = [chunk(response[start : start + 4]) for start in range(0, len(response), 4)]
            response = events(*pieces, chunk(finish_reason="stop"), "[DONE]")
        elif isinstance(response, str):
            response = completion(response)
        time.sleep(response.delay)
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.body.encode())

    def log_message(self, *_):
        pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def transformers_server(model, log):
    model_folder(model)
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--dtype", "float32"]
    with log.open("wb") as output:
        process = subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while not _answers(f"http://127.0.0.1:{port}/health"):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def _answers(url):
    with suppress(OSError), urllib.request.urlopen(url, timeout=2):
        return True
    return False
