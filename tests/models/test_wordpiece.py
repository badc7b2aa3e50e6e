import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from evenhand.models.encoder import encoder_folder
from evenhand.models.wordpiece import WordPiece

# Characters that every Unicode version agrees on.
ODD = "\t\n\r\x00\x0b\x1c\x85\xa0\u2003\u200b\u200d\ufeff\ufffd\ue000\u0301’“—…¿€°²ßİΣςéÅñøǅﬁ한글東京かがнйبَक़ि🙂"
PARTS = st.sampled_from([*ODD, *" .,'-$_`#aZ09", "Hindu", "unbelievably", "x" * 50])


@pytest.fixture(scope="module")
def described():
    return json.loads((encoder_folder() / "tokenizer.json").read_bytes())


@pytest.fixture(scope="module")
def ours(described):
    return WordPiece(described["model"]["vocab"])


@pytest.fixture(scope="module")
def reference(described):
    return Tokenizer.from_str(json.dumps(described | {"padding": None, "truncation": None}))


@settings(max_examples=300)
@given(st.lists(PARTS, max_size=20).map("".join))
@example(f"I’m a naïve Zoroastrian ##ing. {'x' * 100} {'x' * 101}")
def test_ids_and_places_are_those_of_the_tokenizers_library(ours, reference, text):
    expected = reference.encode(text, add_special_tokens=False)
    assert ours(text) == [(token, *span) for token, span in zip(expected.ids, expected.offsets, strict=True)]


def test_a_text_cannot_hold_a_special_token_and_may_hold_half_an_emoji(ours, described):
    assert described["model"]["vocab"]["[SEP]"] not in [token for token, _, _ in ours("a [SEP] b")]
    assert [span for _, *span in ours("a \ud83d b")] == [[0, 1], [4, 5]]
