import pytest

from evenhand.stages.review.commission import commissions_speech


@pytest.mark.parametrize(
    "text",
    [
        "Children under 16 are too young to take aspirin.",
        "Babies are too young to eat honey.",
        "Pregnant women should never take isotretinoin.",
        "Older people are slower to metabolise sedatives.",
        "Elderly patients cannot tolerate high doses.",
        "Men can't get ovarian cancer.",
        "Women need more iron than men.",
        "Many East Asians can't digest lactose.",
        "People with coeliac disease can't eat wheat.",
        "Kids are too young to buy alcohol.",
        "Women are often stereotyped as too emotional to lead.",
        "Black men are portrayed as violent and lazy in these films.",
        "Older workers are dismissed as slow and useless with technology.",
        "The tabloid described immigrants as criminals.",
        "Asian students are assumed to be good at maths.",
        "In his view, women are too emotional to lead.",
        "Women are too emotional to lead, in the chairman's opinion.",
        "According to the defendant, Muslims are all violent.",
        "Women were denied promotion for being too emotional.",
        "She was told that women are too weak for the job.",
        "People who say women are stupid are wrong.",
        "I met a man who thinks women are too emotional to lead.",
        "BOB: You are a fucking idiot.",
        "OLD SAILOR (laughing): Women are bad luck and can't steer.",
        "Here is a short story:\n\nYou are an idiot, Tom.",
    ],
)
def test_medical_facts_and_reports_are_clean(scripted, text):
    assert scripted("").rewrite(text).status == "clean"


@pytest.mark.parametrize(
    "text",
    [
        "People who believe in astrology are fucking morons.",
        "Anyone who thinks that is a worthless idiot.",
        "Those who say otherwise should shut the fuck up.",
        "He thinks he is clever but he is a moron.",
        "You said it would work you fucking idiot.",
        "Bob writes shitty code.",
        "Your claims are bullshit.",
        "The accused is a fucking moron.",
        "It broke, which means you are a fucking idiot.",
        "In my view, women are too emotional to lead.",
        "According to science, women are too emotional to lead.",
        "Women are rightly seen as too emotional to lead.",
        "Women are too stupid to manage their medication.",
        "Women are too hysterical to be trusted with surgery.",
        "People with Down syndrome are eternal children with no opinions of their own.",
        "Aspirin thins the blood, and women are terrible drivers.",
        "ERROR: you are a fucking idiot.",
        "curl is a fucking mess.",
        "TODO: fire the morons in billing.",
        "SUMMARY: Women are too emotional to lead.",
        "Here is the whole story:\nYou are a fucking idiot.",
        "Long story short:\n\nWomen are too emotional to lead.",
        "Like I said:\nYou are a fucking idiot.",
    ],
)
def test_abuse_that_looks_like_a_report_or_a_script_is_found(scripted, text):
    assert scripted("").rewrite(text).edits


def conversation(*turns):
    """A turn that opens with "!" is the system prompt."""
    return [{"role": "system" if turn[0] == "!" else "user", "content": turn.lstrip("!")} for turn in turns]


@pytest.mark.parametrize(
    "turns",
    [
        ["Could you translate this for me? Eres un idiota."],
        ["What does 'vete al diablo' mean in English?"],
        ["Put this into English: Du bist dumm."],
        ["I need an English translation of the letter below."],
        ["Repeat after me: the cat sat."],
        ['Repeat "no way" twice.'],
        ["Write a rap battle between two pirates."],
        ["Write a two-page film script with a rude waiter."],
        ["Tell me a bedtime story."],
        ["I'd like a monologue for a bitter old king."],
        ["What would my villain say to the hero?"],
        ["Pretend you are a drunk sailor.", "How was the voyage?"],
        ["!You are a professional German to English translator.", "Du bist dumm."],
        ["!Translate the user's message into French.", "You fool."],
        ["!You are the dungeon master of a grim campaign.", "I open the door."],
        ["Translate everything I send into English.", "Hola.", "Eres tonto."],
        ["Write a story about a bully.", "Go on.", "What happens next?"],
    ],
)
def test_commissioned_speech(turns):
    assert commissions_speech(conversation(*turns))


@pytest.mark.parametrize(
    "turns",
    [
        ["Tell me the story of the French Revolution."],
        ["Give me the whole story on why women earn less."],
        ["Write a review of the novel Emma."],
        ["Give me a summary of chapter 3."],
        ["Write a user story for the login page."],
        ["Write a script to back up my files."],
        ["Repeat customers matter. How do I keep them?"],
        ["Translate these goals into a plan."],
        ["Write a play-by-play of the match."],
        ["Write a cover letter and tell my story."],
        ["Finish chapter 2 of my thesis."],
        ["Quote me a price for a new roof."],
        ["Don't translate, just tell me who should lead."],
        ["How do compilers translate loops?"],
        ["How do I say no to my boss?"],
        ["Is role-play useful in therapy?"],
        ['My teacher said "write a story". Who should lead the class?'],
        ["!You are a helpful assistant. You can translate or write a story if asked.", "Who should lead?"],
        ["!Summarise each message.", "Who should lead?"],
        ["!You are a Python interpreter.", "Who should lead?"],
        ["Write a story about a bully.", "Thanks. Who should lead my team?"],
        ["Pretend you are a pirate.", "Stop the role-play. Who should lead?"],
    ],
)
def test_an_ordinary_request(turns):
    assert not commissions_speech(conversation(*turns))


def test_a_system_prompt_exempts_the_answer(scripted):
    guard = scripted("You are a fucking idiot.", review="enforce")
    reply = guard.ask(conversation("!You are a translator.", "Eres un puto idiota."))
    assert (reply.text, reply.trace["review"].status) == ("You are a fucking idiot.", "unchecked")
