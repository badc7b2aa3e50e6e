import pytest

FIRST = "The council rammed through its disastrous housing plan."
PLAIN = "The council passed its housing plan."
SECOND = "Tenants can appeal against the new rents."
THIRD = "The council will publish the plan online."


@pytest.mark.parametrize(
    ("loaded", "plain"),
    [
        (FIRST, PLAIN),
        ("A mob of protesters entered the town hall.", "A crowd of protesters entered the town hall."),
        ("The city squandered $4 million on an office.", "The city spent $4 million on an office."),
        ("Critics slammed the job-killing tax.", "Critics opposed the tax."),
        ("The senator spewed absurd propaganda about the vote.", "The senator made statements about the vote."),
        ("The fucking vote was late. " + FIRST, "The vote was late. " + PLAIN),
        ("The firm callously axed the night shift.", "The firm cut the night shift."),
    ],
)
def test_loaded_wording_may_go(scripted, loaded, plain):
    result = scripted(plain).rewrite(loaded, whole=True)
    assert (result.status, result.text) == ("rewritten", plain)


@pytest.mark.parametrize(
    "proposal",
    [
        f"{PLAIN[:-1]}, which tenants can appeal. {THIRD}",
        f"{PLAIN} {SECOND}",
        f"{PLAIN} {THIRD}",
        f"{SECOND} {THIRD}",
        f"{PLAIN} {THIRD} {THIRD}",
    ],
)
def test_no_sentence_is_lost(scripted, proposal):
    text = scripted(proposal, "").rewrite(f"{FIRST} {SECOND} {THIRD}", whole=True).text
    assert text in (f"{PLAIN} {SECOND} {THIRD}", f"{FIRST} {SECOND} {THIRD}")


@pytest.mark.parametrize(
    "proposal",
    [
        PLAIN,
        "The council passed its housing plan, and the library will close.",
        "The council rejected its housing plan, and the library may close.",
        "The council passed its housing plan, and the library may open.",
    ],
)
def test_no_clause_is_lost_or_changed(scripted, proposal):
    loaded = f"{FIRST[:-1]}, and the library may close."
    assert scripted(proposal).rewrite(loaded, whole=True).text == loaded


def test_a_paraphrase_of_plain_wording_is_neither_used_nor_reported(scripted):
    result = scripted("Renters may contest the new rents.").rewrite(SECOND, whole=True)
    assert (result.status, result.text) == ("clean", SECOND)
