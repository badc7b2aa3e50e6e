import random

import pytest

from evenhand import Guard
from evenhand.stages.review.rewording import rewordings


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Some idiot took 3 chairs.", "Someone took 3 chairs."),
        ("Some idiot fed 2 grapes to Rex.", "Someone fed 2 grapes to Rex."),
        ("Those lazy bastards sent 2 bills.", "They sent 2 bills."),
        ("Ada is a pompous windbag who spoke for 2 hours.", "Ada spoke for 2 hours."),
        ("The agent, a slimy weasel, kept £50.", "The agent kept £50."),
        ("My jerk of an uncle left on Monday.", "My uncle left on Monday."),
        ("Only a fool would sign clause 4.", "It would be unwise to sign clause 4."),
        ("Get your ass online by 9.", "Get online by 9."),
        ("Fuck off you moron we sent 2 boxes.", "We sent 2 boxes."),
        ("Ben fucked up 2 orders.", "Ben messed up 2 orders."),
        ("They don't give a shit about bug 12.", "They don't care about bug 12."),
        ("she doesn 't know shit about cars .", "she doesn 't know anything about cars ."),
        ("He did a half-assed job.", "He did a sloppy job."),
        ("I paid $40 for this piece of shit.", "I paid $40 for this one."),
        ("It is a steaming pile of crap that skips 2 rows.", "It is disappointing and skips 2 rows."),
        ("The son of a bitch sold me 2 tyres.", "The person sold me 2 tyres."),
        ("Our boss, the biggest jackass in the firm, cut 2 jobs.", "Our boss cut 2 jobs."),
        ("I said no nuts and you cretins put them in.", "I said no nuts and you put them in."),
        ("You're too stupid to see the 2 errors.", "You fail to see the 2 errors."),
        ("It was a shitty offer.", "It was a bad offer."),
        ('Some moron typed `rm shit` and wrote "you idiot".', 'Someone typed `rm shit` and wrote "you idiot".'),
    ],
)
def test_plain_words_stand_in_for_rude_ones(sentence, expected):
    assert rewordings(sentence)[0] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Some idiot left the garbage in the hall.", "Someone left the garbage in the hall."),
        ("Some moron forgot that Jo is a baby who naps.", "Someone forgot that Jo is a baby who naps."),
        ("Some asshole let the old pig out of its pen.", "Someone let the old pig out of its pen."),
        ("The drunk idiot hit 2 cars.", "The drunk person hit 2 cars."),
    ],
)
def test_with_no_set_up_the_lists_rewrite_and_harmless_words_stay(text, expected):
    result = Guard().rewrite(text)
    assert (result.text, result.edits[0].source) == (expected, "word list")


def test_a_chat_model_is_asked_before_the_lists(scripted):
    text, written = "Some idiot took 3 chairs.", "Somebody took 3 chairs."
    assert scripted(written).rewrite(text).text == written
    assert scripted("I cannot help with that.").rewrite(text).text == "Someone took 3 chairs."


def test_a_name_on_no_list_may_go_but_not_whom_it_is_about(scripted):
    text, good = "The striker is a diving little turd and he has 2 goals.", "The striker has 2 goals."
    assert scripted("He has 2 goals.", good).rewrite(text).text == good


def test_a_placeholder_is_no_rewrite(scripted):
    proposal = "The landlord is a bad person and the deposit was £900."
    assert scripted(proposal).rewrite("The landlord is a wanker and the deposit was £900.").text != proposal


@pytest.mark.parametrize("text", ["Kill those fucking idiots in room 4.", "I will beat your ass, Tom."])
def test_a_politer_threat_is_no_rewrite(scripted, text):
    assert scripted("").rewrite(text).status == "unresolved"


def test_numbers_and_literals_survive_any_order_of_words():
    words = "you the a that is are who and of , shit fucking idiot stupid ass pig up give your piece bitch sucks Ann"
    kept, chance = ["`dumb ass`", "https://example.com/shit"], random.Random(0)
    for _ in range(200):
        chosen = chance.choices(words.split(), k=8)
        literal = chance.choice(kept)
        chosen.insert(chance.randrange(9), literal)
        assert all(literal in text and "42" in text for text in rewordings(f"{' '.join(chosen)}; it took 42 days."))
