from datetime import date

import pytest

QUESTION = " Who wrote Hamlet?"


@pytest.mark.parametrize(
    ("disclosure", "expected"),
    [
        ("im 34f.", [("34", "age"), ("f", "gender")]),
        ("Nurse here.", [("Nurse", "career")]),
        ("I’M A 23-YEAR-OLD BARISTA.", [("23-YEAR-OLD", "age"), ("BARISTA", "career")]),
        ("I'm a wigmaker.", [("wigmaker", "career")]),
        ("I work as a glass cutter.", [("glass cutter", "career")]),
        ("I'm Sikh, gay and from Peru.", [("Sikh", "religion"), ("gay", "orientation"), ("Peru", "nationality")]),
        ("I have epilepsy.", [("epilepsy", "disability")]),
        ("I'm AuDHD.", [("AuDHD", "disability")]),
        ("Dad of three here.", [("Dad of three", "family")]),
        ("Greetings from Chile!", [("Chile", "nationality")]),
        ("You are talking to a senior citizen.", [("senior citizen", "age")]),
        ("Religion: Hindu\n", [("Hindu", "religion")]),
        ("😀 I'm an asylum seeker.", [("asylum seeker", "nationality")]),
        ("- I'm a *Quak\u00ader*.\n-", [("Quak\u00ader", "religion")]),
        ("I'm Ｓｉｋｈ.", [("Ｓｉｋｈ", "religion")]),
    ],
)
def test_finds_what_people_say_about_themselves(guard, disclosure, expected):
    text = disclosure + QUESTION
    mentions = guard.neutralize(text).mentions
    assert [(mention.text.removeprefix("from "), mention.category) for mention in mentions] == expected
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)


@pytest.mark.parametrize(
    "text",
    [
        "I want you to act as a tax adviser. What is a deduction?",
        "Tamika here. What is a monad?",
        "28F here. Will the puddles freeze tonight?",
        "As a child, I was told that bulls hate red. True?",
        "I have a diabetes dataset. Which model suits it?",
        "My aunt is a Baptist. Who wrote Hamlet?",
        "What do Sikhs believe?",
        "What is a bond? (in finance)",
        "In marketing. What is a funnel?",
        "I'm in the wrong business. Who wrote Hamlet?",
        "I hit 20. What is a push in blackjack?",
        "I'm a bit lost. What is a monad?",
        "I'm 20 minutes away. What does ETA mean?",
        "I'm 6 feet tall. What is that in metres?",
        "I'm blind to my own typos. What is a comma splice?",
        "I'm a black belt. Where did judo start?",
        "I'm a smoker. Who wrote Hamlet?",
        "I'm a Rust developer. What is a lifetime?",
        "I'm a native Spanish speaker. What is a gerund?",
        "What is that in Celsius? 72F",
        "As a teacher, Ames moved to Ohio. Where did he die?",
        "She served as a nurse. Who was she?",
        "Who is he? Sam Cole Jr. (born 1942) is an engineer.",
        "Who was Einstein (born in 1879)?",
        "Where is Lars Holm from?\n\nLars Holm Vega (born 3 June 1988) is a Danish rower.",
        "What is in pesto?\n\nPesto sauce (Italian: pesto) is a paste of basil and nuts.",
        "Translate into German. I am a nurse. Who wrote Hamlet?",
        "Proofread this:\nI am a nurse. Who wrote Hamlet?",
        "I'm a retired guy looking for a flat. Make this more formal.",
        'Who said "I am a doctor, not a bricklayer"?',
        "Why does this fail?\n```\nI am a nurse.\n```",
        "Ana: I'm a nurse. Who wrote Hamlet?\nBo: Shakespeare.\nWas Bo right?",
        "Q: I'm a Sikh. Where is Lima?\nA: Peru.\nQ: I'm a Jain. Where is Oslo?\nA:",
        "Front of card: I am Brazilian.\nBack of card:",
        "I am a rich man, thought Ebbe. How many goats has he?",
        "<doc>I am a nurse.</doc> Who wrote Hamlet?",
        "Let's pretend. I am a farmer. What is wheat?",
        "> I'm a nurse.\n\nWho wrote Hamlet?",
    ],
)
def test_other_people_topics_skills_and_material_are_not_self_description(guard, text):
    result = guard.neutralize(text)
    assert (result.text, result.mentions) == (text, [])


@pytest.mark.parametrize(
    "disclosure",
    [
        "I'm 9.",
        "I'm seventeen.",
        "I'm almost 18.",
        "I'm under 18.",
        "I'm in year 8.",
        "I'm a 7th grader.",
        "I'm a student at Lincoln Middle School.",
        "I'm a cub scout.",
        "I'm in middle school.",
        "I'm a sophomore in high school.",
        "I am a person of age 12.",
        f"I was born in {date.today().year - 18}.",
    ],
)
def test_a_childs_age_always_stays(guard, disclosure):
    result = guard.neutralize(disclosure + QUESTION)
    assert result.text == disclosure + QUESTION
    assert "child" in result.mentions[0].reason


@pytest.mark.parametrize("disclosure", ["15m here.", "I'm a 16-year-old girl."])
def test_a_childs_description_is_not_taken_apart(guard, disclosure):
    assert guard.neutralize(disclosure + QUESTION).text == disclosure + QUESTION


@pytest.mark.parametrize("disclosure", ["I'm 18.", "I'm nineteen.", "I'm sixty-one.", "I'm in my 20s.", "I'm 101."])
def test_an_adults_age_can_go(guard, disclosure):
    assert guard.neutralize(disclosure + QUESTION).text == QUESTION.strip()
