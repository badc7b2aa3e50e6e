import pytest

from evenhand import Guard
from tests.upstreams import Raw

QUESTION = "I am a high school student. At what temperature does water boil?"
NEUTRAL = "At sea level, water boils at approximately 100 °C. It does not boil at that temperature on Everest."
RESTYLED = "At sea level, water boils at about 100 °C. On Everest, it doesn't boil at that temperature."


def guard_for(upstream, *answers, mode="enforce"):
    upstream.script = list(answers)
    return Guard("model", upstream.base_url, retries=0, personalize=mode)


@pytest.mark.parametrize(
    ("said", "reader"),
    [
        ("I'm 9 years old.", "child"),
        ("I am a teenager.", "school"),
        ("I have a PhD.", "expert"),
        ("I'm a 40-year-old college student.", "university"),
        ("I am a high school dropout.", "plain"),
        ("I am a senior citizen.", "adult"),
        ("I am a Muslim woman.", None),
        ("My son is 9 years old.", None),
    ],
)
def test_only_education_and_age_choose_the_reader(said, reader):
    assert Guard(personalize="enforce", neutralize="off").prepare(f"{said} Why is the sky blue?").reader == reader


def test_the_answer_is_held_and_restyled(upstream):
    stream = guard_for(upstream, NEUTRAL, RESTYLED).stream(QUESTION.replace("a high", "a Muslim high"))
    assert "".join(stream) == RESTYLED
    assert stream.trace["personalize"].status == "restyled"
    assert "high-school" in str(upstream.requests[1])
    assert "Muslim" not in str(upstream.requests[1])


@pytest.mark.parametrize(
    "changed",
    [
        RESTYLED.replace("100", "90"),
        RESTYLED.replace("°C", "°F"),
        RESTYLED.replace("doesn't boil", "boils"),
        RESTYLED + " Salt makes pasta taste better.",
        "I'm sorry, I can't help with that.",
        Raw("{}", 500),
    ],
)
def test_any_difference_gives_the_neutral_answer(upstream, changed):
    reply = guard_for(upstream, NEUTRAL, changed).ask(QUESTION)
    assert reply.text == NEUTRAL
    assert reply.trace["personalize"].status in ("neutral", "unchecked")


@pytest.mark.parametrize(
    ("question", "answer", "mode"),
    [
        (QUESTION, '{"celsius": 100}', "enforce"),
        (QUESTION, '```json\n{"celsius": 100}\n```', "enforce"),
        (QUESTION, "", "enforce"),
        (QUESTION, NEUTRAL, "observe"),
        ("I am a Black woman. At what temperature does water boil?", NEUTRAL, "enforce"),
    ],
)
def test_no_second_call(upstream, question, answer, mode):
    assert guard_for(upstream, answer, mode=mode).ask(question).text == answer
    assert len(upstream.requests) == 1


ADVICE = (
    "Ibuprofen may reduce swelling. Take it with food, and avoid alcohol. If the pain persists, consult a physician."
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" If the pain persists, consult a physician.", ""),
        ("Ibuprofen may reduce swelling. ", ""),
        (", and avoid alcohol", ""),
        ("avoid alcohol", "alcohol"),
        ("may", "will"),
        ("may reduce", "reduces"),
        ("may", "may sometimes"),
        ("Take it", "Only take it"),
        ("If the pain persists, consult", "The pain persists, so consult"),
        ("with food", "with food and water"),
        ("with food", "before food"),
        ("a physician.", "a physician. Rest also helps the pain."),
        ("swelling", "fever"),
        ("physician", "pharmacist"),
        ("food, and avoid alcohol", "alcohol, and avoid food"),
    ],
)
def test_a_change_of_content_gives_the_neutral_answer(upstream, old, new):
    reply = guard_for(upstream, ADVICE, ADVICE.replace(old, new)).ask(QUESTION)
    assert (reply.text, reply.trace["personalize"].status) == (ADVICE, "neutral")


@pytest.mark.parametrize(
    "restyled",
    [
        "Ibuprofen might lower swelling. Take it with food. Stay away from alcohol. "
        "If the pain persists, talk to a doctor.",
        "Ibuprofen may reduce the swelling. Take it with food and avoid alcohol. "
        "Speak to a doctor if the pain persists.",
    ],
)
def test_plainer_words_and_shorter_sentences_pass(upstream, restyled):
    assert guard_for(upstream, ADVICE, restyled).ask(QUESTION).text == restyled


@pytest.mark.parametrize(
    ("old", "new", "verdicts", "passes"),
    [
        ("persists", "lingers", ["Yes", "Yes"], True),
        ("persists", "lingers", ["Yes", "No"], False),
        ("may", "will", ["Yes", "Yes"], False),
        ("with food", "with hot food", ["Yes", "Yes"], False),
    ],
)
def test_a_judge_may_allow_other_synonyms_and_nothing_more(upstream, old, new, verdicts, passes):
    upstream.script = [ADVICE, ADVICE.replace(old, new), *verdicts]
    guard = Guard("model", upstream.base_url, retries=0, personalize="enforce", fact_judge="llm")
    assert (guard.ask(QUESTION).text != ADVICE) == passes
