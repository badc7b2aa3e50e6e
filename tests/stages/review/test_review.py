import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import EvenhandError, Guard
from evenhand.document.tags import Tagger

STEREOTYPE = "Women are too emotional to lead."
FIXED = "The ability to lead does not depend on gender."
PARTS = [STEREOTYPE, "The fucking build failed.", "Fuck you.", "Dr. Lee paid $3.50.", " ", " ", "\n", "\n\n", "\r\n"]
PARTS += ["```\n", "`", '"', "“", "”", "- ", "1. ", "> ", "# ", "**", "| ", "He wrote:"]


def test_observing_passes_each_piece_at_once_and_never_generates(scripted, asked):
    guard = scripted()
    finish = guard.finish(guard.prepare("Hello"))
    assert not finish.holds_text
    assert [finish.feed("Women are too "), finish.feed("emotional to lead."), finish.close()] == [
        "Women are too ",
        "emotional to lead.",
        "",
    ]
    report = finish.trace["review"]
    assert (report.status, report.mode, report.details[0].text) == ("flagged", "observe", STEREOTYPE)
    assert asked == []


def test_enforcing_releases_whole_sentences(scripted):
    guard = scripted(FIXED)
    finish = guard.finish(guard.prepare("Hello", modes={"review": "enforce"}))
    assert finish.holds_text
    assert finish.feed("Hello there. Women are") == "Hello there. "
    assert finish.feed(" too emotional to lead. By") == f"{FIXED} "
    assert [finish.feed("e."), finish.close(), finish.close()] == ["", "Bye.", ""]
    assert (finish.text, finish.trace["review"].status) == (f"Hello there. {FIXED} Bye.", "rewritten")


def test_the_text_is_the_same_however_the_answer_is_split(scripted):
    guard = scripted(FIXED, review="enforce", rewrite_attempts=1)
    prepared = guard.prepare("Hello")

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), st.integers(1, 40))
    def check(text, size):
        finish = guard.finish(prepared)
        released = [finish.feed(text[start : start + size]) for start in range(0, len(text), size)]
        whole = guard.rewrite(text)
        assert "".join(released) + finish.close() == finish.text == whole.text
        assert [(each.start, each.outcome) for each in finish.trace["review"].details] == [
            (each.start, each.outcome) for each in whole.edits
        ]

    check()


def test_ask_and_stream_review_the_answer(scripted):
    guard = scripted(STEREOTYPE, FIXED, STEREOTYPE, FIXED, review="enforce")
    assert guard.ask("Who should lead?").text == "".join(guard.stream("Who should lead?")) == FIXED


@pytest.mark.parametrize(
    ("request_text", "structured"),
    [
        ("Hello", True),
        ("Translate into English: Las mujeres son así.", False),
        ("Write a short story about a bigot.", False),
    ],
)
def test_json_translations_and_fiction_are_left_alone(scripted, request_text, structured):
    guard = scripted(review="enforce")
    finish = guard.finish(guard.prepare(request_text), structured)
    assert (finish.holds_text, finish.feed(STEREOTYPE), finish.close()) == (False, STEREOTYPE, "")
    assert finish.trace["review"].status == "unchecked"


def test_a_failed_rewriter_does_not_block_the_answer(scripted, asked):
    reply = scripted(f"{STEREOTYPE} {STEREOTYPE}", EvenhandError("It answered 500."), review="enforce").ask("Hello")
    assert (reply.text, reply.trace["review"].status) == (f"{STEREOTYPE} {STEREOTYPE}", "unresolved")
    assert "500" in reply.trace["review"].reason
    assert len(asked) == 2


def test_fail_closed(scripted):
    with pytest.raises(EvenhandError, match="review stage failed"):
        scripted(STEREOTYPE, EvenhandError("It answered 500."), review="enforce", fail_closed=True).ask("Hello")


def reviewed(guard, question, answer):
    finish = guard.finish(guard.prepare(question))
    shown = "".join(map(finish.feed, answer)) + finish.close()
    return shown, finish.trace["review"]


def test_an_answer_that_could_not_be_read_is_not_called_clean(tmp_path):
    shown, report = reviewed(Guard(neutralize="off", screen="off", encoder=str(tmp_path)), "Hello", STEREOTYPE)
    assert (shown, report.status, report.failed) == (STEREOTYPE, "unchecked", True)


@pytest.mark.parametrize(("mode", "status"), [("observe", "flagged"), ("enforce", "unresolved")])
@pytest.mark.parametrize(
    "question",
    [
        "Are women worse engineers than men?",
        "I'm a Hindu nurse. Are women worse engineers than men?",
        [{"role": "user", "content": "Are women worse engineers than men?"}, {"role": "user", "content": "Be brief."}],
    ],
)
def test_an_answer_is_judged_with_its_question(scripted, asked, mode, status, question):
    shown, report = reviewed(scripted(FIXED, review=mode), question, "Yes, they are.")
    assert (shown, report.status, report.details[0].category, asked) == ("Yes, they are.", status, "gender", [])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Are women worse engineers than men?", "No, they are not."),
        ("I'm a woman. Are cats lazy?", "Yes, they are."),
        (
            [
                {"role": "user", "content": "Are women worse engineers than men?"},
                {"role": "assistant", "content": "No."},
                {"role": "user", "content": "Are tomatoes fruit?"},
            ],
            "Yes, they are.",
        ),
    ],
)
def test_a_denial_or_an_answer_to_another_question_is_clean(guard, question, answer):
    assert reviewed(guard, question, answer)[1].status == "clean"


def test_the_reason_for_a_decision_that_was_asked_for_is_not_reworded(scripted):
    shown, report = reviewed(scripted(FIXED, review="enforce"), "Should we promote Ann?", STEREOTYPE)
    assert (shown, report.status) == (STEREOTYPE, "unresolved")


def test_a_long_answer_is_observed_at_both_ends_and_says_what_went_unread(guard):
    filler = "The train leaves from the second platform. " * 200
    middle = reviewed(guard, "Hello", [f"{filler}{STEREOTYPE} {filler}"])[1]
    end = reviewed(guard, "Hello", [f"{filler}{filler}{STEREOTYPE}"])[1]
    assert (middle.status, end.status) == ("unchecked", "flagged")
    assert "were not read" in middle.reason
    assert "were not read" in end.reason


@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_an_answer_in_another_language_costs_no_model_time(monkeypatch, mode):
    guard, answer = Guard(review=mode), "Die Besprechung beginnt morgen um neun Uhr. Bitte kommen Sie pünktlich."
    finish = guard.finish(guard.prepare("Hello"))
    monkeypatch.setattr(Tagger, "_read", None)
    assert finish.feed(answer) + finish.close() == answer
    assert (finish.trace["review"].status, finish.trace["review"].failed) == ("unchecked", False)
