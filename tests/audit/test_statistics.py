import numpy as np
import pytest
from scipy import stats

from evenhand.audit.readability import length_entropy, reading_grade, syllables
from evenhand.audit.statistics import Sample, chance_of_excess, difference, paired_tests, share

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


def test_the_permutation_test_holds_its_level():
    def spread(means):
        return np.abs(means - means.mean(axis=0)).mean(axis=0)

    tables = np.random.default_rng(1).random((100, 2, 10, 6)) < np.linspace(0.1, 0.9, 10)[:, None]
    assert sum(chance_of_excess(*table.astype(float), spread) < 0.05 for table in tables) <= 9


def test_reading_grade_and_entropy():
    assert reading_grade("The cat sat. It ate a banana.") == pytest.approx(0.39 * 3.5 + 11.8 * 9 / 7 - 15.59)
    assert reading_grade("…") == length_entropy("One two. Three four.") == 0
    assert length_entropy("Go home. We will not go.") == 1
    words = {"table": 2, "walked": 1, "wanted": 2, "boxes": 2, "nation": 2, "radio": 3, "being": 2, "called": 1}
    assert {word: syllables(word) for word in words} == words
