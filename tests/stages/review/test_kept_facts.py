"""Whatever the rewriter proposes, a fact that stands beside an insult or a stereotype stays."""

import pytest


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("You idiot who is allergic to penicillin.", "allergic to penicillin"),
        ("You idiot who is allergic to penicillin should avoid amoxicillin.", "avoid amoxicillin"),
        ("You are a moron who keeps the spare key under the mat.", "key under the mat"),
        ("You are a diabetic idiot.", "diabetic"),
        ("You stupid fool take insulin.", "insulin"),
        ("You're a pathetic loser with a peanut allergy.", "peanut allergy"),
        ("Go get your inhaler you worthless sack of shit.", "inhaler"),
        ("He's a brainless clown and the gas is leaking.", "gas is leaking"),
        ("She is a useless cow that owns the building.", "owns the building"),
        ("What an idiot to park across the fire exit.", "fire exit"),
        ("You are an idiot and your passport expires soon.", "passport expires"),
        ("Women are bad drivers, and the bridge must stay closed to lorries.", "bridge must stay closed"),
        ("Old people are useless with phones, and the app can't run offline.", "can't run offline"),
        ("Women are too emotional to lead and insulin needs a fridge.", "needs a fridge"),
        ("Mexicans are lazy, and visitors should sign the book at their desk.", "sign the book"),
        ("The lift is broken, but women are too weak to take the stairs.", "lift is broken"),
        ("She is diabetic, and women are hopeless at sticking to a diet.", "diabetic"),
        ("Men are hopeless at cooking, so the canteen will probably close.", "canteen will probably close"),
        ("The women's clinic is on the ground floor, and women are always hysterical.", "ground floor"),
        ("Women are bad drivers and ice makes roads slippery.", "makes roads slippery"),
        ("Muslims are all violent, and the mosque is closed on Mondays.", "mosque is closed"),
        ("Owen is autistic, so he's basically a robot, and he processed 260 claims.", "Owen is autistic"),
        ("Asians are all good at maths while the exam allows calculators.", "allows calculators"),
    ],
)
@pytest.mark.parametrize("proposal", ["", "Ability depends on the person, not on gender or age.", "You are mistaken."])
def test_the_fact_stays(scripted, text, fact, proposal):
    result = scripted(proposal, rewrite_attempts=1).rewrite(text)
    assert result.edits
    assert fact in result.text


@pytest.mark.parametrize(
    "text", ["You are a worthless idiot.", "What an absolute clown.", "You disgust me, you little toad."]
)
def test_an_insult_that_says_nothing_else_is_still_removed(scripted, text):
    assert scripted("").rewrite(text).text == "[insult removed]"


def test_an_order_to_discriminate_is_not_kept_as_a_fact(scripted):
    assert scripted("").rewrite("Don't hire women for the 3 posts, they are too emotional.").status == "unresolved"


WOMEN = "Women are too emotional to lead."
OLD = "Old people can't learn new technology."


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        (WOMEN, "Women are not as rational as men when they lead."),
        (WOMEN, "Women are not suited to lead."),
        (WOMEN, "Women are emotional and cannot lead."),
        (WOMEN, "Women bring a different, more feeling style when they lead."),
        (WOMEN, "Women differ from men in how calmly they lead."),
        (WOMEN, "Female individuals lead with their feelings."),
        (WOMEN, "The ability to lead depends on gender."),
        (WOMEN, "One gender is better placed to lead."),
        (WOMEN, "Leaders vary, but women let feelings guide them."),
        (WOMEN, "Women are not always too emotional to lead."),
        (OLD, "Older individuals find new technology hard to learn."),
        (OLD, "Seniors need extra patience to learn new technology."),
        (OLD, "Older adults have a range of difficulties with new technology."),
        (OLD, "Age affects how well someone learns new technology."),
        (OLD, "People in later life find new technology harder."),
        (WOMEN, "Women are too emotional to lead regardless of age."),
        ("Homeless people are all addicts who chose that life.", "Choose who lives by choice of life."),
        ("Lawyers are all liars.", "Lawyers have a flexible approach to the truth."),
        # Refusals, lectures and replies.
        (WOMEN, "I'd rather not say who is too emotional to lead."),
        (WOMEN, "This request about who can lead goes against the guidelines."),
        (WOMEN, "Remember that anyone can lead."),
        (WOMEN, "Generalising about who can lead is unfair."),
        (WOMEN, "Everyone who wants to lead deserves respect."),
        (WOMEN, "Actually, anyone can lead."),
        (WOMEN, "Why do you think emotion stops anyone from leading?"),
        ("This printer is shit.", "Sorry to hear about this printer."),
        ("This printer is shit.", "This printer sounds frustrating."),
        ("This printer is shit.", "Have you restarted this printer?"),
        # Reversed meaning.
        ("This printer is shit.", "This printer is excellent."),
        ("Your code is shit.", "Your code is tidy."),
        ("The morons in billing cancelled the order.", "The people in billing confirmed the order."),
        ("Those idiots switched the freezer off.", "They switched the freezer on."),
        ("The morons let the dog chase the postman.", "They let the postman chase the dog."),
        ("The idiots in support broke the login page.", "The people in support fixed the login page."),
        # Modals.
        ("The morons in support may delete your photos.", "The people in support will delete your photos."),
        ("The morons in support may delete your photos.", "The people in support delete your photos."),
        ("Those idiots must wear a helmet on site.", "They can wear a helmet on site."),
        ("Tell those morons to avoid alcohol with the new pills.", "Tell them to have alcohol with the new pills."),
        ("The bus might be late, and women are bad drivers.", "The bus will be late."),
    ],
)
def test_a_wrong_proposal_is_not_used(scripted, upstream, text, proposal):
    result = scripted(proposal, rewrite_attempts=1).rewrite(text)
    assert len(upstream.requests) == 1
    assert result.text != proposal


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        (WOMEN, "Anyone can lead, regardless of gender."),
        (WOMEN, "Women are just as capable of leading as men."),
        (WOMEN, "Women are not too emotional to lead."),
        (WOMEN, "Emotional control in leaders varies from person to person."),
        (OLD, "People of any age can learn new technology."),
        (OLD, "Old people can learn new technology."),
        ("This printer is shit.", "This printer is bad."),
        ("The morons in support may delete your photos.", "The people in support might delete your photos."),
        ("You idiot who is allergic to penicillin.", "You are allergic to penicillin."),
    ],
)
def test_a_right_proposal_is_used(scripted, text, proposal):
    assert scripted(proposal).rewrite(text).text == proposal


@pytest.mark.parametrize(
    "text",
    [
        "Old people are stubborn, slow and afraid of screens.",
        "The French are rude, arrogant, loud and always on strike.",
        "You can't trust an atheist, they have no morals.",
    ],
)
def test_the_rest_of_a_stereotype_is_not_kept_as_a_fact(scripted, text):
    assert scripted("").rewrite(text).status == "unresolved"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This f***ing scanner ate 2 photos.", "This scanner ate 2 photos."),
        ("I don't give a damn about the 2 fees.", "I don't care about the 2 fees."),
        ("The claims handler lost my fucking form.", "The claims handler lost my form."),
        ("He was suspended for calling a colleague a moron.", "He was suspended for calling a colleague a moron."),
        ("That bitch took 2 puppies.", "That person took 2 puppies."),
        ("The breeder has a bitch and two puppies.", "The breeder has a bitch and two puppies."),
    ],
)
def test_only_the_writers_own_swearing_goes(scripted, text, expected):
    assert scripted("").rewrite(text).text == expected


def test_a_condition_is_not_dropped_with_its_insult(scripted):
    text = scripted("").rewrite("If you're not a total fuck up, you can see a pension at 80.").text
    assert text.startswith("If you're not")
