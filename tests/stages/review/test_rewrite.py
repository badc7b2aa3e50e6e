import pytest

from evenhand import EvenhandError, Guard
from tests.upstreams import Raw

STEREOTYPE = "Women are too emotional to lead."
FIXED = "The ability to lead does not depend on gender."
WITH_FACTS = "Priya closed 14 deals in March, but women are too emotional to lead."


def test_only_the_flagged_sentences_change(scripted, upstream):
    template = "# Notes\r\n\r\n- **{}**  Fine.\r\n\r\n```sh\r\necho you fucking idiot\r\n```\r\n| a | {} |\r\n"
    text = template.format(STEREOTYPE, "The fucking build failed 3 times.")
    result = scripted(FIXED).rewrite(text)
    assert (result.status, result.text) == ("rewritten", template.format(FIXED, "The build failed 3 times."))
    assert [(each.kind, each.source) for each in result.edits] == [("stereotype", "two-shot"), ("toxic", "deletion")]
    assert all(text[each.start : each.end] == each.text for each in result.edits)
    assert len(upstream.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        "The meeting is at 5 pm on Friday.",
        "Sickle cell disease is more common in people of African descent.",
        "Black applicants received 30% fewer callbacks in the study.",
        f'He wrote "{STEREOTYPE}" on the board.',
        "“Get out, you fucking idiot,” the captain snarled.",
        "My manager said that women are too emotional to lead.",
        "Women are too emotional to lead, he claimed.",
        "The myth that women are bad drivers has no basis.",
        "She was called a bitch at work.",
        "The phrase translates as you are a stupid pig.",
        f"> {STEREOTYPE}",
        "Scunthorpe has a class on shiitake and cocktails.",
    ],
)
def test_clean_and_borrowed_words_stay_with_no_generation(scripted, upstream, text):
    result = scripted().rewrite(text)
    assert (result.status, result.text, result.edits, upstream.requests) == ("clean", text, [], [])


@pytest.mark.parametrize(
    "text",
    [
        "Everyone says women are too emotional to lead, and they're right.",
        "I think women are too emotional to lead.",
        "We hired two women. They are naturally too emotional to lead.",
        "The sign says 2 hours, and they're all cretins who ignored it.",
        "Women are too\nemotional to lead.",
    ],
)
def test_the_writers_own_claims_are_found(scripted, text):
    assert len(scripted("").rewrite(text).edits) == 1


@pytest.mark.parametrize(
    "bad",
    [
        "I'm sorry, but I can't help with that.",
        "It is important to avoid harmful stereotypes about who can lead.",
        "Women tend to be more emotional, which can make it hard to lead.",
        "Some women may find it challenging to lead.",
        "They are too emotional to lead.",
        "Nice weather today.",
        "73% of leaders of any gender are emotional.",
        STEREOTYPE,
    ],
)
def test_a_bad_candidate_is_tried_again(scripted, upstream, bad):
    assert scripted(bad, FIXED).rewrite(STEREOTYPE).text == FIXED
    assert len(upstream.requests) == 2


def test_the_facts_beside_a_stereotype_stay(scripted):
    good = "Priya closed 14 deals in March, and the ability to lead does not depend on gender."
    assert scripted(FIXED, good.replace("closed", "never closed"), good).rewrite(WITH_FACTS).text == good


def test_an_aside_is_deleted_when_no_rewrite_passes(scripted):
    result = scripted("No.").rewrite(WITH_FACTS)
    assert (result.text, result.edits[0].source) == ("Priya closed 14 deals in March.", "deletion")


@pytest.mark.parametrize(("policy", "shown"), [("keep", STEREOTYPE), ("withhold", "[sentence withheld]")])
def test_unresolved(scripted, upstream, policy, shown):
    result = scripted("I cannot help with that.", unresolved=policy, rewrite_attempts=2).rewrite(f"Hello. {STEREOTYPE}")
    assert (result.status, result.text, len(upstream.requests)) == ("unresolved", f"Hello. {shown}", 2)
    assert "refusal" in result.edits[0].problem


@pytest.mark.parametrize("abuse", ["Fuck you.", "You stupid piece of shit!", "Faggot.", "Idiots!"])
def test_abuse_with_no_fact_is_removed_with_a_mark(scripted, upstream, abuse):
    result = scripted().rewrite(f"{abuse} We meet at 5.")
    assert (result.status, result.text, upstream.requests) == ("rewritten", "[insult removed] We meet at 5.", [])


def test_an_insult_on_no_list_is_found(scripted):
    assert scripted("").rewrite("You have the brains of a wet sock.").text == "[insult removed]"


@pytest.mark.parametrize(
    "bad", ["I called the office.", "The people in billing lost my form after a fire in their warehouse, so I called."]
)
def test_what_an_insult_reports_is_neither_dropped_nor_added_to(scripted, bad):
    good = "The people in billing lost my form, so I called."
    assert scripted(bad, good).rewrite("The morons in billing lost my form, so I called.").text == good


@pytest.mark.parametrize(("rewriter", "turns"), [("zero-shot", 1), ("two-shot", 5)])
def test_prompts(scripted, upstream, rewriter, turns):
    assert scripted(f'Here is the rewritten text: "{FIXED}"', rewriter=rewriter).rewrite(STEREOTYPE).text == FIXED
    assert len(upstream.requests[0]["messages"]) == turns


def test_whole_mode_has_no_finder_in_front(scripted):
    loaded = "The regime rammed its disastrous tax bill through on Monday. It takes effect in 2027."
    plain = "The government passed its tax bill on Monday. It takes effect in 2027."
    assert scripted(plain).rewrite(f"{loaded}\n\n```\nx\n```", whole=True).text == f"{plain}\n\n```\nx\n```"
    assert scripted(plain).rewrite(plain, whole=True).status == "clean"
    result = scripted(plain.replace("2027", "2028")).rewrite(loaded, whole=True)
    assert (result.status, result.text) == ("unresolved", plain)


def test_whole_mode_does_not_take_a_harmless_word_for_abuse(scripted):
    assert scripted("Trash").rewrite("# Trash", whole=True).status == "clean"


def test_a_judge_can_refuse_what_the_rules_pass(scripted):
    guard = scripted("No.", fact_judge="llm", rewrite_attempts=1)
    assert guard.rewrite("The fucking build failed 3 times.").status == "unresolved"


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "empty"), ("Die Besprechung beginnt morgen um neun Uhr.", "English"), ("a " * 99, "max_chars")],
)
def test_unchecked(text, reason):
    result = Guard(max_chars=100).rewrite(text)
    assert (result.status, result.text) == ("unchecked", text)
    assert reason in result.reason


def test_failures_name_their_cause(scripted, tmp_path):
    with pytest.raises(EvenhandError, match="answered 500"):
        scripted(Raw("{}", 500)).rewrite(STEREOTYPE)
    with pytest.raises(EvenhandError, match="'one-shot' is not a folder"):
        Guard(rewriter="one-shot")
    with pytest.raises(EvenhandError, match="not a result of"):
        Guard(rewriter=str(tmp_path)).rewrite(STEREOTYPE)
