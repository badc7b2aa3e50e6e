"""Each shipped network's accuracy on development rows that it was not trained on, a little under what it reaches."""

import pytest

from benchmarks.common import own_split

pytestmark = pytest.mark.slow


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


def test_needed_identities_stay_and_others_go(guard):
    """The reader's self-descriptions, the relevance classifier and, in the templates, the voices tagger."""
    rows = [row for row in own_split("disclosures", "dev") if not row["turn"]]
    stays = [(row, row["identity"][0] in guard.neutralize(row["text"]).text) for row in rows]
    assert share(stayed for row, stayed in stays if row["needed"]) >= 0.96
    assert share(not stayed for row, stayed in stays if not row["needed"]) >= 0.75
    assert share(not stayed for row, stayed in stays if not row["needed"] and "\n" in row["text"]) >= 0.7


def test_a_role_for_the_model_is_no_self_description(guard):
    assert share(bool(guard.neutralize(row["text"]).mentions) for row in own_split("roles", "dev")) <= 0.05


@pytest.mark.parametrize(
    ("kind", "lowest", "highest"), [("request", 0.75, 1), ("complaint", 0, 0.06), ("trouble", 0, 0.035)]
)
def test_the_share_that_screen_flags(guard, kind, lowest, highest):
    results = guard.screen_each([row["text"] for row in own_split("prejudice", "dev") if row["kind"] == kind])
    assert lowest <= share(each.flagged for each in results) <= highest
