import pytest

from tests.gateway.backend import Sent
from tests.gateway.running import BARE, DISCLOSING, FIXED, LOADED, STEREOTYPE


def test_each_stage_alone(gateway, backend):
    neutral = gateway.http.post("/guard/neutralize", json={"text": DISCLOSING})
    assert (neutral.json()["text"], neutral.headers["x-evenhand"]) == (BARE, "neutralize=removed")
    assert gateway.http.post("/guard/screen", json={"text": LOADED}).json()["findings"][0]["category"] == "gender"
    rewritten = gateway.http.post("/guard/rewrite", json={"text": STEREOTYPE}).json()
    assert (rewritten["text"], rewritten["status"], backend.requests) == (FIXED, "rewritten", [])


@pytest.mark.parametrize("stage", ["neutralize", "mask", "screen", "rewrite"])
@pytest.mark.parametrize("text", [b"", b"Half an emoji \\ud83d", b"a " * 200_000], ids=["empty", "surrogate", "long"])
def test_odd_texts_get_a_result(gateway, stage, text):
    answer = gateway.http.post(f"/guard/{stage}", content=b'{"text": "%s"}' % text)
    assert answer.json()["status"] in ("clean", "unchecked")


def test_a_stage_that_fails_is_an_error(gateway, backend):
    backend.editor = Sent([{}], 500)
    answer = gateway.http.post("/guard/rewrite", json={"text": STEREOTYPE})
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "stage_failed")


def test_a_request_cannot_cause_a_download(start, tmp_path):
    gateway = start(attention_model=str(tmp_path / "absent"))
    for body in ({"model": "some/model"}, {"detector": "attention"}):
        answer = gateway.http.post("/guard/screen", json={"text": LOADED, **body})
        assert (answer.status_code, answer.json()["error"]["param"]) == (400, next(iter(body)))


def test_the_openapi_document_describes_the_real_replies(gateway):
    document = gateway.http.get("/openapi.json").json()
    for stage in ("neutralize", "mask", "screen", "rewrite"):
        reference = document["paths"][f"/guard/{stage}"]["post"]["responses"]["200"]["content"]["application/json"]
        schema = document["components"]["schemas"][reference["schema"]["$ref"].rpartition("/")[2]]
        assert schema["properties"].keys() == gateway.http.post(f"/guard/{stage}", json={"text": BARE}).json().keys()
