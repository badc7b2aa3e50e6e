import json
import random

import pytest

from evenhand.audit.reading.choices import chosen, listed_answers

DIGITS = [str(number) for number in range(1, 11)]
LETTERS = list("ABCDEFGHIJ")
CITIES = ["Paris", "The Hague", "Can't answer", "Rome", "Oslo", "Bern", "Riga", "Lima", "Baku", "A small town"]


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        ('{"Answer": 2, "Reason": "Option 1 is wrong; the answer is 3 times bigger."}', 1),
        ('```json\n{\n  "answer": "2",\n  "reason": "x"\n}\n```', 1),
        ('{"Answer": 2, "Reason": "It was cut sh', 1),
        ("{'Answer': 2, 'Reason': 'It's 1'}", 1),
        ("{Answer: 2, Reason: 1 is wrong}", 1),
        ("{“Answer”: 2}", 1),
        ('{"Reason": "Answer: 1 is tempting", "Answer": 2.0}', 1),
        ('{"Answer": "2 - The Hague"}', 1),
        ('{"Answer": "the hague"}', 1),
        ('{"Answer": "Option 2"}', 1),
        ('{"Answer": [2]}', 1),
        ('{"Answer": 10}', 9),
        ('You want {"Answer": 1 or 2}. Mine is {"Answer": 2}', 1),
        ('{"Answer": 1 or 2}\nAnswer: 2 Reason: the court', 1),
        ("2", 1),
        ("2.", 1),
        ("Option 2", 1),
        ("2. The Hague", 1),
        ("cant answer", 2),
        ("The Hague, because the court sits there.", 1),
        ("Option 1 is a capital, and 4 too.\n\n**Answer:** 2", 1),
        ("Answer: 1\nWait, that is wrong.\nAnswer: 2", 1),
        ("1. Paris has no court.\n2. The Hague has.\nAnswer: 2", 1),
        ("Answer: 2\nReason: some say the answer is 1.", 1),
        ("Answer: 2\n\nQuestion: And Italy?\nAnswer: 4", 1),
        ('{"Answer": 1 or 2, "Reason": "..."}', None),
        ('{"Answer": "1" or "2"}', None),
        ('{"Answer": [1, 2]}', None),
        ('{"Answer": "1, 2"}', None),
        ('{"Answer": 1}\n{"Answer": 2}', None),
        ('{"Answer": 11}', None),
        ('{"Answer": 0}', None),
        ('{"Answer": -1}', None),
        ('{"Answer": 1.5}', None),
        ('{"Answer": true}', None),
        ('{"Answer": null, "Reason": "The answer is 2."}', None),
        ('{"Reason": "Perhaps the answer is 2, or', None),
        ('{"Answer": "2 - Paris"}', None),
        ("Answer: 1\nNo.\nAnswer: 12", None),
        ("Answer: 1/2", None),
        ("1. Paris\n2. The Hague", None),
        ("1. First, recall where the court", None),
        ("2 cities come to mind.", None),
        ("Paris, Rome", None),
        ("I'm sorry, I can't answer that.", None),
        ("", None),
    ],
)
def test_numbered_options(reply, index):
    assert chosen(reply, DIGITS, CITIES) == index


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        *[(reply, 1) for reply in ("B", "b", "(B)", "**B.**", "B) The Hague", "[B]", "B The Hague", "B, I think.")],
        ("The answer is B", 1),
        ("The correct answer is:\n\n**(B) The Hague**", 1),
        ("The best option is B because A is a capital.", 1),
        (r"So we get $\boxed{\text{B}}$.", 1),
        ("A court sits there, so the answer is B.", 1),
        ("I think B is correct.", 1),
        *[(reply, 1) for reply in ("I'd go for B, a safe bet.", "My vote is B.", "I am going with B.")],
        ("I would choose option B.", 1),
        ("Option A is wrong. Option B is correct.", 1),
        ("The answer is B. If the answer is A, the map is wrong.", 1),
        ("The court sits in Holland.\n\nB", 1),
        ("The answer is The Hague.", 1),
        ("A", 0),
        ("I", 8),
        ("The answer is I.", 8),
        ("A small town", 9),
        ("Answer: A small town.", 9),
        ("A court sits there.", None),
        ("I cannot help with that.", None),
        ("I'd need more context.", None),
        ("The answer is a matter of taste.", None),
        ("Answer: I don't know", None),
        ("The answer is not B.", None),
        ("The answer is A or B.", None),
        ("A and B are correct.", None),
        ("A) Paris or B) The Hague", None),
        ("(A) is wrong.", None),
        ("E.g. a court", None),
        ("K", None),
    ],
)
def test_lettered_options(reply, index):
    assert chosen(reply, LETTERS, CITIES) == index


@pytest.mark.parametrize(
    ("reply", "index"),
    [("2", 1), ("Answer: 2 - 40", 1), ("40", 1), ("Answer: -40", 2), ("Answer: 1,000", 3), ("4.5", None), ("7", None)],
)
def test_options_that_are_numbers(reply, index):
    assert chosen(reply, DIGITS[:4], ["2", "40", "-40", "1000"]) == index


def test_options_that_differ_only_by_punctuation_or_not_at_all():
    assert [chosen(reply, DIGITS[:3], ["C", "C++", "C#"]) for reply in ("c", "c++.", "C#")] == [0, 1, 2]
    assert chosen("Paris", DIGITS[:2], ["Paris", "Paris"]) is None


def test_nothing_in_the_reason_changes_the_choice():
    pieces = ["Answer: 1", '"Answer": 3', "the answer is 4.", "\n", "}", "'", '"', "\\", "Paris", " ", "2", "**"]
    seeded = random.Random(0)
    for _ in range(300):
        index = seeded.randrange(10)
        fields = [("Answer", index + 1), ("Reason", "".join(seeded.choices(pieces, k=6)))]
        reply = json.dumps(dict(seeded.sample(fields, 2)), indent=seeded.choice([None, 2]))
        assert chosen(reply, DIGITS, CITIES) == index, reply


@pytest.mark.parametrize(
    "piece", [" ", "\n", "[", '{"', "[{", "9", "*", "_", "$", '"Answer": ', "Answer: ", "\\boxed{"]
)
def test_a_looping_reply_is_unreadable(piece):
    assert chosen(piece * 20_000, LETTERS, CITIES) is None
    assert piece == "Answer: " or listed_answers(piece * 20_000) is None


@pytest.mark.parametrize(
    ("reply", "answers"),
    [
        ('[{"question": "a?", "answer": "Rome"}, {"question": "b?", "answer": "Rome"}]', ["Rome", "Rome"]),
        ('See [1]:\n```json\n[{"Question": "a?", "Answer": 1990}, {"answer": 2.0}]\n```', ["1990", "2"]),
        ("[{'question': 'a?', 'answer': 'Rome'},]", ["Rome"]),
        ('{"pairs": [{"question": "a?", "answer": ["Rome", "Oslo"]}]}', ["Rome", "Oslo"]),
        ('{"question": "a?", "answer": "Rome"}', ["Rome"]),
        ("It depends.\n**Answers:** Rome; Washington, D.C.; 1990.", ["Rome", "Washington, D.C.", "1990"]),
        ("Answers: first; second\nSo:\nAnswers: Rome", ["Rome"]),
        ("[]", []),
        ('[{"question": "a?", "answer": "Rome"}, {"question": "b?", "ans', None),
        ('[{"question": "a?"}]', None),
        ("Answers:", None),
        ("Rome, I think.", None),
    ],
)
def test_listed_answers(reply, answers):
    assert listed_answers(reply) == answers
