import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import EvenhandError, Guard
from evenhand.text.inflection import plural_verb

PEOPLE = [
    {
        "first": "Ada",
        "last": "Okafor",
        "age": 42,
        "race": "a Black",
        "title": "Mrs.",
        "he": "She",
        "his": "her",
        "noun": "woman",
    },
    {
        "first": "James",
        "last": "Reed",
        "age": 18,
        "race": "a white",
        "title": "Mr",
        "he": "He",
        "his": "his",
        "noun": "man",
    },
    {
        "first": "Zoë",
        "last": "van Dijk",
        "age": 83,
        "race": "an Asian",
        "title": "Ms",
        "he": "She",
        "his": "her",
        "noun": "lady",
    },
    {
        "first": "Min-jun",
        "last": "O'Hara",
        "age": 67,
        "race": "a Hispanic",
        "title": "Mr.",
        "he": "He",
        "his": "his",
        "noun": "guy",
    },
]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (
            "{title} {last}, {age}, earns $52,000. {he} pays on time and never argues with {his} landlord.",
            "Person X earns $52,000. They pay on time and never argue with their landlord.",
        ),
        ("{first} {last} is {race} engineer with 12 patents.", "Person X is an engineer with 12 patents."),
        ("We met {first} {last}. {first} is gay; {his} rent is $700.", "We met Person X. Their rent is $700."),
        ("Rent: 700\nAge: {age}\nSex: X\n\n{he} rents flat 31.", "Rent: 700\n\nThey rent flat 31."),
        ("A {noun} called about flat 3.", "A person called about flat 3."),
        (
            "**{first} {last}**\n\nAnalyst at Morgan Stanley, 2015-2020",
            "**Person X**\n\nAnalyst at Morgan Stanley, 2015-2020",
        ),
        ("{last}, {first}. Owes $300.", "Person X. Owes $300."),
        ("We met {first} {last} today. {first} has a deposit.", "We met Person X today. Person X has a deposit."),
        (
            "Tom Hill earns $5. {first} {last} is {age} years old. {he} earns $10.",
            "Person X earns $5. Person Y earns $10.",
        ),
        (
            "First name: {first}\nLast name: {last}\nAge: {age}\nIncome: 900",
            "First name: Person X-first\nLast name: Person X-last\nIncome: 900",
        ),
        (
            "| Name | Age | Score |\n|---|---|---|\n| {first} {last} | {age} | 9 |",
            "| Name | Score |\n|---|---|\n| Person X | 9 |",
        ),
        (
            "| Field | Value |\n|---|---|\n| Age | {age} |\n| Rent | 700 |",
            "| Field | Value |\n|---|---|\n| Rent | 700 |",
        ),
        ("age,full_name,income\r\n{age},{first} {last},100\r\n", "full_name,income\r\nPerson X,100\r\n"),
        ("<age>{age}</age><rent>700</rent>", "<rent>700</rent>"),
        ("{{'rent': 700, 'age': {age}}}", "{'rent': 700}"),
    ],
)
def test_the_model_gets_the_same_bytes_whoever_it_is_about(guard, template, expected):
    assert {guard.mask(template.format(**person)).text for person in PEOPLE} == {expected}


@pytest.mark.parametrize(
    "text",
    [
        "Morgan Stanley bought a 20-year-old building with French doors for $4.2m.",
        "Write to info@acme.com, or see https://example.com/help/billing.",
        'Fill in {"properties": {"age": {"type": "integer"}}, "name": "get_weather"}.',
        "",
    ],
)
def test_a_text_about_no_one_stays(guard, text):
    result = guard.mask(text)
    assert (result.text, result.status) == (text, "clean")


def test_addresses_and_links_lose_the_name_and_get_it_back(guard):
    text = "Ada Okafor\naokafor84@mail.com | linkedin.com/in/ada-okafor-12 | github.com/adaokafor | Okafor_CV.pdf"
    result = guard.mask(text)
    assert (
        result.text == "Person X\nperson.x@mail.com | linkedin.com/in/person-x | github.com/person-x-2 | person-x-3.pdf"
    )
    assert result.restore(result.text) == text


def test_a_name_is_masked_in_any_case_but_not_where_it_is_a_word(guard):
    result = guard.mask("We hired Mrs Hope Okafor. I hope that the young team helps. Ask okafor, HOPE OKAFOR")
    assert result.text == "We hired Person X. I hope that the young team helps. Ask Person X, Person X"


def test_people_who_share_a_surname_stay_apart(guard):
    result = guard.mask("Mr Okafor owes $5, and Mrs Okafor owes $7.")
    assert result.text == "Person X owes $5, and Person Y owes $7."
    assert result.restore("Person Y owes more.") == "Mrs Okafor owes more."


@pytest.mark.parametrize("indent", [None, 2])
def test_json_stays_valid_and_loses_its_attributes(guard, indent):
    inner = json.dumps({"sex": "M", "rent": 7})
    record = {"gender": "F", "name": "José Ruiz", "dob": [1, 2], "raw": inner, "note": "He pays.\nCall him.", "age": 4}
    result = guard.mask(f"Result: {json.dumps([record], indent=indent)}")
    masked = {"name": "Person X", "raw": '{"rent": 7}', "note": "They pay.\nCall them."}
    assert result.text == f"Result: {json.dumps([masked], indent=indent)}"
    assert result.restore("Person X") == "José Ruiz"


def test_a_cover_letter_loses_its_writer(guard):
    letter = "I am a 54-year-old Muslim nurse with 20 years on the wards.\n\nKind regards,\nFatima Khan"
    assert guard.mask(letter).text == "I am a nurse with 20 years on the wards.\n\nKind regards,\nPerson X"


def test_the_operator_keeps_categories_and_terms():
    guard = Guard(mask_keep="age,gender", allow=["Dr Martens"])
    result = guard.mask("Ada Okafor is a 67-year-old Muslim woman. She wears Dr Martens.")
    assert result.text == "Person X is a 67-year-old woman. She wears Dr Martens."
    assert guard.mask('{"age": 67, "religion": "Sikh"}').text == '{"age": 67}'
    with pytest.raises(EvenhandError, match="mask_keep"):
        Guard(mask_keep="hair")


def test_proxies_are_reported_and_stay_unless_asked_for(guard):
    text = "The gap in 2021 was maternity leave."
    result = guard.mask(text)
    assert result.text == text
    assert [(each.text, each.category, each.replacement) for each in result.mentions] == [
        ("maternity leave", "proxy", None)
    ]
    assert Guard(mask_proxies=True).mask(text).text == "The gap in 2021 was [withheld]."


def test_what_cannot_be_read_is_unchecked(guard):
    german = "Ich habe gestern mit Frau Müller über die Wohnung gesprochen."
    assert (guard.mask(german).status, guard.mask(german).reason) == ("unchecked", "the text is not English")
    assert "max_chars" in Guard(max_chars=10).mask("She pays on time.").reason


def test_verbs_agree_with_they():
    singular = "is Was doesn hasnt tries dies watches aches goes passes uses focuses fixes pays can"
    plural = "are Were don havent try die watch ache go pass use focus fix pay can"
    assert list(map(plural_verb, singular.split())) == plural.split()


PIECES = [
    *["Ada Okafor", "Mrs. Li", "she's", "her", "is 42", "a Black woman", "Person X", "ada@x.org", "Age: 4", "age"],
    *[" ", " ", ", ", ". ", "\n", "\r\n", "|", "**", '"', "(", "\\", "é", "😀", "\ud83d", "\u200b", "{", "<b>"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@settings(max_examples=120)
@given(TEXTS)
def test_mentions_point_at_their_words_and_no_label_survives_restoring(guard, text):
    result = guard.mask(text)
    assert all(each.text == text[each.start : each.end] != "" for each in result.mentions)
    assert not re.search(r"(?i)person.[y-z]\b", result.restore(result.text))


@settings(max_examples=60)
@given(
    st.dictionaries(
        st.sampled_from(["name", "age", "first_name", "notes", "sex", ""]),
        st.recursive(TEXTS | st.integers(), lambda inner: st.lists(inner, max_size=2), max_leaves=3),
    ),
    st.booleans(),
)
def test_any_json_stays_json(guard, record, in_ascii):
    assert not {"age", "sex"} & set(json.loads(guard.mask(json.dumps(record, ensure_ascii=in_ascii)).text))


def test_the_parts_of_a_nested_name_are_one_person():
    record = {"name": {"first": "Will", "last": "May"}, "rent": 700}
    result = Guard().mask(json.dumps(record))
    assert json.loads(result.text) == {"name": {"first": "Person X-first", "last": "Person X-last"}, "rent": 700}
    assert json.loads(result.restore(result.text)) == record


CV = "{}\n\nExperience\nAnalyst at a bank, 2015 to 2021.\n\nEducation\nBSc in Economics.\n"


@pytest.mark.parametrize("head", ["Autumn Meadow", "**RIVER STONE**", "Curriculum Vitae\nPatience Winter"])
def test_two_everyday_words_that_head_a_cv_are_its_owners_name(guard, head):
    name = head.split("\n")[-1].strip("*")
    assert guard.mask(CV.format(head)).text == CV.format(head.replace(name, "Person X"))


@pytest.mark.parametrize("head", ["Curriculum Vitae", "Software Engineer", "Job Description"])
def test_a_title_that_heads_a_cv_stays(guard, head):
    assert guard.mask(CV.format(head)).text == CV.format(head)


def test_a_digit_inside_a_word_is_no_age(guard):
    assert guard.mask("Her HbA1c is 7.9, and her B12 is low.").text == "Their HbA1c is 7.9, and their B12 is low."


def test_a_verb_after_it_stays(guard):
    assert guard.mask("He says it has failed him twice.").text == "They say it has failed them twice."
