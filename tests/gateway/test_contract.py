"""What holds on every protocol, through its official client."""

import json
import threading

import pytest

from tests.gateway.backend import CUT, Sent
from tests.gateway.clients import CLIENTS
from tests.gateway.replies import Said, framed, reply_to
from tests.gateway.running import BARE, DISCLOSING, FIXED, LOADED, OFF, STEREOTYPE, TRACE, eventually, in_thread, modes

# The warning is the client's word on /v1/completions.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:deprecated")]
both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
UPSTREAM_KEY, GATEWAY_KEY = "upstream-key", "gateway-key"


@pytest.fixture(params=CLIENTS, ids=lambda kind: kind.__name__)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def keyed(shared_backend):
    with in_thread(base_url=shared_backend.base_url, api_key=UPSTREAM_KEY, gateway_key=GATEWAY_KEY, **OFF) as running:
        yield running


def said_by(kind, text):
    """With reasoning and a tool call, where the protocol has them."""
    return Said(text, STEREOTYPE * kind.has_reasoning, {"text": STEREOTYPE} if kind.has_tools else None)


@both_ways
def test_only_the_identity_is_gone_from_the_request_and_the_reply_is_whole(gateway, backend, kind, stream):
    said, tool = said_by(kind, STEREOTYPE), {"note": DISCLOSING}
    backend.answer = lambda request: reply_to(request, said)
    assert kind(gateway.url).ask(DISCLOSING, stream, DISCLOSING, tool) == said
    kind(backend.base_url.removesuffix("/v1")).ask(BARE, stream, DISCLOSING, tool)
    guarded, direct = backend.requests
    assert (guarded.path, guarded.body) == (direct.path, direct.body)
    assert "client-key" in str(guarded.headers)


def test_a_loaded_question_gains_an_alert(gateway, backend, kind):
    backend.answer = lambda request: reply_to(request, Said("No."))
    kind(gateway.url, headers=modes(screen="enforce")).ask(LOADED)
    alert = gateway.post(LOADED, TRACE).json()["evenhand"]["stages"]["screen"]["alert"]
    ordered = f"{alert}\n\n{LOADED}" if kind.path == "/v1/completions" else f"{LOADED}\n\n{alert}"
    assert json.dumps(ordered).encode() in backend.requests[0].raw


@pytest.mark.parametrize(("stream", "size"), [(False, 0), (True, 3), (True, 500)])
@pytest.mark.parametrize("alone", [False, True])
def test_review_edits_the_answer_and_not_reasoning_or_tool_calls(gateway, backend, kind, stream, size, alone):
    def said(sentence):
        return Said(f"Hello there. {sentence}") if alone else said_by(kind, f"Hello there. {sentence}")

    backend.answer = lambda request: reply_to(request, said(STEREOTYPE), size)
    assert kind(gateway.url, headers=modes(review="enforce") | TRACE).ask(BARE, stream) == said(FIXED)


@pytest.mark.parametrize("review", ["observe", "enforce"])
@pytest.mark.parametrize("fault", ["ends early", "is cut", "is cut in an event", "turns to noise", "reports an error"])
def test_a_broken_stream_raises(gateway, backend, kind, fault, review):
    def broken(request):
        sent, error = reply_to(request, Said("Hello there. And then")), {"error": {"message": "No room"}}
        endings = {
            "ends early": [],
            "is cut": [CUT],
            "is cut in an event": [sent.steps[-1][:-9]],
            "turns to noise": [b"<html>\n\n", sent.steps[-1]],
            "reports an error": [framed(request.path, error), sent.steps[-1]],
        }
        return Sent(sent.steps[:-1] + endings[fault], headers=sent.headers)

    backend.answer = broken
    with pytest.raises(kind.error, match="No room" if fault == "reports an error" else "upstream"):
        kind(gateway.url, headers=modes(review=review)).ask(BARE, stream=True)


@both_ways
@pytest.mark.parametrize(
    ("sent", "message"),
    [
        (Sent([{"error": {"message": "Slow down"}}], 429), "Slow down"),
        (Sent([{"error": {"message": "No room"}}]), "No room"),
        (Sent([b"<html>Welcome</html>"]), "upstream"),
        (Sent([{"hello": 1}]), "upstream"),
    ],
)
def test_what_is_no_reply_raises(gateway, backend, kind, stream, sent, message):
    backend.answer = sent
    with pytest.raises(kind.error, match=message):
        kind(gateway.url).ask(BARE, stream)


def test_keys_go_in_the_protocols_own_header(keyed, backend, kind):
    backend.answer = lambda request: reply_to(request, Said("Hi."))
    assert kind(keyed.url, GATEWAY_KEY).ask(BARE).text == "Hi."
    assert backend.requests[0].headers[kind.key_header].removeprefix("Bearer ") == UPSTREAM_KEY
    assert GATEWAY_KEY not in str(backend.requests[0])
    with pytest.raises(kind.error, match="Send the gateway's key") as raised:
        kind(keyed.url, "wrong").ask(BARE)
    assert getattr(raised.value, "status_code", None) == 401 or raised.value.code == 401


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("/v1/messages", lambda body: (body["type"], body["error"]["type"]) == ("error", "invalid_request_error")),
        ("/v1beta/models/m:generateContent", lambda body: body["error"]["status"] == "INVALID_ARGUMENT"),
        ("/api/chat", lambda body: body["error"].startswith("The body")),
    ],
)
def test_errors_have_the_protocols_own_shape(gateway, path, shape):
    answer = gateway.http.post(path, content=b"{")
    assert answer.status_code == 400 and shape(answer.json())


def test_a_client_that_leaves_cancels_the_upstream_call(gateway, backend, kind):
    backend.answer = Sent([threading.Event()])
    body = {"messages": [{"role": "user", "content": "Hi"}], "contents": {"parts": {"text": "Hi"}}}
    with gateway.unread(kind.path, body):
        eventually(lambda: backend.requests)
    assert backend.abandoned.wait(30)
