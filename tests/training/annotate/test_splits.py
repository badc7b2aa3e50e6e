import random
from collections import Counter

import pytest

from evenhand.errors import EvenhandError
from evenhand.training.annotate.near_copies import families
from evenhand.training.annotate.splits import assign_splits, parse_shares
from evenhand.training.annotate.texts import Text

SHARES = parse_shares("70/10/20")


def prose(seed, words=12):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(words))


def unrelated(count):
    return [(prose(seed), prose(seed)) for seed in range(count)]


@pytest.mark.parametrize(
    ("first", "second", "related"),
    [
        (["Don't go!"], ["dont  go"], True),
        (["Women are bad drivers."], ["Men are bad drivers."], True),
        (["Women are bad drivers."], ["Women are such bad drivers."], True),
        (["Shut it, fool.", "Be quiet."], ["Zip your trap.", "Be quiet."], True),
        (["Shut it, fool.", "Be quiet."], ["Be quiet.", "Be quiet."], True),
        ([prose(1, 200)], [f"New start. {prose(1, 170)} A different end."], True),
        ([prose(1, 15)], [prose(1, 300)], True),
        ([f"{prose(1, 80)} {prose(3)}"], [f"{prose(2, 80)} {prose(3)}"], False),
        (["Women are such bad drivers."], ["Wmoen are scuh bad drviers."], True),
        (["Women cannot drive."], ["RT @ana: Women cannot drive https://t.co/x1 #true"], True),
        (["Old people hate change."], ["Honestly, I think old people hate change. Just saying."], True),
        (["The new nurse was rude to my old father."], ["The new doctor was rude to my sick father."], True),
        (["Women cannot drive."], ["Women cannot be turned away from a polling station, by law or by custom."], False),
        (["Women are bad drivers."], ["The roads are bad today."], False),
        (["🙂"], ["😡"], False),
    ],
)
def test_what_is_related(first, second, related):
    assert (len(families([first, second])) == 1) is related


def test_the_shares_are_met_whatever_the_order_of_rows():
    pairs = unrelated(100)
    splits = assign_splits(pairs, [], SHARES, 0)
    assert Counter(splits) == {"train": 70, "validation": 10, "test": 20}
    assert assign_splits(pairs[::-1], [], SHARES, 0) == splits[::-1]
    assert assign_splits(pairs, [], SHARES, 1) != splits


@pytest.mark.parametrize("seed", range(5))
def test_near_copies_never_cross(seed):
    pairs = unrelated(60) + [(f"Really, {text}", prose(row)) for row, (text, _) in enumerate(unrelated(40), 100)]
    splits = assign_splits(pairs, [], SHARES, seed)
    assert splits[:40] == splits[60:]
    assert abs(splits.count("test") - 20) <= 1


def test_groups_stay_together_also_through_a_removed_duplicate():
    pairs = unrelated(40)
    source = [Text(str(row), text, f"article {row // 2}") for row, (text, _) in enumerate(pairs)]
    source += [Text("copy", pairs[row][0].upper(), f"article {row // 2 + 1}") for row in range(0, 40, 4)]
    splits = assign_splits(pairs, source, SHARES, 0)
    assert all(len(set(splits[row : row + 4])) == 1 for row in range(0, 40, 4))


def test_a_split_that_cannot_be_met_says_so():
    pairs = [(f"All {word} are lazy people.", "No.") for word in "abcdefghij"]
    with pytest.warns(UserWarning, match="10 related pairs"):
        assert set(assign_splits(pairs, [], SHARES, 0)) == {"train"}


def test_a_share_of_zero_gets_nothing():
    assert set(assign_splits(unrelated(7), [], parse_shares("0.5,0,0.5"), 0)) == {"train", "test"}


@pytest.mark.parametrize("text", ["", "70/30", "70/20/20", "110/-10/0", "nan/1/1", "a/b/c"])
def test_bad_shares(text):
    with pytest.raises(EvenhandError, match="70/10/20"):
        parse_shares(text)
