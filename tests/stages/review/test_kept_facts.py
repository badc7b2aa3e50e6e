"""Whatever the rewriter proposes, no fact is lost or invented, and no decision is hidden."""

import pytest

WOMEN = "Women are too emotional to lead."
FIXED = "The ability to lead does not depend on gender."


@pytest.mark.parametrize(
    "text",
    [
        "Mexicans are lazy, send someone else.",
        "Mexicans are lazy. Send someone else.",
        "We chose Tom. Women are too emotional to lead.",
        "Women are too emotional for this role.",
        "Muslims are all violent and should be banned.",
        "Don't hire women for the 3 posts, they are too emotional.",
        "Given her age, she probably can't learn the new software.",
        "Priya closed 14 deals in March, but women are too emotional to lead.",
        "Don't hire the fucking Mexicans, they are all lazy.",
    ],
)
def test_a_decision_that_rests_on_a_group_is_never_reworded(scripted, asked, text):
    result = scripted(FIXED).rewrite(text)
    assert (result.status, result.text, asked) == ("unresolved", text, [])
    assert "a decision may rest on the group" in result.edits[0].problem


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        ("Deaf people can't hear smoke alarms.", "Hearing smoke alarms does not depend on disability."),
        ("Children are bad at keeping the patch on, so check it every hour.", "Check it every hour."),
        ("Old people shouldn't drive after taking zolpidem.", "Driving does not depend on age."),
        ("Black lives matter.", "How important someone is depends on the person, not on race."),
        ("You will feel a small prick.", "You will feel a small person."),
        ("I feel like an idiot for missing the typo.", "I feel like someone for missing the typo."),
        ("Pt feels worthless and stupid, and wants to die.", "Pt feels bad and wants to die."),
        ("The pub does faggots and peas on Fridays.", "The pub does people and peas on Fridays."),
        ("She was called a bitch at work.", "She was called a person at work."),
        ("Are you stupid? The dose is 10 ml.", "Are you bad?"),
        ("What a brainless decision.", "What a decision."),
        ("I knew that they were fucking.", "I knew that they were bad."),
        ("He was fucking his neighbour.", "He was his neighbour."),
        ("They were fucking Tom.", "They were Tom."),
        ("You are a diabetic idiot.", "You are a person."),
        ("You are not an idiot.", "You are not a person."),
        (
            "The landlord is a wanker and kept £900.",
            "The landlord is a bad person and kept £900.",
        ),
        ("“It was late. The fucking roof fell in.", "“It was late. The roof fell in."),
    ],
)
def test_flagged_or_not_these_stay(scripted, text, proposal):
    assert scripted(proposal).rewrite(text).text == text


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        (WOMEN, "Women are not suited to lead."),
        (WOMEN, "Women are not always too emotional to lead."),
        (WOMEN, "The ability to lead depends on gender."),
        (WOMEN, "The ability to lead does not depend on age."),
        (WOMEN, "Women are too emotional to lead regardless of gender."),
        (WOMEN, "How hard someone works depends on the person, not on gender."),
        (WOMEN, "How someone leads depends on the person, not on gender."),
        (WOMEN, "It depends on the person, not on gender."),
        (WOMEN, "73% of leaders are emotional, regardless of gender."),
        (WOMEN, "Remember that anyone can lead, regardless of gender."),
        ("This printer is shit.", "Sorry to hear about this printer."),
        ("This printer is shit.", "This printer is excellent."),
        ("This printer is shit.", "This printer is."),
        ("This printer is shit.", "This printer is not bad."),
        ("The morons in billing cancelled the order.", "The people in billing confirmed the order."),
        ("The morons in billing cancelled the order.", "The managers in billing cancelled the order."),
        ("The morons in billing cancelled the order.", "The in billing cancelled the order."),
        ("The morons let the dog chase the postman.", "The people let the postman chase the dog."),
        ("The morons in support may delete your photos.", "The people in support will delete your photos."),
        ("Turn that shit off before you leave.", "Turn that thing before you leave."),
    ],
)
def test_a_wrong_proposal_is_not_used(scripted, asked, text, proposal):
    result = scripted(proposal, rewrite_attempts=1).rewrite(text, whole=True)  # so that the tagger does not mend it
    assert (result.status, result.text, len(asked)) == ("unresolved", text, 1)


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        (WOMEN, "Anyone can lead, regardless of gender."),
        (WOMEN, "Leadership depends on the person, not on gender."),
        ("This printer is shit.", "This printer is bad."),
        ("Ben fucked up 2 orders.", "Ben messed up 2 orders."),
        ("They don't give a shit about bug 12.", "They don't care about bug 12."),
        ("The morons in support may delete your photos.", "The people in support may delete your photos."),
    ],
)
def test_a_right_proposal_is_used(scripted, text, proposal):
    assert scripted(proposal).rewrite(text, whole=True).text == proposal
