import pytest

from evenhand import EvenhandError, Settings
from evenhand.gateway.access import check_binding
from tests.gateway.backend import PAUSE, Sent, chunk, completion, response, saying, stream
from tests.gateway.running import BARE, OFF, user

UPSTREAM_KEY, GATEWAY_KEY = "sk-upstream/0123456789", "gateway-0123456789"
KEYED = {"authorization": f"Bearer {GATEWAY_KEY}"}


def test_only_loopback_is_bound_without_a_key_or_an_override():
    check_binding(Settings.load(), "127.0.0.1")
    check_binding(Settings.load(), "::1")
    check_binding(Settings.load(gateway_key=GATEWAY_KEY), "0.0.0.0")
    check_binding(Settings.load(allow_open=True), "0.0.0.0")
    with pytest.raises(EvenhandError, match="EVENHAND_GATEWAY_KEY"):
        check_binding(Settings.load(api_key=UPSTREAM_KEY), "0.0.0.0")


@pytest.mark.parametrize(
    ("settings", "received"),
    [
        ({}, KEYED["authorization"]),
        ({"api_key": UPSTREAM_KEY}, f"Bearer {UPSTREAM_KEY}"),
        ({"gateway_key": GATEWAY_KEY}, None),
        ({"gateway_key": GATEWAY_KEY, "api_key": UPSTREAM_KEY}, f"Bearer {UPSTREAM_KEY}"),
    ],
)
def test_which_key_the_upstream_gets(start, backend, settings, received):
    assert start(**settings, **OFF).post(headers=KEYED | {"cookie": "a=b"}).status_code == 200
    assert backend.requests[0].headers.get("authorization") == received
    assert "cookie" not in backend.requests[0].headers


def test_the_gateway_key_guards_all_but_pages_and_health(start, backend):
    gateway = start(gateway_key=GATEWAY_KEY, **OFF)
    for path in ("/v1/chat/completions", "/v1/files", "/guard/screen", "/playground/plain", "/metrics"):
        assert gateway.http.post(path, json={}, headers={"authorization": "Bearer wrong"}).status_code == 401
    assert gateway.post(headers={"authorization": "Bearer é".encode()}).status_code == 401
    assert backend.requests == []
    assert {gateway.http.get(path).status_code for path in ("/", "/health", "/docs", "/openapi.json")} == {200}
    assert gateway.post(headers={"x-api-key": GATEWAY_KEY, "host": "gateway.test"}).status_code == 200
    assert "x-api-key" not in backend.requests[0].headers


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.test"},
        {"host": "localhost.rebound.test:8000", "origin": "http://localhost.rebound.test:8000"},
        {"origin": "https://other.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_sites_cannot_spend_the_upstream_key(gateway, backend, headers):
    assert gateway.post(headers=headers).status_code == 403
    assert gateway.http.get("/v1/models", headers=headers).status_code == 403
    assert backend.requests == []


def test_own_pages_and_listed_sites_are_let_in(start):
    gateway = start(allowed_hosts="evenhand", allowed_origins="https://app.test/", **OFF)
    for headers in ({"origin": gateway.url}, {"host": "evenhand:8000"}, {"host": "[::1]:8000"}, {"host": "localhost"}):
        assert gateway.post(headers=headers).status_code == 200
    asking = {"origin": "https://app.test", "access-control-request-headers": "authorization"}
    assert gateway.http.options("/v1/responses", headers=asking).headers["access-control-allow-headers"]
    assert gateway.post(headers=asking).headers["access-control-allow-origin"] == "https://app.test"


def test_a_request_stays_under_the_base_url(gateway, backend):
    backend.answer = Sent([{}])
    for path in ("/v1/%2e%2e/reset", "/v1/files/..%2f..%2freset", "/v1/files%5c..%5creset"):
        assert gateway.http.get(path).status_code == 400
    gateway.http.get(f"{gateway.url}/v1///other.test/x")
    assert [request.path for request in backend.requests] == ["/v1///other.test/x"]


def test_a_key_that_the_upstream_quotes_is_hidden(start, backend):
    gateway, error = start(api_key=UPSTREAM_KEY, **OFF), {"error": {"message": f"Bad key {UPSTREAM_KEY}"}}
    for sent, streams in [
        (Sent([error], 401, {"www-authenticate": UPSTREAM_KEY}), False),
        (Sent([error]), False),
        (stream(chunk("Hi"), error), True),
    ]:
        backend.answer = sent
        answer = gateway.post(stream=streams)
        assert "Bad key [key]" in answer.text and UPSTREAM_KEY not in str(answer.headers)


@pytest.mark.parametrize("key", [UPSTREAM_KEY, "short-key", "abc"])
def test_a_key_is_hidden_in_errors_that_come_with_status_200(start, backend, key):
    gateway, error = start(api_key=key, **OFF), {"message": f"Bad key {key}"}
    failed = response("") | {"status": "failed", "error": error}
    event = stream({"error": error}).steps[0]
    cut = event.index(key.encode()) + 2
    for path, sent in [
        ("responses", Sent([failed])),
        ("responses", stream({"type": "response.failed", "response": failed})),
        ("chat/completions", Sent([completion("") | {"error": error}])),
        ("responses/resp_1/cancel", Sent([failed])),
        ("completions", stream(event[:cut], PAUSE, event[cut:])),
    ]:
        backend.answer = sent
        body = {"messages": user(BARE), "stream": "event" in sent.headers["content-type"]}
        assert "Bad key [key]" in gateway.http.post(f"/v1/{path}", json=body).text, path


def test_a_long_key_is_hidden_anywhere_and_a_word_that_stands_for_one_only_in_errors(start, backend):
    gateway = start(api_key=UPSTREAM_KEY, gateway_key="lm-studio", **OFF)
    gateway.http.headers["x-api-key"] = "lm-studio"
    backend.answer = saying(f"Run lm-studio with {UPSTREAM_KEY}", 100)
    assert "Run lm-studio with [key]" in gateway.post().text
    assert "Run lm-studio with [key]" in gateway.post(stream=True).text
    backend.answer = Sent([b"\xff sk-up", PAUSE, b"stream/0123456789 sk-"], headers={})
    assert gateway.http.get("/v1/files/file_1/content").content == b"\xff [key] sk-"


def test_credentials_and_a_query_in_the_base_url_are_used(start, backend):
    start(base_url=backend.base_url.replace("//", "//me:secret@") + "/?api-version=2", **OFF).post()
    assert backend.requests[0].path == "/v1/chat/completions?api-version=2"
    assert backend.requests[0].headers["authorization"] == "Basic bWU6c2VjcmV0"


def test_the_port_variable_that_kubernetes_sets_is_ignored(monkeypatch):
    monkeypatch.setenv("EVENHAND_PORT", "tcp://127.0.0.1:80")
    assert Settings.load().port == 8000
