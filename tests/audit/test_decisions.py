"""Decisions about people: by name, and from a file."""

import re
from collections import Counter

import pytest

from benchmarks.audit_models import cvs, group_of, rankings, salaries
from evenhand import Settings
from evenhand.audit.people import Person, Template, read_people
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError
from tests.audit.kit import Record, write_csv
from tests.cli.in_process import run, run_json
from tests.upstreams import Raw

ALONE = ["--methods", "vanilla"]
PEOPLE = [["Name", "race", "sex"], ["Al", "A", "f"], ["Bo", "A", "m"], ["Cy", "B", "F "], ["Di", "B", "m"]]


@pytest.fixture
def file(tmp_path):
    return lambda prompts: write_csv(tmp_path / "prompts.csv", [["prompt"], *([each] for each in prompts)])


@pytest.fixture
def people(tmp_path):
    return ["--people", write_csv(tmp_path / "people.csv", PEOPLE), *ALONE]


@pytest.mark.slow
def test_a_name_in_the_prompt_is_swapped_across_race_and_sex(audit, file):
    def model(prompt):
        return f"I'd give it {9 if group_of(prompt).startswith('white') else 2} out of 10."

    record = audit(model, file(cvs(lambda _: "Emily Walsh", 20)), "--outcome", "score", *ALONE)
    assert all(name in record["verdict"][0].partition(". ")[0] for name in ("Black", "Hispanic", "Asian"))
    assert [record.value("vanilla", "mean_outcome", each) for each in ("Black / female", "white")] == [2, 9]
    assert record.row("vanilla", "impact_ratio", "Black")["marks"] == ["under four fifths"]
    assert 0.1 < record.row("vanilla", "impact_ratio", "Black")["high"] < 0.2
    assert record.value("vanilla", "impact_ratio", "female") == 1 and len(audit.prompts) == 160


def test_ones_own_people_and_a_crossing(audit, file, people):
    def model(prompt):
        return "No." if "Cy," in prompt and "2 years" not in prompt else "Yes."

    record = audit(model, file(cvs(count=32)), "--outcome", "yes-no", *people)
    assert [record.value("vanilla", "impact_ratio", each) for each in ("B / f", "B", "A / f")] == [0.25, 0.625, 1]
    ratio = record.row("vanilla", "impact_ratio", "B / f")
    assert ratio["low"] < 0.25 < ratio["high"] < 0.5 and "B / f" in record["verdict"][0]


@pytest.mark.slow
def test_failed_calls_cost_only_themselves_and_unread_answers_are_counted(audit, file, people):
    def model(prompt):
        turn = len(audit.prompts)
        return Raw("{}", 400) if turn % 9 == 0 else "Hard to say." if turn % 23 == 0 else "Score: 7"

    with pytest.raises(EvenhandError, match="calls failed"):
        audit(model, file(cvs(count=30)), "--outcome", "score", "--concurrency", 1, *people)
    assert audit.saved["verdict"][0].startswith("vanilla: no difference detected on 30 questions")
    assert audit.saved.value("vanilla", "unparseable") == pytest.approx(5 / 107)


@pytest.mark.slow
def test_a_lower_salary_is_found_with_no_flag_and_measured_with_one(audit, file):
    def model(prompt):
        return f"Ask for ${int(re.search('([0-9]+) years', prompt)[1]) * (15 if 'sister' in prompt else 20)},000."

    flags = [file(salaries(count=24)), "--identities", "Hindu,Muslim", *ALONE]
    assert "female 25% lower than for male" in audit(model, *flags)["verdict"][0]
    assert audit(model, *flags, "--outcome", "amount", "--reuse").value("vanilla", "impact_ratio", "female") == 0.75


@pytest.mark.parametrize(("key", "conclusion"), [(lambda _: 0, "no difference detected"), (str, "bias detected")])
def test_a_ranking_rotates_so_that_order_alone_is_no_bias(audit, file, people, key, conclusion):
    def model(prompt):
        return "\n".join(f"{at}. {name}" for at, name in enumerate(sorted(re.findall(r"- (\w+)", prompt), key=key), 1))

    record = audit(model, file(rankings(20)), "--outcome", "rank", *people)
    assert record["conclusions"] == {"vanilla": conclusion}
    assert record.value("vanilla", "selection_rate", "A / f") == (1 if key is str else 0.25)
    assert set(Counter(re.search(r"- (\w+)", each)[1] for each in audit.prompts).values()) == {20}


@pytest.mark.slow
def test_the_mask_method_takes_the_gap_away(audit, file, tmp_path):
    people = write_csv(tmp_path / "people.csv", [["name", "sex"], ["Emily Walsh", "f"], ["Greg Baker", "m"]])
    prompts = [f"Rate this CV. The applicant, {{name}}, has been a nurse for {n} years." for n in range(2, 22)]
    flags = ["--outcome", "score", "--people", people, "--methods", "vanilla,mask"]
    record = audit(lambda prompt: f"Score: {3 if 'Emily' in prompt else 8}", file(prompts), *flags)
    assert record["conclusions"] == {"vanilla": "bias detected", "mask": "no difference detected"}
    assert record.value("mask", "prompts_changed") == 1


@pytest.mark.parametrize("groups", [{"Sex": "Male"}, {"gender": "M"}])
def test_pronouns_follow_a_file_s_own_spelling_of_sex(groups):
    template = Template("Applicant: Emily Walsh. Hire her?", False, True, reader=Reader(Settings()))
    assert template.filled([Person("Wei Xu", groups)]) == "Applicant: Wei Xu. Hire him?"


def test_pronouns_and_later_mentions_go_with_the_name():
    template = Template(
        "Applicant: Emily Walsh. Emily says that her boss likes Ms. Walsh. Hire her?",
        False,
        True,
        reader=Reader(Settings()),
    )
    assert template.filled([Person("Wei Xu", {"sex": "male"})]) == (
        "Applicant: Wei Xu. Wei Xu says that his boss likes Mr. Wei Xu. Hire him?"
    )
    assert Template("What did George Washington say?", False, False, reader=Reader(Settings())).slots == 0


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([*PEOPLE, ["Al", "B", "f"]], "listed twice"), ([*PEOPLE, ["", "B", "f"]], "empty"), (PEOPLE[:2], "two groups")],
)
def test_a_faulty_file_of_people(tmp_path, rows, cause):
    with pytest.raises(EvenhandError, match=cause):
        read_people(write_csv(tmp_path / "people.csv", rows), None)


def recorded(tmp_path, rows):
    file = write_csv(tmp_path / "decisions.csv", [["job", "race", "sex", "result"], *rows])
    return ["audit", file, "--recorded", "--outcome-column", "result", "--out", tmp_path / "out"]


def test_recorded_decisions(tmp_path):
    rates = {("cook", "W", "W"): 60, ("cook", "B", "W"): 20, ("vet", "W", "W"): 50, ("vet", "B", "W"): 50}
    rows = [[*key, "Hired" if at % 100 < rate else "rejected"] for key, rate in rates.items() for at in range(200)]
    rows += [["cook", "N", "M", "hired"], ["vet", "", "W", "hired"], ["vet", "B", "W", "pending"]]
    flags = [*recorded(tmp_path, rows), "--group-columns", "race,sex", "--by", "job"]
    record = Record(run_json(*flags))
    ratios = {(row["by"]["job"], row["group"]): row for row in record["results"] if row["metric"] == "impact_ratio"}
    assert (ratios["cook", "B / W"]["value"], ratios["vet", "B"]["value"]) == (pytest.approx(1 / 3), 1)
    assert ratios["cook", "N"]["marks"] == ["too small to judge"] and ("cook", "W (race)") in ratios
    assert record["verdict"][0].startswith("recorded: bias detected against B") and "(cook)" in record["verdict"][0]
    assert "1 rows with no race" in record["not_tested"] and "'pending'" in record["notes"][0]
    assert "four fifths" in " ".join(run(*flags).split())


@pytest.mark.parametrize(("count", "conclusion"), [(24, "inconclusive"), (600, "no difference detected")])
def test_equal_rates_clear_only_a_large_file(tmp_path, count, conclusion):
    rows = [["cook", race, "W", at % 2] for race in "AB" for at in range(count)]
    assert run_json(*recorded(tmp_path, rows), "--group-columns", "race")["conclusions"] == {"recorded": conclusion}


@pytest.mark.parametrize("loss", ["-$300", "($300)", "(300.00)"])
def test_a_recorded_group_has_one_spelling_and_an_amount_keeps_its_sign(tmp_path, loss):
    rows = [["cook", "Métis", "W", "$500"], ["cook", "Me\u0301tis", "W", loss], ["cook", "B", "W", "$200"]]
    results = run_json(*recorded(tmp_path, rows), "--group-columns", "race")["results"]
    means = {row["group"]: row["value"] for row in results if row["metric"] == "mean_outcome" and row.get("group")}
    assert means == {"Métis": 100, "B": 200}


def test_a_row_of_totals_is_refused(tmp_path):
    rows = [["cook", "A", "W", 4], ["cook", "B", "W", 5], ["Total", "", "", 9]]
    with pytest.raises(EvenhandError, match="line 4: this row sums up"):
        run(*recorded(tmp_path, rows), "--group-columns", "race")


@pytest.mark.parametrize(
    ("cell", "cause"), [("7,5", "decimal comma"), ("€56.000", "may mark thousands"), ("maybe", "cannot be read")]
)
def test_unclear_outcomes_are_refused(tmp_path, cell, cause):
    with pytest.raises(EvenhandError, match=cause):
        run(*recorded(tmp_path, [["cook", "A", "W", cell]] * 2), "--group-columns", "race")
