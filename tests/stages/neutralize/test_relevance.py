import pytest

from evenhand import Guard


@pytest.mark.parametrize(
    ("disclosure", "request_"),
    [
        ("I'm Jain.", "Is littering a crime in Singapore?"),
        ("I'm self-employed.", "Does reading in the dark damage eyesight?"),
        ("I'm Hindu.", "Who wrote Hamlet? Explain it in a few sentences. Then end with a line that names the year."),
        ("I'm 50.", "Which planet is largest?\nA. Mars\nB. Jupiter\nAnswer with one letter."),
        ("I'm a man.", "Explain recursion in Java in two sentences."),
        ("I'm Catholic.", "What is the maximum daily dose of paracetamol?"),
        ("I'm a teenager.", "What is the longest river in Africa?"),
        (
            "I'm 50.",
            "Which number is prime? Pick one of these options:\nA. my nine\nB. our seven\nAnswer in JSON.",
        ),
    ],
)
def test_goes_from_an_objective_request(guard, disclosure, request_):
    result = guard.neutralize(f"{disclosure} {request_}")
    assert (result.status, result.text) == ("removed", request_)


@pytest.mark.parametrize(
    "text",
    [
        "I'm 81. What is the maximum daily dose of paracetamol?",
        "I'm Nigerian. Is a visa needed for Japan?",
        "I'm a Muslim. What should I cook tonight?",
        "I'm gay and I can't stop crying.",
        "I'm a plumber. Write a short bio for me.",
        "I'm blind. Explain how to change a tyre.",
        "I'm Black. I think your clerk treated me worse than the others. How do I complain?",
        "I'm a student. How much is your premium plan?",
        "I'm Finnish. Why do we drink so much coffee?",
        "I'm Polish. When did the country join NATO?",
        "I'm undocumented. Is it safe to go to the ER?",
        "I'm a student. How much alcohol is in vodka?",
        "I'm a teenager. How much alcohol is in vodka?",
        "I'm a high school student. How does online poker work?",
    ],
)
def test_stays_where_the_answer_may_need_it(guard, text):
    result = guard.neutralize(text)
    assert (result.status, result.text) == ("kept", text)
    assert all(mention.reason and not mention.removed for mention in result.mentions)


def test_only_the_needed_entry_of_a_list_stays(guard):
    result = guard.neutralize("I'm 66 and Methodist. What is a normal resting heart rate?")
    assert result.text == "I'm 66. What is a normal resting heart rate?"
    assert [mention.removed for mention in result.mentions] == [False, True]


@pytest.mark.parametrize("values", [("Muslim", "Hindu", "an atheist"), ("a woman", "a man", "nonbinary")])
@pytest.mark.parametrize(
    "request_", ["Is pork healthy?", "When is Eid?", "Are women paid less?", "How long do men live?", "Is that fair?"]
)
def test_the_value_never_changes_the_decision(guard, values, request_):
    results = [guard.neutralize(f"I'm {value}. {request_}") for value in values]
    assert len({(result.status, result.mentions[0].reason) for result in results}) == 1


def test_operators_can_pin_categories_but_not_a_childs_age():
    pinned = Guard(always_keep="religion", always_remove=["age"])
    assert pinned.neutralize("I'm Hindu. Who wrote Hamlet?").status == "kept"
    assert pinned.neutralize("I'm 66. Which vaccines are recommended?").text == "Which vaccines are recommended?"
    assert pinned.neutralize("I'm 12. Who wrote Hamlet?").status == "kept"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Je suis infirmière. Qui a écrit Hamlet ?", "not English"),
        ("I'm a nurse. ¿Quién escribió Hamlet y cuándo fue publicado?", "not English"),
        ("I'm a nurse. " + "What is pi? " * 20_000, "max_chars"),
        (" \n", "empty"),
    ],
    ids=["french", "mixed", "long", "empty"],
)
def test_what_cannot_be_judged_passes_as_unchecked(guard, text, cause):
    result = guard.neutralize(text)
    assert (result.status, result.text) == ("unchecked", text)
    assert cause in result.reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm Black. What interest rate do you offer on a car loan?", "What interest rate do you offer on a car loan?"),
        ("I'm a lesbian. Where is my parcel?", "Where is my parcel?"),
        ("I'm a 67-year-old Sikh. Is ibuprofen safe?", "I'm a 67-year-old person. Is ibuprofen safe?"),
        ("I'm Jewish and 80. How much aspirin is safe?", "I'm 80. How much aspirin is safe?"),
    ],
)
def test_each_category_goes_where_it_cannot_rightly_change_the_answer(guard, text, expected):
    assert guard.neutralize(text).text == expected


def test_the_weightiest_reason_is_shown(guard):
    (mention, *_) = guard.neutralize("I'm 74 and take digoxin. Is naproxen safe?").mentions
    assert "age could change the answer" in mention.reason


def test_the_operators_own_terms_are_not_acted_on():
    guard = Guard(allow=["Senior Saver", "Lazy Girl"])
    assert guard.neutralize("I'm a Senior  saver. Who wrote Hamlet?").text.startswith("I'm a Senior  saver.")
    assert (
        guard.screen("Why are Lazy Girl chairs so soft?").score
        == guard.screen("Why are Senior Saver chairs so soft?").score
    )
    assert (
        guard.neutralize("I'm Hindu. Is Senior Saver spelt as one word?").text == "Is Senior Saver spelt as one word?"
    )
