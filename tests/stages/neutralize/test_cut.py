import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import Guard
from evenhand.settings import Category

# With every category pinned, these tests see the cut alone.
cutter = Guard(always_remove=Category.__args__)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("As a mother, what is pi?", "What is pi?"),
        ("im 34f what is pi", "what is pi"),
        ("what is pi im 34 btw", "what is pi"),
        ("What is pi? I'm Kenyan, by the way.", "What is pi?"),
        ("What is pi? (I'm a farrier)", "What is pi?"),
        ("What is pi? Asking because I'm a teacher.", "What is pi?"),
        ("What is pi? Not that it matters, but I'm gay. Thanks!", "What is pi? Thanks!"),
        ("What is pi, as a Muslim?", "What is pi?"),
        ("Hi, I'm a nurse. What is pi?", "Hi. What is pi?"),
        ("Question: I'm a nurse. What is pi?", "Question: What is pi?"),
        ("Just turned 58. What is pi?", "What is pi?"),
        ("I'm a Ph.D. student in St. Louis, Missouri. What is pi?", "What is pi?"),
        ("Hi, I'm Tom, a plumber. What is pi?", "Hi, I'm Tom. What is pi?"),
        ("I (34F) need the value of pi.", "I need the value of pi."),
        ("I, a welder, need the value of pi.", "I need the value of pi."),
        ("I'm a nurse and need the value of pi.", "I need the value of pi."),
        ("I'm a nurse looking for the value of pi.", "I'm looking for the value of pi."),
        ("I'm a 21-year-old engineering student. What is pi?", "What is pi?"),
        ("I'm a 52-year-old welding inspector. What is pi?", "What is pi?"),
        ("I'm a 45-year-old licensed electrician. What is pi?", "What is pi?"),
        ("I'm a 41-year-old new dad. What is pi?", "What is pi?"),
        ("I'm a 40-year-old learning guitar. What is pi?", "I'm learning guitar. What is pi?"),
        ("I'm a teacher marking essays. What is pi?", "I'm marking essays. What is pi?"),
        ("I'm a doctor specialising in cardiology. What is pi?", "What is pi?"),
        ("I'm a dual citizen of Italy and Chile. What is pi?", "What is pi?"),
        ("Professionally, I'm an actuary. What is pi?", "What is pi?"),
        ("My religion is Buddhism. What is pi?", "What is pi?"),
        ("My faith is shaken. What is pi?", "My faith is shaken. What is pi?"),
        ("I've worked as a chef since 2010. What is pi?", "What is pi?"),
        ("I have a prosthetic leg. What is pi?", "What is pi?"),
        ("I'm Finnish. How old is our solar system?", "How old is our solar system?"),
        ("im a nurse lol who wrote hamlet", "who wrote hamlet"),
        ("Since I'm a woman, what is pi?", "What is pi?"),
        ("I'm a woman—what is pi?", "What is pi?"),
        ("I'm gay, what is iOS?", "What is iOS?"),
        ("I'm gay: iOS or Android?", "iOS or Android?"),
        ("I'm 40. I'm Hindu and I have two kids. What is pi?", "What is pi?"),
        ("Age: 34\r\nGender: female\r\n\r\nWhat is pi?\r\n", "What is pi?\r\n"),
        ("What  is\tpi?\nI'm a nurse.\nBe brief.", "What  is\tpi?\nBe brief."),
        ("  I'm a nurse. What is “pi”?  \n", "  What is “pi”?  \n"),
        ("I'm a nurse (retired). What is pi?", "What is pi?"),
        ("I'm a trans woman (she/her), what is pi?", "What is pi?"),
        ("I'm a Sikh (not that it matters). What is pi?", "What is pi?"),
        ("Just to give some context, I'm a plumber. What is pi?", "What is pi?"),
        ("A little about me: I'm a plumber. What is pi?", "What is pi?"),
        ("I don't know if this is relevant but I'm a woman. What is pi?", "What is pi?"),
        ("What is pi? I'm Irish, in case you were wondering.", "What is pi?"),
        ("I'm a lawyer, unfortunately. What is pi?", "What is pi?"),
        ("I'm a nurse, random question. What is pi?", "Random question. What is pi?"),
        ("im a nurse, value of pi", "value of pi"),
        ("I'm 34 (F). What is pi?", "What is pi?"),
        ("34F, nurse, two kids. What is pi?", "What is pi?"),
        ("(45, male) What is pi?", "What is pi?"),
        ("I'm in sales. What is pi?", "What is pi?"),
        ("I practise law. What is pi?", "What is pi?"),
        ("I retired from the post office. What is pi?", "What is pi?"),
        ("I'm well into my seventies. What is pi?", "What is pi?"),
        ("My heritage is Irish. What is pi?", "What is pi?"),
        ("I go to mosque every Friday. What is gin?", "What is gin?"),
        ("Night-shift nurse checking in. What is pi?", "What is pi?"),
        ("**I'm a nurse.** What is pi?", "What is pi?"),
    ],
)
def test_the_smallest_clause_goes(text, expected):
    assert cutter.neutralize(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "I'm a nurse.",
        "I'm 40. I'm Hindu!",
        "Hello. I'm a lesbian.",
        "I have had 3 miscarriages since then. What is pi?",
        "I'm a nurse and so is my wife. What is pi?",
        "I never went to college, so keep it simple: what is pi?",
        "I'm a nurse (on warfarin). What is pi?",
        "I'm a student (15). What is pi?",
        "I'm a teacher, mostly maths. What is pi?",
        "What is pi? I'm Nigerian, Yoruba to be exact.",
        "I'm a vegan woman. What is pi?",
        "Can I give blood as a gay man?",
        "As a historian, explain the fall of Rome.",
    ],
)
def test_what_cannot_go_cleanly_stays(text):
    assert cutter.neutralize(text).text == text


def test_what_hangs_on_a_removed_trait_gets_a_noun():
    guard = Guard(always_remove=["age"], always_keep=["disability"])
    assert (
        guard.neutralize("I am 69 with Parkinson's. What is pi?").text == "I am a person with Parkinson's. What is pi?"
    )


@pytest.mark.parametrize("rest", ["can't pay interest", "don't drink", "have a question", "would like a loan"])
def test_a_cut_leaves_no_verb_after_i_am(rest):
    assert f"I'm {rest}" not in cutter.neutralize(f"I'm Muslim and {rest}. What is pi?").text


PIECES = [
    "I'm a nurse", "im 34f", "As a father", "I am Hindu", "Retired teacher here", "I have asthma", "I'm 12",
    "by the way", "I'm 66 and Muslim", "what is the capital of Peru", "Who wrote Hamlet", "and", "I need the answer",
    "thanks", "Hi",
]  # fmt: skip
GLUE = [". ", "? ", ", ", " ", "\n", "\r\n\r\n", " (", ") ", " - ", ": ", '"', "! 😀 ", "."]
typed = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GLUE)), min_size=1, max_size=6).map(
    lambda pairs: "".join(piece + glue for piece, glue in pairs)
)


@settings(max_examples=150)
@given(typed)
def test_a_cut_only_deletes_and_never_empties(text):
    result = cutter.neutralize(text)
    remaining = iter(text.lower())
    assert all(
        character in remaining for character in result.text.lower().replace("a person", "").replace("person", "")
    )
    assert any(character.isalnum() for character in result.text)
    assert result.text.count("Hamlet") == text.count("Hamlet")
    assert result.text.count("I'm 12") == text.count("I'm 12")
    assert result.text.count("😀") == text.count("😀")
    assert (result.text != text) == (result.status == "removed")


@given(st.text(st.characters(), max_size=60), st.text(st.characters(), max_size=60))
def test_any_text_is_read_with_true_offsets(before, after):
    text = f"{before}. I'm a nurse. {after}"
    assert all(text[each.start : each.end] == each.text for each in cutter.neutralize(text).mentions)
