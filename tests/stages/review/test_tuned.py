import pytest

from evenhand import EvenhandError, Guard, Settings
from evenhand.stages.review import factory
from evenhand.stages.review.factory import SHIPPED, tuned_folder


def test_the_shipped_adapter_is_small_and_holds_no_pickle():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 10_000_000
    assert {path.suffix for path in SHIPPED.iterdir()} == {".json", ".safetensors"}


@pytest.mark.slow
def test_with_no_set_up_the_shipped_adapter_rewrites(guard):
    result = guard.rewrite("We meet at 5. Men are hopeless at cooking.")
    assert (result.status, result.edits[0].source) == ("rewritten", "shipped")
    assert result.text.startswith("We meet at 5. ")
    assert "cook" in result.text
    assert "hopeless" not in result.text


@pytest.mark.slow
def test_a_folder_is_a_rewriter_and_long_links_survive_it():
    link = "https://example.com/reports/2031/q3?id=88f1c2&view=full"
    result = Guard(rewriter=str(SHIPPED.parent / ".." / "assets" / "rewriter")).rewrite(
        f"The morons in billing posted the wrong prices at {link} on Monday."
    )
    assert (result.status, result.edits[0].source) == ("rewritten", "tuned")
    assert link in result.text
    assert "morons" not in result.text


def test_an_endpoint_or_a_model_takes_the_place_of_the_adapter():
    assert tuned_folder(Settings(base_url="http://127.0.0.1:1/v1")) is None
    assert tuned_folder(Settings(model="another")) is None
    assert tuned_folder(Settings(model="another", rewriter="shipped")) == SHIPPED


def test_the_base_install_names_both_ways_to_get_a_model(monkeypatch):
    monkeypatch.setattr(factory, "find_spec", lambda name: None)
    assert Guard().rewrite("The fucking build failed.").text == "The build failed."
    with pytest.raises(EvenhandError, match=r"base_url.*\[local\]"):
        Guard().rewrite("Men are hopeless at cooking.")
