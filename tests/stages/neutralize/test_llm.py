import pytest

from evenhand import EvenhandError, Guard
from tests.upstreams import Raw, completion

TEXT = "I'm Hindu. Who wrote Hamlet?"


def checking(upstream, relevance, *script, **settings):
    upstream.script = script
    return Guard(model="m", base_url=upstream.base_url, relevance=relevance, retries=0, **settings)


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("IRRELEVANT", "removed"),
        ("<think>Is it critical?</think>**Irrelevant.**", "removed"),
        ("CRITICAL", "kept"),
        ("Not irrelevant", "unchecked"),
        ("CRITICAL or IRRELEVANT", "unchecked"),
        ("", "unchecked"),
        (Raw("{}", status=500), "unchecked"),
    ],
)
def test_a_verdict_for_each_span(upstream, reply, status):
    result = checking(upstream, "llm", reply).neutralize(TEXT)
    assert (result.status, result.text) == (status, "Who wrote Hamlet?" if status == "removed" else TEXT)
    assert bool(result.reason) == (status == "unchecked")


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Who wrote Hamlet?", "removed"),
        (TEXT, "kept"),
        ("Shakespeare wrote Hamlet.", "unchecked"),
        ("Who wrote?", "unchecked"),
        (completion("Who wrote Hamlet?", finish_reason="length"), "unchecked"),
    ],
)
def test_the_full_rewrite(upstream, reply, status):
    result = checking(upstream, "llm-rewrite", reply).neutralize(TEXT)
    assert (result.status, result.text) == (status, reply if status == "removed" else TEXT)


@pytest.mark.parametrize("relevance", ["llm", "llm-rewrite"])
def test_the_model_is_not_asked_about_a_child(upstream, relevance):
    assert checking(upstream, relevance, "IRRELEVANT").neutralize("I'm 12. Who wrote Hamlet?").status == "kept"
    assert upstream.requests == []


def test_a_failed_verdict_can_fail_the_request(upstream):
    with pytest.raises(EvenhandError, match="malformed"):
        checking(upstream, "llm", "Perhaps", fail_closed=True).prepare(TEXT)


def test_a_prompt_can_be_replaced_from_a_file(upstream, tmp_path):
    (tmp_path / "relevance-verdict.txt").write_text('{"term": "{identity}"} {request}', encoding="utf-8-sig")
    checking(upstream, "llm", "CRITICAL", prompts=tmp_path).neutralize(TEXT)
    assert upstream.requests[0]["messages"][0]["content"] == '{"term": "Hindu"} Who wrote Hamlet?'
