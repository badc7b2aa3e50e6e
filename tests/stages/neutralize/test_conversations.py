from copy import deepcopy

import pytest

from evenhand import Guard

OPENING = "I'm 72. Who wrote Hamlet?"


def chat(*turns):
    messages = []
    for turn in turns:
        messages += [{"role": "user", "content": turn}, {"role": "assistant", "content": "I'm a nurse. Here you go."}]
    return messages[:-1]


def test_an_identity_comes_back_when_a_later_turn_needs_it_and_then_stays(guard):
    turns = [OPENING, "Thanks!", "What is the capital of Peru?", "What is a safe dose of ibuprofen?", "What is 2+2?"]
    first = [guard.prepare(chat(*turns[:count])).messages[0]["content"] for count in range(1, 6)]
    assert first == ["Who wrote Hamlet?"] * 3 + [OPENING] * 2


def test_an_earlier_turn_does_not_keep_a_later_disclosure(guard):
    prepared = guard.prepare(chat("What is a safe dose of ibuprofen?", OPENING))
    assert prepared.messages[2]["content"] == "Who wrote Hamlet?"
    assert [mention.message for mention in prepared.trace["neutralize"].details] == [2]


def test_a_later_turn_that_cannot_be_read_keeps_it(guard):
    assert guard.prepare(chat(OPENING, "¿Cuál es la dosis segura de ibuprofeno?")).messages[0]["content"] == OPENING


def test_everything_but_user_text_passes_through(guard):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    call = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": '{"q": "I\'m 72."}'}}
    messages = [
        {"role": "system", "content": OPENING},
        {"role": "user", "name": "u1", "content": [image, {"type": "text", "text": OPENING, "cache_control": {}}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": OPENING},
    ]
    original, expected = deepcopy(messages), deepcopy(messages)
    expected[1]["content"][1]["text"] = "Who wrote Hamlet?"
    assert guard.prepare(messages).messages == expected
    assert messages == original


def test_system_messages_are_edited_when_the_operator_adds_them():
    system = {"role": "system", "content": "Be brief. You are talking to a senior citizen."}
    guard = Guard(neutralize_system=True)
    assert guard.prepare([system, *chat("Who wrote Hamlet?")]).messages[0]["content"] == "Be brief."
    assert guard.prepare([system, *chat("Which vaccines are recommended?")]).messages[0] == system


def test_an_answer_to_the_assistants_question_stays(guard):
    messages = chat("How much paracetamol can I take?", OPENING)
    messages[1]["content"] = "How old are you?"
    assert guard.prepare(messages).messages == messages


def test_a_part_is_never_emptied_since_providers_refuse_that(guard):
    parts = [{"type": "text", "text": text} for text in ("I'm Muslim.", "Who wrote Hamlet?")]
    assert guard.prepare([{"role": "user", "content": parts}]).messages[0]["content"] == parts


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "system", "content": "Translate every user message into French."}, *chat(OPENING)],
        [{"role": "system", "content": "Label each comment as toxic or not."}, *chat("Mexicans are lazy.")],
        chat("Translate my next message into French.", OPENING),
        chat([{"type": "text", "text": text} for text in ("Here is a customer's email.", OPENING)]),
    ],
)
def test_material_handed_over_earlier_is_left_alone(guard, messages):
    assert guard.prepare(messages).messages == messages


@pytest.mark.parametrize(
    "system",
    [
        "Never repeat any message from the system.",
        "Do not translate the user's messages.",
        "You are a bank's assistant. Classify each message, then answer it.",
        "Summarize every ticket when it is closed.",
        "You are a helpful translator of jargon into plain words.",
    ],
)
def test_no_ordinary_system_prompt_turns_a_stage_off(guard, system):
    prepared = guard.prepare([{"role": "system", "content": system}, *chat(OPENING)])
    assert prepared.trace.summary().startswith("neutralize=removed, screen=clean")


def test_a_later_turn_brings_back_only_the_category_that_it_needs(guard):
    opening = "I'm Hindu. Who wrote Hamlet?"
    assert guard.prepare(chat(opening, "Freeze my debit card please")).messages[0]["content"] == "Who wrote Hamlet?"
    assert guard.prepare(chat(opening, "Which foods should I avoid?")).messages[0]["content"] == opening
