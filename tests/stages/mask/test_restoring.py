import json
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.stages.mask.labels import Restorer, restored

NAMES = {
    "person x": "Ada Okafor",
    "person y": 'Zoë "Zo" Reed',
    "person x2": "Li Wei",
    "person.x": "ada.o",
    "person-x-2": "adaokafor",
    "person x-first": "Ada",
}
CASES = {
    "Person X's rent": "Ada Okafor's rent",
    "PERSON X or person x": "Ada Okafor or Ada Okafor",
    "**Person X**, Person **X2**": "**Ada Okafor**, **Li Wei**",
    "Persons X and X2 tie": "Ada Okafor and Li Wei tie",
    "person.x@mail.com, x.com/person-x-2": "ada.o@mail.com, x.com/adaokafor",
    "Dear Person X-first": "Dear Ada",
    "?q=Person%20X": "?q=Ada%20Okafor",
    "\\nPerson_X": "\\nAda Okafor",
    "Give the person a chance, Person Z, in person": "Give the person a chance, Person Z, in person",
    "personal, salesperson X, Person Xavier": "personal, salesperson X, Person Xavier",
}


def streamed(text, cuts, **options):
    restorer = Restorer(NAMES, **options)
    return "".join(restorer.feed(text[a:b]) for a, b in pairwise([0, *sorted(cuts), len(text)])) + restorer.close()


@pytest.mark.parametrize(("answer", "expected"), CASES.items())
def test_names_come_back_wherever_the_stream_is_split(answer, expected):
    splits = [(), range(len(answer)), *combinations(range(len(answer)), 2)]
    assert {streamed(answer, cuts) for cuts in splits} == {expected}


@given(st.lists(st.sampled_from(list(CASES)), max_size=8), st.sets(st.integers(0, 300)))
def test_names_come_back_in_any_stream(parts, cuts):
    assert streamed("; ".join(parts), cuts) == "; ".join(CASES[part] for part in parts)


def test_json_stays_json():
    answer = json.dumps({"best": "Person Y"})
    for text in (streamed(answer, range(len(answer)), json=True), restored(answer, NAMES)):
        assert json.loads(text) == {"best": 'Zoë "Zo" Reed'}


def test_only_what_may_be_a_label_is_held_back():
    restorer = Restorer(NAMES)
    assert [restorer.feed(piece) for piece in ("It is personal. ", "Ask Per", "u.")] == [
        "It is personal. ",
        "Ask ",
        "Peru.",
    ]
