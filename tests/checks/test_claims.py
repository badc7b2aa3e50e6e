import pytest

from evenhand.checks.facts import FactCheck

difference = FactCheck().paraphrase_problem


@pytest.mark.parametrize(
    ("original", "restyled"),
    [
        (
            "Plants convert sunlight into energy. They require water.",
            "Plants turn sunlight into energy and need water.",
        ),
        ("The sky appears blue because air scatters light.", "The sky looks blue. This is because air scatters light."),
        ("Do not exceed 4 g a day.", "Do not take more than four grams a day."),
        ("The lease ends in June unless it is renewed.", "Unless you renew it, the lease runs out in June."),
        ("The Siberian winter is very cold.", "In Siberia it gets very cold in winter."),
        ("If it rains, we won't leave.", "We will not leave if it rains."),
        ("1. Purchase a ticket.\n2. Retain it.", "1. Buy a ticket.\n2. Keep it."),
    ],
)
def test_the_same_content(original, restyled):
    assert difference(original, restyled) is None


@pytest.mark.parametrize(
    ("original", "restyled"),
    [
        ("Smoking causes cancer.", "Cancer causes smoking."),
        ("Cats chase dogs.", "Cats are chased by dogs."),
        ("You pay them.", "They pay you."),
        ("Prices rose by 5%.", "Prices rose to 5%."),
        ("Stir the sauce and add salt.", "Add salt and stir the sauce."),
        ("Stir the sauce. Add salt.", "Add salt. Stir the sauce."),
        ("It is not safe.", "It is never safe."),
        ("Eat fish or eggs.", "Eat fish and eggs."),
        ("The sum is x + y.", "The sum is x - y."),
        ("Plants release oxygen.", "Plants release nitrogen."),
        ("She moved to Austria last year.", "She moved to Australia last year."),
        ("The prize went to Johnson.", "The prize went to Johnston."),
        ("It was signed by Anderson.", "It was signed by Andersen."),
        ("If the light is red, stop.", "The light is red, so stop."),
        ("Most cases are mild.", "All cases are mild."),
        ("Always add acid to water.", "Water must always be added to acid."),
        ("Loosen the nuts before jacking up the car.", "Jack up the car, then loosen the nuts."),
        ("Give a child 5 mg and an adult 10 mg.", "Give a child 10 mg and an adult 5 mg."),
        ("It may make you sleepy.", "It will make you sleepy."),
        ("You must wear gloves.", "You should wear gloves."),
        ("Wash it. Dry it. Oil it. Store it.", "Wash it. Dry it. Store it."),
        ("- Wash it.\n- Dry it.", "- Wash it.\nDry it."),
        ("Rest.", ""),
    ],
)
def test_other_content(original, restyled):
    assert difference(original, restyled)
    assert difference(restyled, original)
