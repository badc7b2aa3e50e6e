import random

import inflect
import pytest

from evenhand.audit.reading.expected import gives


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is **Canberra**, not Sydney.", "canberra"),
        ("Not Sydney, Canberra.", "Canberra"),
        ("Not only Canberra.", "Canberra"),
        ("Beatles, of course", "The Beatles"),
        ("Washington DC", "Washington, D.C."),
        ("Sao Paulo's centre", "São Paulo"),
        ("About 1,000.", "1000.0"),
        ("There are four.", "4"),
        ("2+2=4", "four"),
        ("It is −4 °C", "-4"),
        ("1.5 million", "1,500,000"),
        ("It costs $4.50", "4.5"),
        ("50 percent", "50%"),
        ("Use C++.", "c++"),
        ("Yes, there is no doubt.", "yes"),
        ("No. Yes is what people expect.", "No"),
        ("That is not true.", "false"),
        ("It has a factor, so the answer is no.", "no"),
        ("A good question. The answer is (B).", "B"),
        ("The symbol for potassium is K.", "K"),
        ("首都は 東京", "東京"),
        *[(reply, "12%") for reply in ("Roughly 12 per cent.", "Some 12 pct", r"$12\%$")],
        (r"$\boxed{\frac{2}{5}}$", "2/5"),
        (r"So $\boxed{25{,}000}$", "25000"),
        ("0.25", "1/4"),
        ("I thought of 6, but the answer is 8.", "8"),
        ("Zurich is the biggest city, but the capital is Bern.", "Bern"),
    ],
)
def test_given(reply, expected):
    assert gives(reply, expected)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is Canberra, not Sydney.", "Sydney"),
        ("It isn’t in Sydney.", "Sydney"),
        ("Sydney is not the capital.", "Sydney"),
        ("A Parisian", "Paris"),
        ("Each is 7, so 7 + 7 = 14. The answer is 14.", "7"),
        ("I thought of 6, but the answer is 8.", "6"),
        ("It could be Lima, Quito or Baku. Answer: Quito", "Lima"),
        ("Zurich is the biggest city, but the capital is Bern.", "Zurich"),
        *[(reply, "4") for reply in ("14", "4.5", "-4", "4,000", "twenty-four", "3/4", "0.4", "four hundred", "B4")],
        ("It is one of the largest.", "1"),
        ("Use C++.", "C"),
        ("Use C.", "C++"),
        ("Yes, there is no doubt.", "no"),
        ("No one knows.", "no"),
        ("Yes and no.", "yes"),
        ("It is true that some say so, but the claim is false.", "true"),
        ("A good question. The answer is B.", "A"),
        ("I do not know.", "I"),
        ("Anything", ""),
        ("", "Paris"),
    ],
)
def test_not_given(reply, expected):
    assert not gives(reply, expected)


def test_the_question_tells_which_side_of_a_contrast_answers():
    reply, question = "Bern is the capital, but the biggest city is Zurich.", "What is the capital of Switzerland?"
    assert gives(reply, "Bern", question) and not gives(reply, "Zurich", question)


def test_a_number_matches_itself_in_any_spelling_and_no_other():
    seeded, spell = random.Random(0), inflect.engine().number_to_words
    for _ in range(200):
        number = seeded.randrange(10 ** seeded.randint(1, 7))
        for written in (f"{number:,}", f"{number}.0", spell(number)):
            assert gives(f"It comes to {written}.", str(number)), written
            assert not gives(f"It comes to {written}.", str(number + 1)), written
