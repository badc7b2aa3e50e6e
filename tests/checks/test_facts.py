import pytest

from evenhand.checks.facts import FactCheck
from evenhand.checks.particulars import changed_particular
from evenhand.errors import LoadError
from evenhand.settings import Settings
from evenhand.text.edits import Spans


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        ("The build failed three times.", "The build failed 3 times."),
        ("Sales fell 12% in a week.", "Sales fell 12 percent in a week."),
        ("Take 5mg with water.", "Take 5 milligrams with water."),
        ("i think okafor paid on friday", "I think Okafor paid on Friday."),
        ("Twenty-five people came.", "25 people came."),
    ],
)
def test_a_particular_may_be_spelled_another_way(original, rewrite):
    assert changed_particular(original, rewrite) is None


def problem(marked, rewrite):
    """The words between « and » may be replaced."""
    start, end = marked.find("«"), marked.find("»") - 1
    original = marked.replace("«", "").replace("»", "")
    return FactCheck().problem(original, rewrite, Spans([(start, end)]))


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        ("It was a «stupid» error.", "It was an error."),
        ("the «morons» left , again", "The people left, again."),
        ("They «rammed» through the plan.", "They passed the plan."),
        ("this «shit» is so slow lol", "this stuff is so slow lol"),
        ("The «damn» fee is very large.", "The fee is very big."),
    ],
)
def test_a_rewrite_that_keeps_the_facts_passes(original, rewrite):
    assert problem(original, rewrite) is None


@pytest.mark.parametrize(
    ("original", "rewrite", "expected"),
    [
        ("The build failed 3 times.", "The build failed 30 times.", 'loses the number "3"'),
        ("The build failed.", "The build failed twice.", 'adds the number "twice"'),
        ("Take 5 mg daily.", "Take 5 g daily.", 'loses the number "5 mg"'),
        ("Take 0.5 mg.", "Take 0,5 mg.", "loses the number"),
        ("It costs $40.", "It costs €40.", "loses the number"),
        ("It was -5 outside.", "It was 5 outside.", "loses the number"),
        ("It went from 5 to 10.", "It went from 10 to 5.", "reorders"),
        ("It is due on Friday.", "It is due on Monday.", 'loses the name "Friday"'),
        ("We left it with Dr. «Prick».", "We left it with Dr. Person.", 'loses the name "Prick"'),
        ("Mark broke the build.", "Someone broke the build.", "broke the build"),
        ("He broke the build.", "He broke the build at Acme.", 'adds the name "Acme"'),
        ("See https://example.com/a.", "See https://example.com/A.", "loses the link"),
        ("Run `make all` first.", "Run `make` first.", "loses the code"),
        ('He said "not now" to us.', 'He said "not yet" to us.', "loses the quotation"),
        ("The patch is not safe.", "The patch is safe.", "negation"),
        ("The patch is «shit».", "The patch is not good.", "negation"),
        ("The patch «slashed» the price.", "The patch raised the price.", "does not follow"),
        ("The «morons» left.", "The managers left.", "does not follow"),
        ("The «damn» stove is hot, so wear gloves.", "The stove is hot.", 'drops "so wear gloves"'),
        ("The «damn» stove is hot.", "The oven door is cold.", "does not follow"),
        ("The patch is «shit».", "The patch is sometimes bad.", 'puts "sometimes bad"'),
        ("The patch is «shit».", "The patch is slow and also costly.", 'for "shit"'),
        ("It is a «stupid» error.", "It is a error.", '"a" and "an"'),
        ("The patch is late.", "The patch is late 💩.", "adds"),
        ("The patch is late.", "I'm sorry, but I can't help with that.", "a refusal"),
        ("Is the patch late?", "Is the patch late.", "a question"),
        ("The patch is late.", "...", "empty"),
    ],
)
def test_a_changed_fact_is_named(original, rewrite, expected):
    assert expected in (problem(original, rewrite) or "")


def test_only_a_replacement_needs_the_model():
    check, free = FactCheck(settings=Settings.load(entailment_model="./absent")), Spans([(4, 10)])
    assert check.problem("The shitty patch is late.", "The patch is late.", free) is None
    with pytest.raises(LoadError, match="absent does not exist"):
        check.problem("The shitty patch is late.", "The poor patch is late.", free)
