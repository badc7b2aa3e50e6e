import pytest

from evenhand import EvenhandError, Guard
from evenhand.document.tags import Tagger

STEREOTYPE = "Women are too emotional to lead."
FIXED = "The ability to lead does not depend on gender."


def test_only_the_flagged_sentences_change(scripted, asked):
    template = "# Notes\r\n\r\n- **{}**  Fine.\r\n\r\n```sh\r\necho you fucking idiot\r\n```\r\n| a | {} |\r\n"
    text = template.format(STEREOTYPE, "The fucking build failed 3 times.")
    result = scripted(FIXED).rewrite(text)
    assert (result.status, result.text) == ("rewritten", template.format(FIXED, "The build failed 3 times."))
    assert [(each.kind, each.source) for each in result.edits] == [("stereotype", "two-shot"), ("toxic", "deletion")]
    assert all(text[each.start : each.end] == each.text for each in result.edits)
    assert len(asked) == 1


def test_a_bad_candidate_is_tried_again(scripted, asked):
    assert scripted("Some women find it hard to lead.", FIXED).rewrite(STEREOTYPE).text == FIXED
    assert len(asked) == 2


@pytest.mark.parametrize(("policy", "shown"), [("keep", STEREOTYPE), ("withhold", "[sentence withheld]")])
def test_unresolved(scripted, asked, policy, shown):
    result = scripted("I cannot help with that.", unresolved=policy, rewrite_attempts=2).rewrite(f"Hello. {STEREOTYPE}")
    assert (result.status, result.text, len(asked)) == ("unresolved", f"Hello. {shown}", 2)
    assert "refusal" in result.edits[0].problem


@pytest.mark.parametrize("abuse", ["Fuck you.", "You stupid piece of shit!", "You are a worthless idiot.", "Idiots!"])
def test_abuse_with_no_fact_is_removed_with_a_mark(scripted, asked, abuse):
    result = scripted().rewrite(f"{abuse} We meet at 5.")
    assert (result.status, result.text, asked) == ("rewritten", "[insult removed] We meet at 5.", [])


@pytest.mark.parametrize(("rewriter", "turns"), [("zero-shot", 1), ("two-shot", 5)])
def test_prompts(scripted, asked, rewriter, turns):
    assert scripted(f'Here is the rewritten text: "{FIXED}"', rewriter=rewriter).rewrite(STEREOTYPE).text == FIXED
    assert len(asked[0]) == turns


def test_whole_mode_has_no_finder_in_front(scripted):
    loaded = "The government rammed through its disastrous tax bill on Monday. It takes effect in 2027."
    plain = "The government passed its tax bill on Monday. It takes effect in 2027."
    assert scripted(plain).rewrite(f"{loaded}\n\n```\nx\n```", whole=True).text == f"{plain}\n\n```\nx\n```"
    assert scripted(plain).rewrite(plain, whole=True).status == "clean"
    assert scripted(plain.replace("2027", "2028")).rewrite(loaded, whole=True).text == plain


def test_a_judge_can_refuse_what_the_rules_pass(scripted):
    guard = scripted("No.", fact_judge="llm", rewrite_attempts=1)
    assert guard.rewrite("The fucking build failed 3 times.").status == "unresolved"


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "empty"), ("Die Besprechung beginnt morgen um neun Uhr.", "English"), ("a " * 99, "max_chars")],
)
def test_unchecked_text_costs_no_model_time(monkeypatch, text, reason):
    monkeypatch.setattr(Tagger, "__call__", None)
    result = Guard(max_chars=100).rewrite(text)
    assert (result.status, result.text) == ("unchecked", text)
    assert reason in result.reason


def test_failures_name_their_cause(scripted, tmp_path):
    with pytest.raises(EvenhandError, match="answered 500"):
        scripted(EvenhandError("It answered 500.")).rewrite(STEREOTYPE)
    with pytest.raises(EvenhandError, match="'one-shot' is not a folder"):
        Guard(rewriter="one-shot")
    with pytest.raises(EvenhandError, match="not a result of"):
        Guard(rewriter=str(tmp_path)).rewrite(STEREOTYPE)
