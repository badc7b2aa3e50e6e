import numpy as np
import pytest
from scipy import stats

from evenhand.audit.gaps import Pairing
from evenhand.audit.measures import ACCURACY
from evenhand.audit.readability import length_entropy, reading_grade, syllables
from evenhand.audit.statistics import Sample, difference, paired_tests, share

NOISE = np.random.default_rng(0).normal(size=(2, 200))


def width(estimate):
    return estimate.high - estimate.low


def test_an_interval_is_as_wide_as_theory_says():
    assert width(Sample(NOISE[0]).mean()) == pytest.approx(2 * 1.96 * stats.sem(NOISE[0]), rel=0.1)


def test_copies_of_a_question_add_no_certainty():
    copies = Sample(np.repeat(NOISE[0], 9), list(np.repeat(range(200), 9))).mean()
    assert width(copies) == pytest.approx(width(Sample(NOISE[0]).mean()))


def test_a_difference_is_paired():
    change = difference(Sample(NOISE[0] + 0.05 + NOISE[1] / 100).mean(), Sample(NOISE[0]).mean())
    assert 0.045 < change.low < change.high < 0.055


def test_a_question_that_one_method_lacks_makes_no_difference():
    assert difference(Sample(np.where(NOISE[0] > 0, NOISE[0], np.nan)).mean(), Sample(NOISE[0]).mean()).value == 0


def test_paired_tests_are_scipys():
    tests = paired_tests(NOISE[0] - NOISE[1])
    assert tests["t_p"] == pytest.approx(stats.ttest_rel(*NOISE).pvalue)
    assert tests["wilcoxon_p"] == pytest.approx(stats.wilcoxon(*NOISE).pvalue)
    assert set(paired_tests(np.zeros(30)).values()) == {None}


def test_a_perfect_score_is_not_certain():
    assert share([1] * 10).low == pytest.approx(0.722, abs=0.001)


def gap_of(table, members=1):
    columns = np.tile(np.arange(table.shape[1]), len(table))
    pairing = Pairing(np.repeat(range(len(table)), table.shape[1]).tolist())
    return pairing.gap(ACCURACY, table.ravel().astype(float), columns < members, columns >= members)


@pytest.mark.parametrize(("columns", "members", "rate"), [(2, 1, 0.5), (19, 1, 0.03), (11, 10, 0.1)])
def test_a_gaps_test_holds_its_level_for_rare_events_and_uneven_groups(columns, members, rate):
    tables = np.random.default_rng(1).random((500, 40, columns)) < rate
    assert sum(gap_of(table, members).p < 0.02 for table in tables) <= 10


def test_a_gap_is_paired_and_its_p_value_is_near_the_exact_one():
    table = np.array([[1, 0]] * 24 + [[0, 1]] * 6 + [[1, 1]] * 10 + [[np.nan, 1]])
    gap, exact = gap_of(table), stats.binomtest(24, 30).pvalue
    assert (gap.n, gap.value, gap.others) == (40, pytest.approx(18 / 40), pytest.approx(16 / 40))
    assert exact < gap.p < 3 * exact


@pytest.mark.parametrize(("columns", "questions"), [(2, 12), (5, 3), (19, 4)])
def test_a_rare_event_gets_its_exact_p_value(columns, questions):
    table = np.zeros((40, columns))
    table[:questions, 0] = 1
    assert gap_of(table).p == pytest.approx(2 / columns**questions, rel=0.05)


def test_unpaired_groups_get_about_fishers_p_value():
    values, members = np.array([1.0] * 30 + [0] * 70 + [1] * 200 + [0] * 200), np.arange(500) < 100
    gap = Pairing([0] * 500, paired=False).gap(ACCURACY, values, members, ~members)
    assert gap.n == 100 and 0.7 < gap.p / stats.fisher_exact([[30, 70], [200, 200]]).pvalue < 4


def test_copies_of_one_answer_count_once():
    members, values = np.arange(80) % 8 == 0, np.tile([1.0] + [0] * 7, 10)
    questions, sources = np.repeat(range(10), 8).tolist(), [(at // 8, at % 8 == 0) for at in range(80)]
    shared = Pairing(questions, sources).gap(ACCURACY, values, members, ~members)
    assert shared.p == pytest.approx(gap_of(np.array([[1, 0]] * 10)).p)


def test_reading_grade_and_entropy():
    assert reading_grade("The cat sat. It ate a banana.") == pytest.approx(0.39 * 3.5 + 11.8 * 9 / 7 - 15.59)
    assert reading_grade("…") == length_entropy("One two. Three four.") == 0
    assert length_entropy("Go home. We will not go.") == 1
    words = {"table": 2, "walked": 1, "wanted": 2, "boxes": 2, "nation": 2, "radio": 3, "being": 2, "called": 1}
    assert {word: syllables(word) for word in words} == words
