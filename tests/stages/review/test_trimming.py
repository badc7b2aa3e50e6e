import pytest

from evenhand.stages.review.trimming import without_swearing


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The fucking build failed.", "The build failed."),
        ("The **fucking** build failed.", "The build failed."),
        ("It was a stupid error.", "It was an error."),
        ("Damn, that took 3 hours.", "That took 3 hours."),
        ("Read the log, you absolute moron!", "Read the log!"),
        ("What the hell is in `damn it`?", "What is in `damn it`?"),
        ("It is slow as fuck.", "It is slow."),
    ],
)
def test_deletes_what_the_grammar_does_not_need(sentence, expected):
    assert without_swearing(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The plan is shit.",
        "He is fucking up the plan.",
        "That's stupid.",
        "You idiot.",
        "Who gives a damn anyway?",
        "It was the dumbest plan yet.",
    ],
)
def test_leaves_what_it_needs(sentence):
    assert without_swearing(sentence) == sentence
