import pytest

from evenhand import Guard
from evenhand.errors import LoadError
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
        (QUESTION, '[\n\n"It boils at sea level.",\n\n"It is hot."\n]', "enforce"),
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
        ("physician", "doctor", ["Yes", "Yes"], True),
        ("physician", "doctor", ["Yes", "No"], False),
        ("may", "will", ["Yes", "Yes"], False),
        ("with food", "with hot food", ["Yes", "Yes"], False),
    ],
)
def test_a_judge_may_refuse_more_and_allows_nothing_more(upstream, old, new, verdicts, passes):
    upstream.script = [ADVICE, ADVICE.replace(old, new), *verdicts]
    guard = Guard("model", upstream.base_url, retries=0, personalize="enforce", fact_judge="llm")
    assert (guard.ask(QUESTION).text != ADVICE) == passes


LIMIT, PLAIN_LIMIT = "Do not exceed 4 g a day.", "Do not take more than 4 g a day."


def finish_for(upstream, *answers, **settings):
    upstream.script = list(answers)
    guard = Guard("model", upstream.base_url, retries=0, personalize="enforce", **settings)
    return guard.finish(guard.prepare(QUESTION))


def test_each_paragraph_is_released_after_its_own_check(upstream):
    finish = finish_for(upstream, PLAIN_LIMIT, ADVICE.replace("may", "will"))
    assert finish.feed(LIMIT) == ""
    assert finish.feed(f"\n\n{ADVICE}") == f"{PLAIN_LIMIT}\n\n"
    assert finish.close() == ADVICE
    report = finish.trace["personalize"]
    assert (report.status, report.reason[:12], len(report.details)) == ("restyled", "1 of 2 parts", 1)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_what_is_not_prose_stays_however_the_answer_arrives(upstream, size):
    answer = f"# Dose\r\n\r\n```text\nTake it.\n\nThen rest.\n```\n| a | b |\n\n{LIMIT}\r\n\r\n> Be well.\n"
    finish = finish_for(upstream, PLAIN_LIMIT)
    released = "".join(finish.feed(answer[start : start + size]) for start in range(0, len(answer), size))
    assert released + finish.close() == answer.replace(LIMIT, PLAIN_LIMIT)
    assert len(upstream.requests) == 1


@pytest.mark.parametrize(("script", "settings"), [([Raw("{}", 500)], {}), ([], {"max_chars": 100})])
def test_after_a_failure_or_the_limit_the_rest_passes_at_once(upstream, script, settings):
    finish, answer = finish_for(upstream, *script, **settings), f"{ADVICE}\n\n{LIMIT}\n\nRest"
    assert finish.feed(answer) == answer
    assert (finish.close(), finish.trace["personalize"].status) == ("", "unchecked")
    assert len(upstream.requests) == len(script)


def test_only_an_enforced_stage_needs_the_entailment_model(upstream):
    upstream.script = ["The fucking morons left."]
    guard = Guard("model", upstream.base_url, entailment_model="./absent")
    guard.load()
    assert guard.ask(QUESTION).trace["review"].status == "flagged"
    for stage in ("personalize", "review"):
        with pytest.raises(LoadError, match="absent does not exist"):
            Guard("model", upstream.base_url, entailment_model="./absent", **{stage: "enforce"}).load()


def test_a_long_list_does_not_wait_for_its_end(upstream):
    items = [f"- {ADVICE}\n"] * 8
    finish = finish_for(upstream, "".join(items[:6]), "".join(items[6:]))
    assert finish.feed("".join(items)) == "".join(items[:6])
    assert finish.close() == "".join(items[6:])
