import logging

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evenhand import EvenhandError, Settings
from evenhand.gateway.policies import read_policies
from tests.gateway.backend import Sent, completion
from tests.gateway.running import BARE, DISCLOSING, eventually, in_thread, modes, user

FILE = """
gateway_key = "general-key"
review = "off"

[policies.strict]
keys = ["strict-key"]
routes = ["/strict"]
fail_closed = true

[policies.faith]
routes = ["/faith", "/openai/deployments/faith"]
always_keep = ["religion", "gender"]
allow_modes = true
"""


@pytest.fixture(scope="module")
def tenants(shared_backend, tmp_path_factory):
    (config := tmp_path_factory.mktemp("policies") / "evenhand.toml").write_text(FILE)
    with in_thread(config=config, base_url=shared_backend.base_url) as running:
        yield running


def ask(gateway, key, prefix="/v1", **headers):
    body = {"model": "m", "messages": user(DISCLOSING)}
    return gateway.http.post(
        f"{gateway.url}{prefix}/chat/completions", json=body, headers={"x-api-key": key, **headers}
    )


@pytest.mark.parametrize(
    ("key", "prefix", "sent"),
    [
        ("general-key", "/v1", BARE),
        ("general-key", "/faith/v1", DISCLOSING),
        ("general-key", "/openai/deployments/faith", DISCLOSING),
        ("general-key", "/openai//deployments/Faith", DISCLOSING),
        ("general-key", "/openai/deployments/faithful", BARE),
        ("strict-key", "/strict/v1", BARE),
        ("strict-key", "/faith/v1", BARE),
    ],
)
def test_a_key_or_else_a_route_chooses_the_policy(tenants, backend, key, prefix, sent):
    assert ask(tenants, key, prefix).status_code == 200
    assert backend.requests[0].body["messages"] == user(sent)
    assert key not in str(backend.requests[0]) and backend.requests[0].path.startswith(("/v1/chat", "/openai/"))


def test_a_client_cannot_loosen_its_policy_unless_the_operator_lets_it(tenants, backend):
    loose, question = modes(neutralize="off"), {"text": DISCLOSING, "model": "m"}
    assert ask(tenants, "").status_code == 401
    assert ask(tenants, "general-key", "/strict/v1").status_code == 403
    assert ask(tenants, "strict-key", "/faith/v1", **loose).status_code == 403
    assert tenants.http.post("/playground/plain", json=question, headers={"x-api-key": "strict-key"}).status_code == 403
    assert backend.requests == []
    assert ask(tenants, "general-key", "/faith/v1", **loose).headers["x-evenhand"].startswith("neutralize=off")


def test_the_gateways_own_routes_follow_the_policy(tenants, backend):
    backend.answer, headers = Sent([{"data": []}]), {"x-api-key": "general-key"}
    assert (
        tenants.http.post("/faith/guard/neutralize", json={"text": DISCLOSING}, headers=headers).json()["text"]
        == DISCLOSING
    )
    assert tenants.http.get("/faith/v1/models/a%2Fb", headers=headers).status_code == 200
    assert backend.requests[0].path == "/v1/models/a%2Fb"


def test_logs_and_metrics_carry_the_policy_and_the_callers_id(tenants, backend, caplog):
    caplog.set_level(logging.INFO, "evenhand.gateway")
    backend.answer = Sent([completion("Hi.")], headers={"x-request-id": "theirs"})
    ask(tenants, "strict-key", **{"x-request-id": "order-17"})
    ask(tenants, "strict-key", **{"x-request-id": "I am Muslim"})
    eventually(lambda: len([each for each in caplog.records if each.fields["id"] == "theirs"]) == 2)
    lines = [each.fields for each in caplog.records if each.fields["id"] == "theirs"]
    assert [(each["policy"], each["caller_id"]) for each in lines] == [("strict", "order-17"), ("strict", None)]
    backend.answer = Sent([completion("Hi.")])
    assert ask(tenants, "strict-key", **{"x-request-id": "order-18"}).headers["x-request-id"] == "order-18"
    headers = {"x-api-key": "general-key", "accept": "application/openmetrics-text; version=1.0.0"}
    eventually(lambda: 'request_id="order-18"' in tenants.http.get("/metrics", headers=headers).text)
    assert 'policy="strict",stage="neutralize"' in tenants.http.get("/metrics", headers=headers).text


def test_a_policy_with_its_own_upstream_does_not_get_the_others_key(monkeypatch):
    monkeypatch.setenv("TEAM_KEY", "team")
    table = {"key_variables": ["TEAM_KEY"], "base_url": "http://127.0.0.1:2/v1"}
    settings = Settings.load(base_url="http://127.0.0.1:1/v1", api_key="secret", policies={"team": table})
    selector, own = read_policies(settings)["team"]
    assert (selector.keys, own.api_key) == (("team",), None)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"review": "enforce"}, "which requests it is for"),
        ({"routes": ["hiring"]}, "which requests it is for"),
        ({"keys": "one"}, "'keys' should be a list"),
        ({"keys": ["a"], "reveiw": "off"}, "Did you mean 'review'"),
        ({"keys": ["a"], "review": "loud"}, "Bad setting 'review'"),
        ({"keys": ["a"], "port": 1}, "whole gateway"),
        ({"keys": ["a", "a"]}, "given twice"),
        ({"key_variables": ["NO_SUCH_KEY"]}, "NO_SUCH_KEY is not set"),
    ],
)
def test_a_mistake_in_a_policy_is_named(table, cause):
    with pytest.raises(EvenhandError, match=cause):
        read_policies(Settings.load(policies={"team": table}))


@pytest.mark.slow
def test_a_span_joins_the_callers_trace_and_holds_no_text(start, backend, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", backend.base_url.removesuffix("/v1"))
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "50")
    backend.answer, trace_id = Sent([completion("An answer.")]), "4bf92f3577b34da6a3ce929d0e0e4736"
    start(tracing=True, review="off").post(DISCLOSING, {"traceparent": f"00-{trace_id}-00f067aa0ba902b7-01"})
    (raw,) = eventually(lambda: [each.raw for each in backend.requests if each.path == "/v1/traces"])
    (span,) = ExportTraceServiceRequest.FromString(raw).resource_spans[0].scope_spans[0].spans
    assert (span.name, span.trace_id.hex()) == ("/v1/chat/completions", trace_id)
    assert span.start_time_unix_nano < span.end_time_unix_nano
    assert b"neutralize=removed" in raw and not any(word in raw for word in (b"Muslim", b"sky", b"An answer"))
