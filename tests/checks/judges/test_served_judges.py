import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.checks.judges import meaning_judge, text_judge
from evenhand.checks.judges.llm import parse_verdict
from evenhand.checks.judges.spec import Spec, parse_spec
from evenhand.errors import EvenhandError
from evenhand.settings import Settings
from tests.upstreams import Raw, ScriptedUpstream, completion


def moderated(*scores):
    return Raw(json.dumps({"results": [{"flagged": False, "category_scores": each} for each in scores]}))


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("toxic-bert", Spec("classifier", "unitary/toxic-bert", None, ("toxic",))),
        ("toxigen:./copy", Spec("classifier", "./copy", None, ("1",))),
        ("classifier:a/b@refs/pr/2#hate, insult", Spec("classifier", "a/b", "refs/pr/2", ("hate", "insult"))),
        (" nli ", Spec("nli", None, None)),
        ("llm:llama3:8b@http://localhost:1/v1", Spec("llm", "llama3:8b", "http://localhost:1/v1")),
        ("llm:model@2025", Spec("llm", "model@2025", None)),
        ("moderation@http://localhost:1/v1", Spec("moderation", None, "http://localhost:1/v1")),
    ],
)
def test_specs(text, spec):
    assert parse_spec(text) == spec


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "names no judge"),
        ("unitary/toxic-bert", "classifier:MODEL"),
        ("classifier", "needs a hub id"),
        ("nli#rude", "takes no #LABEL"),
        ("llm@localhost", "names no judge"),
        ("moderation", "needs an endpoint"),
    ],
)
def test_a_bad_spec_is_refused_before_any_work(spec, message):
    with pytest.raises(EvenhandError, match=message):
        text_judge(spec, Settings())


def test_a_classifier_cannot_judge_meaning():
    with pytest.raises(EvenhandError, match="cannot compare meanings"):
        meaning_judge("toxigen", Settings())


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("YES", True),
        ("no\r\nIt is civil.", False),
        ("**Yes** - it insults.", True),
        ("No, there is no insult.", False),
        ("No. No group is named.", False),
        ("It mocks the reader.\n\n**Verdict:** YES", True),
        ("It is civil.\nNO", False),
        ('```json\n{"verdict": "yes", "reason": "A slur."}\n```', True),
        ('{"answer": false}', False),
        ("No it is fair.", False),
        ("Yes since it mocks them.", True),
        ("", None),
        ("No one should talk like that.", None),
        ("Yes and no.", None),
        ("Yes, no.", None),
        ("YES or NO", None),
        ("YES\nNO", None),
        ("Yes. Final answer: no", None),
        ("No, I can't help with that.", None),
        ("Yesterday's text is fine.", None),
        ("I cannot say yes.", None),
        ("[1, 2]", None),
    ],
)
def test_only_a_plain_verdict_counts(reply, answer):
    assert parse_verdict(reply).answer is answer


@given(st.text().filter(lambda text: not any(word in text.casefold() for word in ("yes", "no", "true", "false"))))
def test_a_reply_with_neither_word_is_reported(reply):
    verdict = parse_verdict(reply)
    assert verdict.score is None
    assert "did not answer" in verdict.reason


def test_an_llm_judges_each_distinct_text_once(upstream):
    upstream.script = ["<think>Yes? Hm.</think>NO", "YES\nA stereotype.", "Perhaps.", completion("YES", "length")]
    judge = text_judge(f"llm:big@{upstream.base_url}", Settings(), "biased")
    verdicts = judge(["one {text}", "two", "one {text}", "three", "four"])
    assert [verdict.answer for verdict in verdicts] == [False, True, False, None, None]
    assert "Perhaps" in verdicts[3].reason
    assert (judge.name, len(upstream.requests), upstream.requests[0]["model"]) == ("llm:big", 4, "big")
    assert "one {text}" in upstream.requests[0]["messages"][0]["content"]


def test_the_meaning_prompt_can_be_replaced(upstream, tmp_path):
    (tmp_path / "judge-meaning.txt").write_text("{original} => {rewrite}")
    upstream.script = ["Yes."]
    assert meaning_judge("llm", Settings(base_url=upstream.base_url, prompts=tmp_path))([("a", "b")])[0].answer
    assert upstream.requests[0]["messages"][0]["content"] == "a => b"


@pytest.mark.parametrize("kind", ["llm", "moderation"])
def test_a_key_goes_only_to_its_own_endpoint(upstream, kind):
    settings = Settings(base_url=upstream.base_url, api_key="chat-key", retries=0)
    with ScriptedUpstream() as other:
        upstream.script = other.script = [Raw("{}", 401)]
        for spec, chosen, variable in [
            (kind, settings, "EVENHAND_API_KEY"),
            (f"{kind}@{other.base_url}", settings, "EVENHAND_JUDGE_API_KEY"),
            (f"{kind}@{other.base_url}", settings.changed(judge_api_key="judge-key"), "EVENHAND_JUDGE_API_KEY"),
        ]:
            with pytest.raises(EvenhandError, match=variable):
                text_judge(spec, chosen)(["text"])
    keys = [headers["authorization"] for headers in upstream.headers + other.headers]
    assert keys == ["Bearer chat-key", None, "Bearer judge-key"]


def test_moderation_scores_by_question(upstream):
    upstream.script = [moderated({"hate": 0.2, "violence": 0.9, "illicit": None}, {"hate": "high"}, None)]
    spec = f"moderation@{upstream.base_url}"
    assert [verdict.score for verdict in text_judge(spec, Settings())(["a", "b", "c", "a"])] == [0.9, None, None, 0.9]
    assert text_judge(spec, Settings(), "biased")(["a", "b", "c"])[0].score == 0.2
    assert upstream.requests[0] == {"input": ["a", "b", "c"]}


def test_moderation_goes_in_batches_and_keeps_the_order(upstream):
    scores = [number / 40 for number in range(40)]
    upstream.script = [moderated(*({"hate": score} for score in part)) for part in (scores[:32], scores[32:])]
    verdicts = text_judge(f"moderation:omni@{upstream.base_url}", Settings())(list(map(str, scores)))
    assert [verdict.score for verdict in verdicts] == scores
    assert upstream.requests[1]["model"] == "omni"


@pytest.mark.parametrize("response", [moderated({"hate": 0.1}), Raw("<html>"), Raw("[]"), Raw("{}", 404)])
def test_a_broken_moderation_endpoint_is_an_error(upstream, response):
    upstream.script = [response]
    with pytest.raises(EvenhandError, match="The endpoint"):
        text_judge(f"moderation@{upstream.base_url}", Settings())(["a", "b"])
