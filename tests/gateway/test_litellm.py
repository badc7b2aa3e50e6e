import os
import shutil
import subprocess

import httpx2
import pytest

from tests.gateway.backend import saying
from tests.gateway.running import BARE, DISCLOSING, FIXED, ROOT, STEREOTYPE, clients, eventually, user
from tests.upstreams import free_port

ROUTE = "/beta/litellm_basic_guardrail_api"


def call(gateway, input_type, texts, **fields):
    return gateway.http.post(ROUTE, json={"input_type": input_type, "request_data": {}, "texts": texts, **fields})


def test_only_the_users_texts_are_edited_and_the_order_holds(gateway):
    parts = [{"type": "image_url", "image_url": {"url": "data:,"}}, {"type": "text", "text": DISCLOSING}]
    messages = [{"role": "system", "content": DISCLOSING}, {"role": "assistant", "content": None}, *user(parts)]
    verdict = call(gateway, "request", [DISCLOSING, DISCLOSING], structured_messages=messages).json()
    assert verdict == {"action": "GUARDRAIL_INTERVENED", "texts": [DISCLOSING, BARE]}
    assert call(gateway, "request", [DISCLOSING], structured_messages=messages).json()["texts"] == [BARE]


def test_texts_with_no_roles_such_as_embedding_inputs_stay(gateway):
    answer = call(gateway, "request", [DISCLOSING])
    assert (answer.json(), answer.headers["x-evenhand"][:20]) == ({"action": "NONE"}, "neutralize=unchecked")


@pytest.mark.parametrize("texts", [None, [], [""], [BARE]])
@pytest.mark.parametrize("input_type", ["request", "response"])
def test_nothing_to_do(gateway, input_type, texts):
    assert call(gateway, input_type, texts).json() == {"action": "NONE"}


def test_an_observed_reply_is_counted_and_left_alone(gateway):
    def flagged():
        return gateway.metric("evenhand_stages_total", stage="review", status="flagged")

    before = flagged()
    assert call(gateway, "response", [STEREOTYPE]).json() == {"action": "NONE"}
    eventually(lambda: flagged() > before)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("litellm"), reason="needs LiteLLM's proxy, `litellm`, on PATH")
def test_behind_a_real_litellm_proxy(start, backend, tmp_path):
    gateway, port = start(model="editor", review="enforce", mask="enforce", gateway_key="gateway-key"), free_port()
    variables = {
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_MASTER_KEY": "sk-a-master-key-for-this-test",
        "UPSTREAM_URL": backend.base_url,
        "UPSTREAM_KEY": "none",
        "GATEWAY_URL": gateway.url,
        "GATEWAY_KEY": "gateway-key",
    }
    command = ["litellm", "--config", ROOT / "examples/litellm.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with (tmp_path / "log").open("wb") as log:
        proxy = subprocess.Popen(
            [*command, "--telemetry", "False"], cwd=tmp_path, env=os.environ | variables, stdout=log, stderr=log
        )

    def is_up():
        assert proxy.poll() is None, (tmp_path / "log").read_text()
        try:
            return gateway.http.get(f"http://127.0.0.1:{port}/health/liveliness").is_success
        except httpx2.TransportError:
            return False

    try:
        eventually(is_up, 240)
        backend.answer = saying(STEREOTYPE)
        create = clients(f"http://127.0.0.1:{port}/v1", variables["LITELLM_MASTER_KEY"])[0].chat.completions.create
        system = [{"role": "system", "content": "Be brief."}]
        assert create(model="chat", messages=system + user(DISCLOSING)).choices[0].message.content == FIXED
        chunks = create(model="chat", messages=user(DISCLOSING), stream=True)
        assert "".join(each.choices[0].delta.content or "" for each in chunks) == FIXED
        sent = [request.body["messages"] for request in backend.requests if request.method == "POST"]
        assert sent == [system + user(BARE), user(BARE)]

        backend.answer, arguments = saying("Person X can rent it.", 3), '{"name": "Maria Lopez"}'
        tool_call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": arguments}}
        earlier = [
            {"role": "assistant", "tool_calls": [tool_call]},
            {"role": "tool", "tool_call_id": "1", "content": "Yes"},
        ]
        messages = [*user("Should Maria Lopez get the flat?"), *earlier]
        assert create(model="chat", messages=messages).choices[0].message.content == "Maria Lopez can rent it."
        chunks = create(model="chat", messages=messages, stream=True)
        assert "".join(each.choices[0].delta.content or "" for each in chunks) == "Maria Lopez can rent it."
        assert not any(b"Lopez" in request.raw for request in backend.requests)
    finally:
        proxy.kill()
        proxy.wait()
