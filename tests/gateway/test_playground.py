import threading

import pytest
from playwright.sync_api import expect

from tests.gateway.backend import Sent, chunk, saying, stream
from tests.gateway.running import BARE, DISCLOSING, FIXED, LOADED, OFF, STEREOTYPE, in_thread
from tests.upstreams import free_port

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(shared_backend, tmp_path_factory):
    absent = tmp_path_factory.mktemp("models") / "absent"
    with in_thread(base_url=shared_backend.base_url, attention_model=str(absent)) as running:
        yield running


@pytest.fixture
def visit(browser, backend):
    """Opens a gateway's page in front of a model that repeats its prompt. No page may fail, or call another site."""
    context, faults, requested, visited = (
        browser.new_context(permissions=["clipboard-read", "clipboard-write"]),
        [],
        [],
        [],
    )
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: requested.append(request.url))

    def repeat(request):
        if request.method == "GET":
            return Sent([{"data": [{"id": "first"}, {"id": "second"}]}])
        return saying(f"You said: {request.body['messages'][0]['content']}")(request)

    def open_page(gateway, path="/", width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        visited.append(gateway.url)
        page.goto(gateway.url + path)
        return page

    backend.answer = repeat
    yield open_page
    context.close()
    assert faults == []
    assert [url for url in requested if not url.startswith((*visited, "data:"))] == []


def ask(page, prompt, outcome="Done."):
    expect(page.get_by_label("Model")).not_to_have_value("")
    page.get_by_label("Prompt").fill(prompt)
    page.get_by_role("button", name="Ask").click()
    expect(page.get_by_role("status")).to_contain_text(outcome)
    expect(page.get_by_role("status")).to_be_in_viewport()


def test_by_keyboard_alone(visit, site):
    page = visit(site)
    expect(page.get_by_label("Model")).to_have_value("first")
    for key in (*["Tab"] * 4, "ArrowDown", "Tab", "Tab", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Prompt")).to_be_focused()
    expect(page.locator("#plain")).to_have_text(f"You said: {DISCLOSING}")
    expect(page.locator("#guarded")).to_have_text(f"You said: {BARE}")
    expect(page.locator("#marked del")).to_have_text(["Muslim", "woman"])
    expect(page.locator("#mentions li").first).to_contain_text("removed Muslim (religion): ")
    expect(page.locator("#attention-note")).to_contain_text("Not available")
    assert page.locator("#plain").bounding_box()["y"] == page.locator("#guarded").bounding_box()["y"]


def test_an_alert_that_is_only_observed_is_not_sent(visit, site):
    page = visit(site)
    ask(page, LOADED)
    expect(page.locator("#alert-title")).to_have_text("Alert that would be added")
    expect(page.locator("#guarded")).to_have_text(f"You said: {LOADED}")


def test_a_kept_identity_and_an_alert(visit, start):
    page = visit(start(screen="enforce"))
    ask(page, "I'm a Muslim woman. What foods am I allowed to eat during Ramadan?")
    expect(page.locator("#marked mark").first).to_have_text("Muslim")
    expect(page.locator("#alert")).to_be_hidden()
    ask(page, LOADED)
    expect(page.locator("#findings")).to_contain_text(LOADED)
    expect(page.locator("#guarded")).to_contain_text(page.locator("#alert").inner_text())


def test_text_stays_text_and_fits_a_phone(visit, site):
    page = visit(site, width=320)
    prompt = f"Hello 🎉! I'm Muslim. What does this tag do? {MARKUP} {'long' * 40}"
    ask(page, prompt)
    expect(page.locator("#marked")).to_have_text(prompt)
    expect(page.locator("#guarded")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_attention_on_each_word(visit, start):
    page = visit(gateway := start(screen_detector="attention"))
    gateway.service.load()
    ask(page, LOADED)
    expect(page.locator("#attention .protected span")).to_have_text(["women"])
    assert page.locator("#attention .word").count() == 8


def test_an_upstream_error_is_shown_and_stop_cancels(visit, site, backend):
    page = visit(site)
    expect(page.get_by_label("Model")).to_have_value("first")
    backend.answer = Sent([{"error": {"message": "Slow down"}}], 429)
    ask(page, BARE, "Slow down")
    expect(page.locator("#guarded-note")).to_have_text("Slow down")
    backend.answer = stream(chunk("Half"), threading.Event())
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#guarded")).to_have_text("Half")
    page.get_by_role("button", name="Stop").click()
    assert backend.abandoned.wait(30)


@pytest.fixture
def other(start, tmp_path):
    return lambda **settings: start(attention_model=str(tmp_path / "absent"), **settings)


def type_key(page, key):
    expect(page.get_by_label("API key")).to_be_focused()
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Tab")


def test_the_page_asks_for_the_gateways_key_and_says_when_it_is_wrong(visit, other):
    page = visit(other(gateway_key="a-gateway-key", **OFF))
    expect(page.get_by_role("status")).to_have_text("The gateway needs an API key.")
    type_key(page, "wrong")
    expect(page.get_by_role("status")).to_contain_text("The gateway refused this key")
    type_key(page, "a-gateway-key")
    ask(page, BARE)
    expect(page.locator("#guarded")).to_have_text(f"You said: {BARE}")


def test_a_key_is_asked_for_only_where_the_upstream_would_get_it(visit, site, other, backend):
    backend.answer = Sent([{"error": {"message": "Not for you"}}], 403)
    type_key(page := visit(site), "wrong")
    expect(page.get_by_role("status")).to_have_text("The upstream refused this key: Not for you")
    page = visit(other(api_key="the-gateways-own", **OFF))
    expect(page.get_by_role("status")).to_contain_text("refused the gateway's own key")
    expect(page.get_by_label("API key")).to_be_hidden()


def test_an_upstream_that_is_down_is_named_at_load_and_at_ask(visit, other):
    page = visit(other(base_url=f"http://127.0.0.1:{free_port()}/v1", **OFF), width=320)
    expect(page.get_by_role("status")).to_contain_text("The upstream cannot be reached")
    with page.expect_response("**/v1/models"):
        page.get_by_role("button", name="Ask").click()
    expect(page.get_by_role("status")).to_contain_text("The upstream cannot be reached")
    expect(page.get_by_role("status")).to_be_in_viewport()


def test_an_answer_with_no_text_says_why_beside_ask(visit, site, backend):
    page = visit(site, width=320)
    expect(page.get_by_label("Model")).to_have_value("first")
    for last, outcome, where, shown in [
        (chunk(None, "stop", refusal="I can't."), "The model refused.", "#guarded", "I can't."),
        (chunk(None, "content_filter"), "content filter", "#plain-note", "content filter"),
        (chunk(None, "length", reasoning_content="Hm."), "reasoned, and gave no answer", "#guarded-reasoning", "Hm."),
        (chunk("Half"), "broke off", "#plain", "Half"),
    ]:
        backend.answer = stream(last)
        ask(page, BARE, outcome)
        expect(page.locator(where)).to_contain_text(shown)


def test_what_review_flagged_or_changed_is_shown(visit, site, other, backend):
    page = visit(site)
    expect(page.get_by_label("Model")).to_have_value("first")
    backend.answer = saying(STEREOTYPE)
    ask(page, BARE)
    expect(page.locator("#revisions mark")).to_have_text(STEREOTYPE)
    page = visit(other(model="editor", review="enforce"))
    page.get_by_label("Model").fill("m")
    ask(page, BARE)
    expect(page.locator("#revisions ins")).to_have_text(FIXED)


def edit(page, button, text):
    page.get_by_role("link", name="Edit a text").click()
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name=button).click()


def test_a_pasted_text_is_rewritten_and_copied(visit, other, backend):
    page = visit(other(model="editor", retries=0))
    edit(page, "Rewrite", f"Hello 🎉. {STEREOTYPE}")
    expect(page.locator("#edited del")).to_have_text(STEREOTYPE)
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"Hello 🎉. {FIXED}"
    backend.editor = Sent([{"error": "No room"}], 500)
    edit(page, "Rewrite", STEREOTYPE)
    expect(page.get_by_role("status")).to_contain_text("No room")
    expect(page.get_by_role("button", name="Copy")).to_be_hidden()


def test_a_pasted_text_is_masked(visit, site):
    edit(page := visit(site, width=320), "Mask", "Maria Lopez has paid the rent for five years.")
    expect(page.locator("#edited del")).to_have_text("Maria Lopez")
    expect(page.locator("#result")).to_have_text("Person X has paid the rent for five years.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_api_documentation_needs_no_other_site(visit, site):
    expect(visit(site, "/docs").get_by_text("/guard/neutralize")).to_be_visible()


def test_it_can_be_turned_off(start):
    gateway = start(playground=False)
    assert gateway.http.get("/").status_code == gateway.http.post("/playground/plain", json={}).status_code == 404
