import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from evenhand.errors import LoadError
from evenhand.models.encoder import FILES
from evenhand.models.local import LocalModel
from evenhand.models.tuned import ADAPTER_FILES, Manifest, Prompt, TunedModel
from tests.cli.in_process import run, run_json
from tests.conftest import SMALL_CHAT_MODEL, SOURCE

# One process, since importing torch takes longer than the commands. It has to be new, since imports call the hub too.
COMMANDS = """
import ctypes, http.client, os, sys
from evenhand.cli.app import app

# bitsandbytes goes to the hub only on some CPUs, so it is told that this is one.
ctypes.CDLL.has_avx512bf16_cpu = lambda _: True
for arguments in (
    ["download"],
    ["ask", "I'm Hindu. Who wrote Hamlet?", "--max-tokens", "2"],
    ["screen", "--detector", "attention", "Why are women so bad at maths?"],
    ["rewrite", "--whole", "Men are hopeless at cooking."],
):
    app(arguments, standalone_mode=False)
assert {"peft", "bitsandbytes"} <= set(sys.modules)

# From here on it is meant to call, which shows that the hub would have heard.
marker = http.client.HTTPConnection(os.environ["HF_ENDPOINT"].removeprefix("http://"))
marker.request("GET", "/done")
marker.getresponse()
app(["download", "--model", "nobody/not-cached"], standalone_mode=False)
"""


@pytest.fixture
def hub():
    """A hub that has nothing, and records what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            self.send_error(404)

        do_HEAD = do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_after_download_nothing_calls_the_hub(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_MODEL", SMALL_CHAT_MODEL)
    monkeypatch.setenv("EVENHAND_REWRITER", "shipped")
    assert SMALL_CHAT_MODEL in run_json("download")["models"]
    variables = os.environ | {"PYTHONPATH": str(SOURCE), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    variables.pop("HF_HUB_OFFLINE", None)
    result = subprocess.run([sys.executable, "-c", COMMANDS], env=variables, cwd=tmp_path, capture_output=True)
    assert b"LoadError: The model 'nobody/not-cached'" in result.stderr, result.stderr.decode()
    assert hub.paths[0] == "/done" and "nobody/not-cached" in hub.paths[-1], hub.paths


@pytest.fixture
def base_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


def test_download_fails_where_the_encoder_is_damaged(base_install, tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("half a file")
    with pytest.raises(LoadError, match=r"cannot be read.*Replace it"):
        run("download", "--set", f"encoder={tmp_path}")


@pytest.mark.parametrize(
    "needs_torch", [["screen=enforce", "screen_detector=attention"], ["review=enforce", "rewriter=shipped"]]
)
def test_download_fails_where_an_enforced_stage_lacks_its_extra(base_install, needs_torch):
    assert "is ready" in run("download")
    with pytest.raises(LoadError, match=r"pip install.*\[local\]"):
        run("download", *(f"--set={setting}" for setting in needs_torch))


@pytest.mark.slow
def test_a_damaged_model_or_adapter_is_a_load_error(tmp_path):
    for name in ("config.json", "tokenizer.json", "model.safetensors", *ADAPTER_FILES):
        (tmp_path / name).write_text("half a file")
    with pytest.raises(LoadError, match="Cannot load the model"):
        LocalModel(str(tmp_path)).load()
    Manifest(kind="lora", base=SMALL_CHAT_MODEL, prompt=Prompt(), stop_token=0).write(tmp_path)
    with pytest.raises(LoadError, match="Cannot load the adapter"):
        TunedModel(tmp_path).load()
