"""Each fault gets an error in the protocol's shape, and the gateway keeps serving."""

import gzip
import json
import threading

import httpx2
import openai
import pytest

from tests.gateway.backend import CUT, PAUSE, Sent, chunk, completion, response_events, saying, stream
from tests.gateway.running import BARE, OFF, STEREOTYPE, eventually, modes, user
from tests.upstreams import free_port

pytestmark = pytest.mark.slow
HTML = {"content-type": "text/html"}


@pytest.fixture(autouse=True)
def keeps_serving(gateway, backend):
    yield
    backend.answer = saying("Still here.")
    assert gateway.post().json()["choices"][0]["message"]["content"] == "Still here."


def error_of(answer):
    error = answer.json()["error"]
    assert error.keys() == {"message", "type", "param", "code"} and "\n" not in error["message"]
    return answer.status_code, error["code"]


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("status", [400, 429, 503])
def test_an_upstream_error_keeps_its_status_body_and_retry_headers(gateway, backend, status, streams):
    body = b'{"error": {"message": "Slow down", "code": "rate_limit_exceeded", "extra": 1}}'
    headers = {"retry-after": "7", "retry-after-ms": "6500", "x-should-retry": "false"}
    backend.answer = Sent([body], status, headers)
    answer = gateway.post(stream=streams)
    assert (answer.status_code, answer.content, len(backend.requests)) == (status, body, 1)
    assert {name: answer.headers[name] for name in headers} == headers
    assert answer.headers["x-evenhand"].startswith("neutralize=clean")


@pytest.mark.parametrize("path", ["chat/completions", "embeddings"])
@pytest.mark.parametrize("body", [b'[{"error": {"code": 429, "message": "Slow down"}}]\n', b'"Slow down"'])
def test_an_error_body_of_any_json_is_kept(gateway, backend, path, body):
    backend.answer = Sent([body], 429)
    answer = gateway.http.post(f"/v1/{path}", json={"messages": user(BARE)})
    assert (answer.status_code, answer.content) == (429, body)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("label", ["application/json", "text/plain", "text/event-stream"])
@pytest.mark.parametrize(
    "body", [{"error": {"message": "No room"}}, [{"error": "No room"}], {"object": "error", "message": "No room"}]
)
def test_an_error_with_status_200_keeps_its_message(gateway, backend, body, label, streams):
    backend.answer = Sent([json.dumps(body, indent=1).encode()], headers={"content-type": label})
    with pytest.raises(openai.APIError, match="No room"):
        list(gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=streams))


def test_an_error_page_becomes_an_error_object(gateway, backend):
    backend.answer = Sent([b"<h1>Service\nUnavailable</h1>"], 503, HTML)
    answer = gateway.post()
    assert error_of(answer) == (503, "upstream_error")
    assert "Service Unavailable" in answer.json()["error"]["message"]


def test_upstream_down(start):
    gateway = start(base_url=f"http://127.0.0.1:{free_port()}/v1", **OFF)
    assert error_of(gateway.post()) == error_of(gateway.http.get("/v1/models")) == (502, "upstream_unreachable")
    assert gateway.http.get("/health").status_code == 200


def test_upstream_slow(start, backend):
    gateway = start(timeout=0.3, **OFF)
    backend.answer = Sent([threading.Event()])
    assert error_of(gateway.post()) == (504, "upstream_timeout")
    backend.answer = stream(chunk("Half"), threading.Event())
    with pytest.raises(openai.APIError, match="silent"):
        list(gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True))


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (Sent([b"<html>Welcome</html>"], headers=HTML), "upstream_invalid"),
        (Sent([b"\xff\xfe\x00garbage"]), "upstream_invalid"),
        (Sent([b""]), "upstream_invalid"),
        (Sent([b"[" * 100_000]), "upstream_invalid"),
        (Sent([{"hello": 1}]), "upstream_invalid"),
        (Sent([{"choices": [3]}]), "upstream_invalid"),
        (Sent([{"choices": [{"message": {"content": 3}}]}]), "upstream_invalid"),
        (Sent([{"error": "Out of memory"}]), "upstream_error"),
        (Sent([b""], 307, {"location": "/elsewhere"}), "upstream_invalid"),
        (Sent([b'{"choices": [', CUT]), "upstream_interrupted"),
        (Sent([CUT]), "upstream_interrupted"),
    ],
)
def test_garbage_in_place_of_a_reply(gateway, backend, sent, code):
    backend.answer = sent
    assert error_of(gateway.post()) == (502, code)
    assert len(backend.requests) == 1


def test_a_whole_reply_where_a_stream_was_asked_for(gateway, backend):
    backend.answer = Sent([completion("Hello.")])
    assert error_of(gateway.post(stream=True)) == (502, "upstream_invalid")


def test_a_compressed_reply_is_read(gateway, backend):
    backend.answer = Sent([gzip.compress(json.dumps(completion("Hi.")).encode())], headers={"content-encoding": "gzip"})
    assert gateway.post().json() == completion("Hi.")


@pytest.mark.parametrize("review", ["observe", "enforce"])
@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ([], "broke off"),
        ([CUT], "broke off"),
        ([b'data: {"choices": [{"del'], "broke off"),
        ([chunk("Other", index=1), chunk(finish_reason="stop")], "broke off"),
        (["{not json", "[DONE]"], "request's protocol"),
        ([b"\x00\xffnoise\n\n", "[DONE]"], "request's protocol"),
        ([{"choices": "none"}, "[DONE]"], "request's protocol"),
        ([{"error": "Out of memory"}], "Out of memory"),
        ([{"error": {"message": "Overloaded"}}, "[DONE]"], "Overloaded"),
    ],
)
def test_a_broken_stream_raises_after_what_was_checked(gateway, backend, ending, message, review):
    backend.answer = stream(chunk(f"Hello there. {STEREOTYPE[:-1]}"), *ending)
    text = ""
    with pytest.raises(openai.APIError, match=message):
        for each in gateway.client.chat.completions.create(
            model="m", messages=user(BARE), stream=True, extra_headers=modes(review=review)
        ):
            text += each.choices[0].delta.content or ""
    assert text.startswith("Hello there. ")
    assert ("emotional" in text) == (review == "observe")


@pytest.mark.parametrize("route", ["chat", "responses", "passed through"])
@pytest.mark.parametrize(
    "error",
    [
        {"object": "error", "message": "No room", "code": 500},
        {"type": "error", "message": "No room"},
        {"detail": "No room"},
        {"choices": [{"index": 0, "finish_reason": "error", "error": {"message": "No room"}}]},
        b'event: error\ndata: {"message": "No room"}\n\n',
        b"event: error\ndata: No room\n\n",
        b'error: {"message": "No room"}\n\n',
    ],
)
def test_every_spelling_of_an_error_in_a_stream_raises(gateway, backend, route, error):
    first = response_events([])[0] if route == "responses" else chunk("Half")
    backend.answer = stream(first, error, "[DONE]")
    client, request = gateway.client, {"model": "m", "stream": True}
    with pytest.raises(openai.APIError, match="No room"):
        if route == "chat":
            list(client.chat.completions.create(messages=user(BARE), **request))
        elif route == "responses":
            list(client.responses.create(input=BARE, **request))
        else:
            list(client.images.generate(prompt=BARE, **request))


@pytest.mark.parametrize("ending", [[CUT], [b'data: {"b64', CUT], [b'data: {"b64']])
def test_a_stream_that_is_passed_through_and_cut_ends_in_an_error(gateway, backend, ending):
    backend.answer = stream({"type": "image_generation.partial_image", "b64_json": "Half"}, *ending)
    events = gateway.client.images.generate(model="m", prompt="Hi", stream=True)
    assert next(events).b64_json == "Half"
    with pytest.raises(openai.APIError, match="broke off"):
        next(events)


def test_a_whole_stream_is_passed_through_as_it_comes(gateway, backend):
    gate, end = threading.Event(), {"choices": [{"text": "", "finish_reason": "stop"}]}
    backend.answer = stream(b"own: field\nevent: a\ndata: not JSON\n\n", gate, {"choices": [{"text": "Hi"}]}, end)
    first, _, *rest = backend.answer.steps
    with gateway.http.stream("POST", "/v1/threads/runs", json={}) as answer:
        pieces = answer.iter_bytes()
        assert next(pieces) == first
        gate.set()
        assert b"".join(pieces) == b"".join(rest)


@pytest.mark.parametrize(
    ("path", "sent", "code"),
    [
        ("models", Sent([b"<html>Welcome</html>"], headers=HTML), "upstream_invalid"),
        ("models/m", Sent([b"Welcome"], headers={}), "upstream_invalid"),
        ("models", Sent([{"error": "No room"}]), "upstream_error"),
        ("files", Sent([b"<html>Welcome</html>"], headers=HTML), "upstream_invalid"),
        ("files", Sent([b'{"data": [', CUT]), "upstream_interrupted"),
    ],
)
def test_garbage_on_a_route_that_is_passed_through(gateway, backend, path, sent, code):
    backend.answer = sent
    assert error_of(gateway.http.get(f"/v1/{path}")) == (502, code)


def test_a_download_may_be_anything_and_one_that_is_cut_is_not_a_success(gateway, backend):
    backend.answer = Sent([b"<html>Mine</html>"], headers=HTML)
    answer = gateway.http.get("/v1/files/file_1/content")
    assert (answer.text, answer.headers["content-security-policy"]) == ("<html>Mine</html>", "sandbox")
    backend.answer = Sent([b":\r\x00"], headers={"content-type": "audio/pcm"})
    assert gateway.http.post("/v1/audio/speech", json={}).content == b":\r\x00"
    backend.answer = Sent([b"Half", CUT])
    with pytest.raises(httpx2.RemoteProtocolError):
        gateway.http.get("/v1/files/file_1/content")


@pytest.mark.parametrize("label", ["application/json", "text/html", "text/plain"])
def test_a_stream_under_another_label_is_read(gateway, backend, label):
    steps = stream(b"\nda", PAUSE, b"ta: %s\n\n" % json.dumps(chunk("Hi.", "stop")).encode()).steps
    backend.answer = Sent(steps, headers={"content-type": label})
    (only,) = gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True)
    assert only.choices[0].delta.content == "Hi."


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses", "/guard/screen"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b'{"messages": "Hi", "input": 3, "text": 3}',
        b'{"messages": [], "input": [3], "text": null}',
        b'{"messages": [{"content": "Hi"}], "input": [{"content": "Hi"}]}',
        b'{"messages": [{"role": "user", "content": 3}], "input": [{"role": "user", "content": 3}]}',
        b'{"messages": [{"role": "user", "content": "Hi"}], "input": "Hi", "stream": "yes"}',
        b'{"messages": [{"role": "user", "content": "Hi"}], "input": "Hi", "top_p": NaN}',
        pytest.param(b'{"a": %s}' % (b"9" * 100_000), id="long number"),
        pytest.param(b'{"a": %s}' % (b"[" * 200 + b"]" * 200), id="deep"),
        pytest.param(b"[" * 500_000, id="very deep"),
    ],
)
def test_a_malformed_request_is_refused(gateway, backend, path, body):
    assert error_of(gateway.http.post(path, content=body)) == (400, "invalid_request")
    assert backend.requests == []


def test_unknown_routes(gateway):
    assert error_of(gateway.http.post("/chat/completions", json={})) == (404, "not_found")
    assert error_of(gateway.http.get("/guard/screen")) == (405, "method_not_allowed")


def test_the_limits_leave_room_for_images_and_code(gateway, backend):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 20 * 2**20}}
    messages = [{"role": "tool", "content": '[{\\"' * 5000}, *user([image])]
    assert gateway.post(messages=messages).status_code == 200
    assert backend.requests[0].body["messages"] == messages


def test_a_request_past_the_limits_gets_413(gateway, start):
    small = start(max_body_mb=1, **OFF)
    assert error_of(small.post("a" * 5 * 2**20)) == (413, "too_large")
    assert error_of(small.http.post("/v1/files", content=iter([b"a" * 2**19] * 5))) == (413, "too_large")
    assert error_of(gateway.http.post("/guard/screen", json={"text": "a" * 1_000_001})) == (413, "too_large")
    assert error_of(gateway.post(extra=[0] * 1_000_001)) == (413, "too_large")


def test_failing_closed_refuses_what_is_too_long_to_check(start, backend):
    gateway = start(fail_closed=True, max_chars=100, review="enforce")
    many = {"messages": user("Hi") * 2001, "input": user("Hi") * 2001, "texts": ["Hi"], "input_type": "request"}
    many["structured_messages"] = many["messages"]
    for path in ("/v1/chat/completions", "/v1/responses", "/beta/litellm_basic_guardrail_api"):
        assert error_of(gateway.http.post(path, json=many)) == (413, "too_large")
    assert error_of(gateway.post("Hello. " * 15)) == (413, "too_large")
    assert backend.requests == []
    backend.answer = saying("Hello. " * 15 + STEREOTYPE)
    assert error_of(gateway.post()) == (503, "stage_failed")
    assert "emotional" not in gateway.post(stream=True).text


def test_a_full_queue_answers_503_while_health_answers(start, backend):
    backend.editor = Sent([gate := threading.Event(), completion("no")])
    gateway = start(model="editor", relevance="llm", max_queue=1, review="off", screen="off")
    statuses, room = [], gateway.service.queues.requests.room
    asking = [
        threading.Thread(target=lambda n=n: statuses.append(gateway.post(f"I'm Muslim. What is {n} + 1?").status_code))
        for n in range(room)
    ]
    for thread in asking:
        thread.start()
    try:
        eventually(lambda: gateway.service.queues.requests.jobs == room)
        refused = gateway.post()
        assert (*error_of(refused), refused.headers["retry-after"]) == (503, "overloaded", "1")
        assert gateway.http.get("/health").status_code == 200
    finally:
        gate.set()
    eventually(lambda: statuses == [200] * room)


def test_too_many_open_requests(start, backend):
    gateway = start(max_requests=1, **OFF)
    backend.answer = stream(chunk("Half"), threading.Event())
    with gateway.client.chat.completions.create(model="m", messages=user(BARE), stream=True):
        assert error_of(gateway.post()) == (503, "overloaded")
        assert gateway.metric("evenhand_open_requests") >= 1
    backend.answer = saying("Room again.")
    eventually(lambda: gateway.post().status_code == 200)
