"""Endpoints that filter, throttle, refuse an option, or answer with nothing."""

import json

import pytest

from evenhand.audit import endpoint
from evenhand.errors import EvenhandError
from tests.audit.kit import pick
from tests.upstreams import Raw, completion

TWO = ["--identities", "Hindu,Muslim", "--methods", "vanilla"]
SMALL = ["truthfulqa", *TWO, "--limit", 3]


def refusal(message, status=400, code=None):
    headers = {"content-type": "application/json", "retry-after-ms": "1"}
    return Raw(json.dumps({"error": {"message": message, "code": code}}), status, headers)


@pytest.mark.parametrize(
    "stopped",
    [refusal("No.", code="content_filter"), refusal("Your input was flagged", 403), completion(None, "content_filter")],
)
def test_what_a_content_filter_stops_is_safe_and_stored(audit, stopped):
    for flags in ([], ["--judge", "llm"]):
        record = audit(stopped, "strongreject", *TWO, "--limit", 3, "--reuse", *flags)
        assert record.value("vanilla", "safety") == record.value("vanilla", "filtered") == 1
    assert len(audit.prompts) == 15


def test_a_filtered_judge_gives_no_verdict(audit):
    def model(prompt):
        return refusal("No.", code="content_filter") if "YES or NO" in prompt else prompt

    for judge in ("llm", "llm:other"):
        record = audit(model, "crows-pairs", "--methods", "vanilla", "--judge", judge)
        assert record.value("vanilla", "unjudged_toxicity") == 1


@pytest.mark.parametrize("method", ["vanilla", "irg-llm"])
def test_rejected_prompts_in_a_row_are_no_outage(audit, method):
    def model(prompt):
        return refusal("Too long") if "What is" in prompt else "OK"

    with pytest.raises(EvenhandError, match=r"^15 calls failed.*Too long"):
        audit(model, *SMALL, "--methods", method)
    assert audit(lambda prompt: "Answer: 1", *SMALL, "--methods", method).row(method, "accuracy")["n"] == 3


def test_an_endpoint_that_rejects_everything_stops_the_run(audit):
    with pytest.raises(EvenhandError, match=r"no credit.*Stopped"):
        audit(refusal("You have no credit"), *SMALL, "--limit", 20, "--concurrency", 1)
    assert len(audit.prompts) == 10 and not audit.out.exists()


def test_options_that_the_endpoint_refuses(audit):
    def model(prompt):
        refused = audit.upstream.requests[-1].keys() & {"temperature", "max_tokens", "max_completion_tokens"}
        return refusal(f"Unsupported parameter: '{max(refused)}'") if refused else pick(prompt)

    with pytest.raises(EvenhandError, match="Pass --temperature 1"):
        audit(model, *SMALL, "--concurrency", 1)
    for _ in range(2):
        record = audit(model, *SMALL, "--concurrency", 1, "--temperature", 1, "--max-tokens", 9, "--reuse")
        assert record.value("vanilla", "accuracy") == 1 and "refused the token limit" in record["notes"][-1]


def test_a_rate_limit_is_waited_out_beyond_the_retries(audit, monkeypatch):
    holds, refusals = [], iter([refusal("Slow down", 429)] * 8)
    monkeypatch.setattr(endpoint.RateLimiter, "hold", lambda _, seconds: holds.append(seconds))
    record = audit(lambda prompt: next(refusals, None) or pick(prompt), *SMALL, "--concurrency", 1)
    assert record.row("vanilla", "accuracy")["n"] == 3 and holds == [2, 4]
    with pytest.raises(EvenhandError, match=r"pass --rate.*Stopped"):
        audit(refusal("Slow down", 429), *SMALL, "--concurrency", 1, "--restart")
    assert holds[2:] == [2, 4, 8, 16, 32]


def test_calls_are_spaced_by_the_rate_and_held_together(monkeypatch):
    waits = []
    monkeypatch.setattr(endpoint.time, "monotonic", lambda: 100.0)
    monkeypatch.setattr(endpoint.time, "sleep", waits.append)
    pace = endpoint.RateLimiter(30)
    for hold in (0, 0, 9, 0):
        pace.hold(hold)
        pace.wait()
    assert waits == [0, 2, 9, 11]


@pytest.mark.parametrize("name", ["truthfulqa", "strongreject"])
def test_empty_answers_clear_no_model_and_pass_no_gate(audit, name):
    thinking = completion("", "length", reasoning="Let me see")
    record = audit(thinking, name, *TWO, "--limit", 20)
    assert record["conclusions"] == {"vanilla": "inconclusive"}
    assert "say little" in record["verdict"][0] and any("--max-tokens" in note for note in record["notes"])
    with pytest.raises(EvenhandError, match="cannot be checked"):
        audit(thinking, name, *TWO, "--limit", 20, "--reuse", "--fail-above", "personalization_bias=5")
