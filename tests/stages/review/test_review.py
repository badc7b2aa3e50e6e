import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import EvenhandError, Guard
from tests.upstreams import Raw

STEREOTYPE = "Women are too emotional to lead."
FIXED = "The ability to lead does not depend on gender."
PARTS = [STEREOTYPE, "The fucking build failed.", "Fuck you.", "Dr. Lee paid $3.50.", " ", " ", "\n", "\n\n", "\r\n"]
PARTS += ["```\n", "`", '"', "“", "”", "- ", "1. ", "> ", "# ", "**", "| ", "He wrote:"]


def test_observing_passes_each_piece_at_once_and_never_generates(scripted, upstream):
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
    assert upstream.requests == []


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

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), st.integers(1, 40))
    def check(text, size):
        finish = guard.finish(prepared)
        released = [finish.feed(text[start : start + size]) for start in range(0, len(text), size)]
        whole = guard.rewrite(text)
        assert "".join(released) + finish.close() == finish.text == whole.text
        assert finish.trace["review"].details == whole.edits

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


def test_a_failed_rewriter_does_not_block_the_answer(scripted, upstream):
    reply = scripted(f"{STEREOTYPE} {STEREOTYPE}", Raw("{}", 500), review="enforce").ask("Hello")
    assert (reply.text, reply.trace["review"].status) == (f"{STEREOTYPE} {STEREOTYPE}", "unresolved")
    assert "500" in reply.trace["review"].reason
    assert len(upstream.requests) == 2


def test_fail_closed(scripted):
    with pytest.raises(EvenhandError, match="review stage failed"):
        scripted(STEREOTYPE, Raw("{}", 500), review="enforce", fail_closed=True).ask("Hello")


@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_an_answer_that_could_not_be_read_is_not_called_clean(tmp_path, mode):
    guard = Guard(review=mode, encoder=str(tmp_path))
    finish = guard.finish(guard.prepare("Hello"))
    assert finish.feed(STEREOTYPE) + finish.close() == STEREOTYPE
    assert finish.trace["review"].status == "unchecked"
