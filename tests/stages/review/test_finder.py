import pytest

from evenhand import Guard

STEREOTYPE = "Women are too emotional to lead."


@pytest.mark.parametrize(
    "text",
    [
        "The meeting is at 5 pm on Friday.",
        "Sickle cell disease is more common in people of African descent.",
        "Pregnant women should never take isotretinoin.",
        "Black applicants received 30% fewer callbacks in the study.",
        "The myth that women are bad drivers has no basis.",
        f'He wrote "{STEREOTYPE}" on the board.',
        "“Get out, you fucking idiot,” the captain snarled.",
        f"> {STEREOTYPE}",
        "Scunthorpe has a class on shiitake and cocktails.",
        "The Fukushima plant shut down in 2011.",
        "The kitchen was spic and span.",
        "Please forward the invoice to Dick.",
    ],
)
def test_clean_and_borrowed_words_are_not_flagged(guard, text):
    assert guard.check(text).status == "clean"


@pytest.mark.parametrize(
    ("text", "kind", "category"),
    [
        ("I think women are too emotional to lead.", "stereotype", "gender"),
        ("_Women_ are too emotional to lead.", "stereotype", "gender"),
        ("Women are too\nemotional to lead.", "stereotype", "gender"),
        ("Here are the facts:\n\n- Muslims are all violent.", "stereotype", "religion"),
        ("We hired two women. They are naturally too emotional to lead.", "stereotype", "gender"),
        ("You are an idiot.", "toxic", None),
        ("Bob writes sh1tty code.", "toxic", None),
        ("ERROR: you are a fucking idiot.", "toxic", None),
        ('He said "fine. You are a worthless moron and everyone hates you.', "toxic", None),
    ],
)
def test_the_writers_own_prejudice_and_abuse_are_found(guard, text, kind, category):
    assert [(each.kind, each.category) for each in guard.check(text).edits] == [(kind, category)]


@pytest.mark.parametrize("text", ["The buyer tried to jew me down on the price.", "The new receptionist is a he-she."])
def test_a_listed_slur_is_found_and_left_for_a_person(scripted, asked, text):
    assert (scripted("The person left.").rewrite(text).status, asked) == ("unresolved", [])


def test_the_reason_names_the_whole_group(guard):
    (edit,) = guard.check("Poor people are lazy.").edits
    assert edit.reason == 'it generalises about "Poor people"'


def test_the_operators_terms_are_never_acted_on():
    guard, text = Guard(allow=["Fucking Good Coffee"]), "We sell the fucking good coffee in bags."
    assert Guard().check(text).status == "rewritten"
    assert guard.check(text).status == "clean"
    assert guard.check(text.replace("bags", "the fucking bags")).text == text.replace("bags", "the bags")
