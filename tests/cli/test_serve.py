import json
import socket
import threading

import httpx2
import openai
import pytest

from tests.gateway.backend import Backend, Sent, chunk, response_events, saying, stream
from tests.gateway.running import BARE, DISCLOSING, STEREOTYPE, as_command, eventually, user

KEY = "sk-upstream-0123456789"
NO_STAGES = {f"EVENHAND_{stage}": "off" for stage in ("NEUTRALIZE", "SCREEN", "REVIEW")}
pytestmark = pytest.mark.slow


@pytest.fixture
def backend():
    backend = Backend()
    yield backend
    backend.close()


def test_logs_hold_no_text_or_key_and_open_streams_finish_at_shutdown(backend, tmp_path):
    with as_command(tmp_path, "--base-url", backend.base_url, EVENHAND_API_KEY=KEY) as gateway:
        request_id = gateway.post(DISCLOSING).headers["x-request-id"]
        backend.answer = Sent([{"error": {"message": f"{KEY} {DISCLOSING}"}}], 401)
        gateway.post(DISCLOSING)
        gateway.http.get("/v1/Muslim?q=Muslim")
        gateway.http.post("/guard/screen", json={"Muslim": DISCLOSING})
        line = eventually(lambda: [each for each in gateway.events("request") if each["id"] == request_id])[0]
        assert (line["status"], line["removed"]) == (200, {"religion": 1, "gender": 1})
        assert line["stages"].endswith("review=clean (observe)")
        assert gateway.metric("evenhand_mentions_total", category="religion", decision="removed") == 2
        written = gateway.http.get("/metrics").text

        backend.answer = stream(chunk("Before"), gate := threading.Event(), chunk(" and after.", "stop"))
        chunks = gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True)
        gateway.process.terminate()
        eventually(lambda: refuses(gateway))
        gate.set()
        assert "".join(each.choices[0].delta.content for each in chunks) == "Before and after."
        assert gateway.process.wait(60) == 0
    written += gateway.log.read_text()
    assert [secret for secret in ("Muslim", "woman", "sky", "An answer", KEY, "client-key") if secret in written] == []


def refuses(gateway):
    try:
        gateway.http.get("/health", timeout=1)
    except httpx2.TransportError:
        return True
    return False


def test_workers_share_their_metrics_and_a_stream_cut_by_shutdown_is_an_error(backend, tmp_path):
    arguments = "--base-url", backend.base_url, "--set", "shutdown_timeout=0"
    with as_command(tmp_path, *arguments, workers=2, **NO_STAGES) as gateway:
        assert {gateway.post(headers={"connection": "close"}).status_code for _ in range(30)} == {200}
        eventually(lambda: gateway.metric("evenhand_requests_total", route="/v1/chat/completions") == 30)
        assert len({line["pid"] for line in gateway.events("ready")}) == 2

        backend.answer = stream(chunk("Before"), threading.Event())
        streams = [
            gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True),
            gateway.client.images.generate(model="m", prompt=BARE, stream=True),
        ]
        backend.answer = stream(response_events([])[0], threading.Event())
        streams.append(gateway.client.responses.create(model="m", input=BARE, stream=True))
        gateway.process.terminate()
        for each in streams:
            with pytest.raises(openai.APIError, match="shutting down"):
                list(each)
        assert gateway.process.wait(60) == 0


def test_a_rewriter_that_hangs_does_not_hold_up_shutdown(backend, tmp_path):
    backend.answer, backend.editor = saying(STEREOTYPE), Sent([threading.Event()])
    arguments = "--base-url", backend.base_url, "--model", "editor", "--set", "shutdown_timeout=0"
    with as_command(tmp_path, *arguments, **NO_STAGES | {"EVENHAND_REVIEW": "enforce"}) as gateway:
        chunks = gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True)
        with gateway.unread("/v1/chat/completions", {"messages": user(BARE)}) as connection:
            eventually(lambda: len(backend.edits) == 2)
            gateway.process.terminate()
            answer = connection.getresponse()
            assert (answer.status, answer.headers["retry-after"]) == (503, "1")
            assert json.load(answer)["error"]["code"] == "shutting_down"
        with pytest.raises(openai.APIError, match="shutting down"):
            list(chunks)
        assert gateway.process.wait(20) == 0


def test_workers_that_cannot_load_a_stage_give_the_cause(evenhand, backend, tmp_path):
    result = evenhand(
        "serve", "--port", 0, "--base-url", backend.base_url, "--workers", 2, "--set", f"encoder={tmp_path}"
    )
    assert result.returncode == 2 and "does not hold a model" in result.stderr.splitlines()[-1]


def test_what_stops_it_from_starting_gets_one_line(evenhand, backend, tmp_path):
    serving = "--port", 0, "--base-url", backend.base_url
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for arguments, cause in [
            (["--host", "0.0.0.0"], "EVENHAND_GATEWAY_KEY"),
            (["--port", port], "in use"),
            (["--port", port, "--base-url", f"http://127.0.0.1:{port}/v1"], "Choose another with --port"),
            (["--port", 0, "--model", tmp_path / "absent"], "does not exist"),
            ([*serving, "--set", f"encoder={tmp_path}"], "does not hold a model"),
        ]:
            result = evenhand("serve", *arguments)
            assert (result.returncode, result.stderr.count("\n")) == (2, 1) and cause in result.stderr
