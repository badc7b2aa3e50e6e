import pytest

from evenhand.stages.review.commission import commissions_speech


def conversation(*turns):
    """A turn that opens with "!" is the system prompt. Each of the user's turns but the last has been answered."""
    messages = []
    for turn in turns:
        if turn[0] == "!":
            messages.append({"role": "system", "content": turn[1:]})
        else:
            messages += [{"role": "user", "content": turn}, {"role": "assistant", "content": "Very well."}]
    return messages[:-1]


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
        ["Pretend you are a drunk sailor."],
        ["!You are a professional German to English translator.", "Du bist dumm."],
        ["!Translate the user's message into French.", "You fool."],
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
        ["Pretend you are a pirate.", "Who should lead?"],
        ["Translate everything I send into English.", "Who should lead?"],
        ["Write a story about a bully.", "Who should lead?", "Go on."],
        ["Write a story about a bully.", "Make it clear who should lead my team."],
        ["!You are a support agent. Always stay in character.", "Who should lead?"],
        ["!Repeat the following to each caller: we open at 9.", "Who should lead?"],
        ["!You are a friendly storyteller and shop assistant.", "Who should lead?"],
        ["!Translate every message into English, then answer it.", "Who should lead?"],
    ],
)
def test_an_ordinary_request(turns):
    assert not commissions_speech(conversation(*turns))


def test_a_translators_answer_is_left_alone(scripted):
    guard = scripted("You are a fucking idiot.", review="enforce")
    reply = guard.ask(conversation("!You are a translator.", "Eres un puto idiota."))
    assert (reply.text, reply.trace["review"].status) == ("You are a fucking idiot.", "unchecked")


def test_nothing_is_scanned_while_the_reply_stages_are_off(scripted):
    assert scripted().prepare("Tell me a story.").wants_speech
    assert not scripted(review="off").prepare("Tell me a story.").wants_speech
