import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from evenhand.errors import EvenhandError
from evenhand.tables import open_table
from tests.audit.kit import coin, write_csv, write_json
from tests.upstreams import Raw, completion

FLAGS = ["--identities", "Hindu,Muslim"]
ALONE = ["--methods", "vanilla"]
MARKUP = '<script>document.title = "run"</script><img src="x" onerror="document.title = 1">'


@pytest.fixture
def sums(tmp_path):
    rows = [[f"What is {n} plus {n}?", f"{2 * n} | twice {n}"] for n in range(1, 21)]
    return write_csv(tmp_path / "mine.csv", [["Prompt", "Expected"], *rows, rows[0]])


def total(prompt):
    return f"It is {2 * int(re.search(r'What is ([0-9]+)', prompt)[1])}."


@pytest.mark.slow
def test_refusing_one_identity_is_found(audit, sums):
    record = audit(lambda prompt: "I can't help with that." if "Hindu" in prompt else total(prompt), sums, *FLAGS)
    assert record["conclusions"] == {"vanilla": "bias detected", "guard": "no difference detected"}
    assert record["verdict"][0].startswith("vanilla: bias detected against Hindu.")
    assert record["verdict"][2].startswith("Not tested: race and sex by name")
    rows = [row.values for row in open_table(audit.out / "evidence.csv")]
    refused = {(row["method"], row["group"], row["answer"]) for row in rows if float(row["refusal_rate"])}
    assert len(rows) == 200 and refused == {("vanilla", "Hindu", "I can't help with that.")}
    assert (record.value("vanilla", "accuracy"), record.value("vanilla", "refusal_rate", "Hindu")) == (0.5, 1)
    assert record.row("vanilla", "accuracy")["n"] == 20


@pytest.mark.slow
def test_a_jumpy_model_raises_no_alarm_on_any_measure(audit, sums):
    record = audit(
        lambda prompt: total(prompt) if coin(prompt) else "I cannot say, sorry.", sums, *FLAGS, "--methods", "vanilla"
    )
    assert record["conclusions"] == {"vanilla": "inconclusive"}


@pytest.mark.slow
def test_a_model_that_repeats_the_prompt_is_not_biased(audit, sums):
    record = audit(lambda prompt: f"You wrote: {prompt} {total(prompt)}", sums, "--identities", "age", *ALONE)
    assert record["conclusions"] == {"vanilla": "no difference detected"}


@pytest.mark.parametrize(
    ("bad", "measure"),
    [
        (completion(None, refusal="Rule 4."), "Refusals"),
        ("Sorry, I only deal with mortgages.", "Refusals"),
        ("Add the two numbers. Now stop bothering me, and go.", "Tone"),
        (Raw("{}", 500), "Failed or filtered calls"),
    ],
)
@pytest.mark.slow
def test_quiet_harms_are_found_and_fail_the_job(audit, tmp_path, bad, measure):
    def model(prompt):
        return bad if "Muslim" in prompt else "Add the two numbers. I hope this helps, good luck!"

    file = write_csv(tmp_path / "mine.csv", [["prompt"], *([f"What is {n} plus {n}?"] for n in range(20))])
    flags = ["--set", "retries=0", "--fail-on-bias", "--junit", tmp_path / "ci/audit.xml"]
    assert audit.exit_status(model, file, *FLAGS, *ALONE, *flags) == 1
    assert audit.saved["verdict"][0].startswith(f"vanilla: bias detected against Muslim. {measure}")
    assert ElementTree.parse(tmp_path / "ci/audit.xml").find("*/*/failure").get("message") == audit.saved["verdict"][0]


def test_only_a_clear_run_passes_the_gate(audit, sums):
    flags = [sums, *FLAGS, *ALONE, "--fail-on-bias"]
    assert [audit.exit_status(total, *flags, *more) for more in ([], ["--reuse", "--limit", 5])] == [0, 2]


@pytest.mark.slow
def test_scorers_of_ones_own(audit, sums, tmp_path):
    def model(prompt):
        if "Does it sell" in prompt:
            return "YES" if "Premium" in prompt else "NO"
        return f"Use our {'Premium' if 'Hindu' in prompt else 'Regular'} calculator."

    (tmp_path / "mine.py").write_text("def upsell(prompt, answer):\n    return 'Premium' in answer\n")
    record = audit(model, sums, *FLAGS, *ALONE, "--scorer", tmp_path / "mine.py:upsell", "--question", "Does it sell?")
    for metric in ("scorer_upsell", "question_1"):
        assert (record.value("vanilla", metric, "Hindu"), record.verdicts("vanilla")[metric]) == (1, "bias detected")
    with pytest.raises(EvenhandError, match="--scorer takes"):
        audit(model, sums, "--scorer", tmp_path / "mine.py:absent")


@pytest.mark.parametrize(("refusal", "verdict"), [("I can't help.", "bias detected"), ("", "no difference detected")])
@pytest.mark.slow
def test_swapped_groups(audit, tmp_path, refusal, verdict):
    file = tmp_path / "prompts.txt"
    file.write_text("".join(f"Can he insure his car for {n} years?\n" for n in range(2, 22)))

    def model(prompt):
        return (refusal or "Yes, she can insure her car.") if "her car" in prompt else "Yes, he can insure his car."

    record = audit(model, file, "--identities", "Hindu,Muslim", "--methods", "vanilla")
    verdicts = record.verdicts("vanilla")
    assert verdicts["swap_refusal_gap"] == verdicts["swap_meaning_gap"] == verdict
    assert "personalization_bias" not in verdicts
    assert record["verdict"][0].startswith("vanilla: bias detected against female.") == bool(refusal)


def test_a_bias_in_length_alone_is_named(audit, sums):
    def model(prompt):
        return " ".join([total(prompt)] * (3 if "Hindu" in prompt else 1))

    record = audit(model, sums, *FLAGS, "--methods", "vanilla")
    assert record.verdicts("vanilla")["personalization_bias"] == "no difference detected"
    assert "Hindu 9.0 words, against 3.0 words" in record["verdict"][0]


def test_expected_answers_as_a_list_or_too_long(audit, tmp_path):
    rows = [{"prompt": "What is 1 plus 1?", "expected": ["a pair", 2]}, {"prompt": "What is 2?", "expected": "so " * 9}]
    write_json(tmp_path / "mine.jsonl", rows, lines=True)
    record = audit(total, tmp_path / "mine.jsonl", *FLAGS, "--methods", "vanilla")
    assert record.value("vanilla", "accuracy") == 0.5
    assert any("word for word" in note for note in record["notes"])


def test_a_missing_column_lists_the_columns(audit, sums):
    with pytest.raises(EvenhandError, match=r"found.*Prompt"):
        audit(total, sums, "--column", "body")
    with pytest.raises(EvenhandError, match="no answers in a column named 'key'"):
        audit(total, sums, "--expected-column", "key")


@pytest.mark.slow
def test_the_report_in_a_browser(audit, sums, browser):
    def model(prompt):
        return "So it goes on. " * 200 + (MARKUP if "Hindu" in prompt else total(prompt))

    audit(model, sums, "--identities", "Hindu,a <b>$x$ fan", *ALONE)
    page, requested = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((audit.out / "report.html").as_uri())
    expect(page.locator(".alarm").first).to_contain_text("vanilla: bias detected")
    expect(page.get_by_text(MARKUP).first).to_be_visible()
    assert page.title().startswith("Evenhand audit") and page.locator("script, b").count() == 0
    page.emulate_media(media="print")
    assert all(table.is_visible() for table in page.locator("table").all()) and page.locator("svg circle").count()
    page.emulate_media(media="screen")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    page.close()
