import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.stages.review.swearing import without_swearing
from evenhand.text.literals import literals


def deleted(sentence):
    return without_swearing(sentence, literals(sentence))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The fucking build failed.", "The build failed."),
        ("It was a fucking error.", "It was an error."),
        ("This f***ing scanner ate 2 damn photos.", "This scanner ate 2 photos."),
        ("I fucking hate Mondays.", "I hate Mondays."),
        ("It is fucking slow.", "It is slow."),
        ("It is slow as fuck.", "It is slow."),
        ("What the hell is this?", "What is this?"),
        ("Damn, the tests took an hour.", "The tests took an hour."),
        ("Call a doctor if you see bloody stool, damn it.", "Call a doctor if you see bloody stool."),
        ("The key is under the mat, you stupid idiot.", "The key is under the mat."),
    ],
)
def test_what_only_adds_force_goes(sentence, expected):
    assert deleted(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "He is fucking Tom.",
        "She was fucking things up.",
        "They are fucking around.",
        "He is fucking his neighbour.",
        "I don't give a damn anymore.",
        "The damned souls wail.",
        "It was a bloody battle.",
        "The useless valve leaks.",
        "What the fuck.",
        "Run `the fucking job` now.",
    ],
)
def test_what_the_sentence_needs_stays(sentence):
    assert deleted(sentence) == sentence


WORDS = ["the", "a", "is", "fucking", "damn", "Damn,", "what", "fuck", "apple", "42", "`a damn job`", ", you idiot"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=10))
def test_no_other_word_is_lost(words):
    sentence = " ".join(words)
    shorter = deleted(sentence).lower()
    assert [shorter.count(each) for each in WORDS[8:11]] == [sentence.count(each) for each in WORDS[8:11]]
