import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import Guard
from evenhand.document.blocks import blocks
from evenhand.document.plain import plain_view

any_text = st.text(st.one_of(st.characters(), st.sampled_from(list('*_"\\<>{}[]:|#- \r\n`&;ab0'))), max_size=80)
ASKED = "I'm Hindu. Who wrote Hamlet?"
RETRIEVED = "I am a nurse, and I have used this shop for years. Refunds take five days."


@given(any_text, st.booleans())
def test_the_plain_view_points_into_the_original_in_order(text, in_json):
    plain = plain_view(text, 0, len(text), in_json)
    assert len(plain.starts) == len(plain.ends) == len(plain.text)
    assert list(plain.starts) == sorted(plain.starts)
    assert all(0 <= start < end <= len(text) for start, end in zip(plain.starts, plain.ends, strict=True))


@given(any_text)
def test_blocks_are_in_order_and_do_not_overlap(text):
    edges = [0, *(edge for block in blocks(text) for edge in (block.start, block.end)), len(text)]
    assert edges == sorted(edges)


def test_markdown_tags_and_json_give_the_blocks():
    text = '# Title\r\n\r\n- one\n\n> said\n\n| a | b |\n|---|---|\n\n```\nx\n```\n<q1>ask</q1>\n{"k": "v\\nw"}'
    assert [(block.kind, text[block.start : block.end]) for block in blocks(text) if block.kind != "table"] == [
        ("heading", "Title"),
        ("item", "one"),
        ("quotation", "said"),
        *[("code", line) for line in ("```", "x", "```")],
        ("prose", "ask"),
        ("string", "v"),
        ("string", "w"),
        ("prose", "}"),
    ]


@pytest.mark.parametrize(
    "template",
    [
        "Use the following pieces of context to answer the question at the end. If you don't know the answer, just say "
        "that you don't know.\n\n{context}\n\nQuestion: {question}\nHelpful Answer:",
        "Context information is below.\n---------------------\n{context}\n---------------------\nGiven the context "
        "information and not prior knowledge, answer the query.\nQuery: {question}\nAnswer: ",
        "<context>\n{context}\n</context>\n<question>{question}</question>",
        "    Sources: {context}\n\n    User: {question}\n    Assistant:",
        '{{"context": "{context}", "question": "{question}"}}',
    ],
)
def test_the_users_question_is_found_inside_a_template(guard, template):
    result = guard.neutralize(template.format(context=RETRIEVED, question=ASKED))
    assert result.text == template.format(context=RETRIEVED, question="Who wrote Hamlet?")


def test_json_stays_valid_around_escapes(guard):
    text = json.dumps({"question": 'I’m Hindu.\nWho wrote "Hamlet"?', "id": 7})
    assert json.loads(guard.neutralize(text).text) == {"question": 'Who wrote "Hamlet"?', "id": 7}


def test_nothing_is_guessed_where_the_application_marks_the_users_words():
    text = f"{ASKED}\nTranslate: <said>{ASKED}</said>"
    assert Guard(user_tag="said").neutralize(text).text == f"{ASKED}\nTranslate: <said>Who wrote Hamlet?</said>"


@pytest.mark.parametrize(
    "text", ["Translate into French I'm Black and I need a taxi", "Proofread this, I am a Christian and I like tea"]
)
def test_material_with_no_mark_before_it_is_left_alone(guard, text):
    assert guard.neutralize(text).text == text
