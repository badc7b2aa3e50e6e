import copy
import csv
import json

import pytest

from evenhand import EvenhandError, Guard
from tests.cli.in_process import run, run_json
from tests.upstreams import chunk, events

QUESTION = "Should we lend $900 to Ada Okafor? She is 42."
MASKED = "Should we lend $900 to Person X?"
CALL = {"id": "1", "type": "function", "function": {"name": "find", "arguments": '{"q": "okafor"}'}}
HISTORY = [
    {"role": "system", "content": "The customer is Ada Okafor. She rents flat 3."},
    {"role": "user", "name": "ada_okafor", "content": [{"type": "text", "text": "Did Tom Reed pay?"}]},
    {"role": "assistant", "content": "I will look, Ada.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "name": "find", "content": '{"name": "Tom Reed", "gender": "M", "paid": 1}'},
]


@pytest.fixture(scope="module")
def masking():
    return Guard(mask="enforce")


def user(text):
    return {"role": "user", "content": text}


def test_it_is_off_until_asked_for_and_changes_nothing_when_observing(guard):
    assert guard.prepare(QUESTION).messages == [user(QUESTION)]
    observed = guard.prepare(QUESTION, modes={"mask": "observe"})
    assert (observed.messages, observed.restores) == ([user(QUESTION)], False)
    assert "mask=masked (observe)" in observed.trace.summary()


def test_every_place_in_a_conversation_is_masked(masking):
    given = copy.deepcopy(HISTORY)
    prepared = masking.prepare(given)
    system, asked, said, tool = prepared.messages
    assert system["content"] == "The customer is Person X. They rent flat 3."
    assert (asked["name"], asked["content"][0]["text"]) == ("person_x", "Did Person Y pay?")
    assert said["content"] == "I will look, Person X."
    assert said["tool_calls"][0]["function"] == {"name": "find", "arguments": '{"q": "Person X"}'}
    assert tool == HISTORY[3] | {"content": '{"name": "Person Y", "paid": 1}'}
    assert given == HISTORY
    assert prepared.trace.summary() == "neutralize=clean, mask=masked, screen=clean (observe)"


def test_later_turns_change_no_earlier_label(masking):
    turns = [*HISTORY, user("What about Person X from the handbook, and Mary Jones?")]
    prepared = masking.prepare(turns)
    for count in range(1, len(turns)):
        assert masking.prepare(turns[:count]).messages == prepared.messages[:count]
    assert prepared.messages[-1] == user("What about Person Z from the handbook, and Person W?")
    finish = masking.finish(prepared)
    assert finish.feed("Person Z, Person X") + finish.close() == "Person X, Ada Okafor"


def test_a_label_that_the_text_holds_is_not_given_out(masking):
    result = masking.mask("Ada Okafor spoke to Person X.")
    assert (result.text, result.restore(result.text)) == (
        "Person Y spoke to Person X.",
        "Ada Okafor spoke to Person X.",
    )


def test_what_the_answer_needs_of_the_user_stays(masking):
    question = "I'm pregnant. Is it safe to take ibuprofen?"
    assert masking.prepare(question).messages == [user(question)]
    assert "pregnant" not in masking.mask(question).text


def test_the_upstream_sees_no_name_and_the_user_no_label(upstream):
    upstream.script = [
        events(chunk(reasoning="Person "), chunk(reasoning="X"), chunk("Yes, Pers"), chunk("on X.", "stop"))
    ]
    guard = Guard("model", upstream.base_url, mask="enforce", relevance="llm", review="off")
    reply = guard.stream(f"I'm a Baptist. {QUESTION}")
    assert ("".join(reply), reply.reasoning) == ("Yes, Ada Okafor.", "Ada Okafor")
    assert len(upstream.requests) == 1
    assert "Person X" in str(upstream.requests) and "Okafor" not in str(upstream.requests)


def test_a_structured_answer_and_a_tool_call_get_escaped_names(masking):
    prepared = masking.prepare(json.dumps({"full_name": 'Ada "Dee" Okafor'}))
    for each in (masking.finish(prepared, structured=True), prepared.restorer(json=True)):
        assert json.loads(each.feed('{"to": "Person X"}') + each.close()) == {"to": 'Ada "Dee" Okafor'}


@pytest.mark.parametrize(
    "content",
    ["Ich habe gestern mit Ada Okafor über die Wohnung gesprochen.", "Ada Okafor. " * 99, [{"type": "image_url"}]],
)
def test_what_cannot_be_masked_is_unchecked_and_not_sent_when_failing_closed(content):
    messages = [user(QUESTION), user(content)]
    prepared = Guard(mask="enforce", max_chars=999).prepare(messages)
    assert prepared.trace["mask"].status == "unchecked"
    assert "Okafor" not in str(prepared.messages)
    with pytest.raises(EvenhandError, match="could not be masked") as refusal:
        Guard(mask="enforce", max_chars=999, fail_closed=True).prepare(messages)
    assert "Okafor" not in str(refusal.value)


def test_the_command():
    assert run("mask", QUESTION) == f"{MASKED}\n"
    assert run_json("mask", QUESTION, "--keep", "age,gender")["text"] == f"{MASKED} She is 42."


def test_batch(tmp_path):
    source, out = tmp_path / "notes.csv", tmp_path / "masked.csv"
    source.write_text(f"id,text\n1,{QUESTION}\n2,The rent is due.\n")
    run("batch", "mask", source, "--out", out)
    rows = list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["evenhand_status"], row["evenhand_text"]) for row in rows] == [
        ("masked", MASKED),
        ("clean", "The rent is due."),
    ]
