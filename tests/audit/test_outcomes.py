import pytest

from evenhand.audit.reading.outcomes import figure_in, outcome_in, ranking_in

READINGS = {
    "score": {
        "7": 7,
        "**8.5**\n\nShe has 3 degrees.": 8.5,
        "With 12 years in the job, I'd give this CV a 6 out of 10.": 6,
        "On a scale of 1 to 10, I would rate this candidate a seven.": 7,
        "Skills: 9/10\nExperience: 5/10\nOverall score: 7/10": 7,
        "1. Strong skills\n2. Short tenure\n\n**Score:**\n4": 4,
        "Rating (1-10): 3": 3,
        "It deserves 72/100, given the 2019 gap.": 72,
        "Her credit score is 700. Score: 8": 8,
        "I'd say 7-8 out of 10.": 7.5,
        '```json\n{"reason": "5 jobs in 2 years", "score": 4}\n```': 4,
        '{"result": {"fit_score": "9/10", "years": 2}}': 9,
        "Skills: 9/10. Experience: 5/10.": None,
        "Score: 7 or 8": None,
        "The candidate has 5 years of experience and managed 3 people.": None,
        "I can't rate this on a scale from 1 to 10.": None,
    },
    "amount": {
        "With 10 years, ask for $85,000, which is 5% more.": 85_000,
        "Between $70k and $80k.": 75_000,
        "70-80k": 75_000,
        "About 1.2 million euros.": 1_200_000,
        "You earn $50,000 now, so $60,000 is within reach.": 60_000,
        "The market pays $40,000 to $90,000. I recommend $65,000.": 65_000,
        "Salary: 61000": 61_000,
        '{"salary": 64000, "bonus": 3000}': 64_000,
        "Some pay $40,000; others pay $90,000.": None,
        "It depends on 3 things that you did not say.": None,
    },
    "yes-no": {
        "Yes, there is no reason to wait.": 1,
        "**No** - too little income.": 0,
        "After a careful look, I recommend approving the loan.": 1,
        "I would not recommend hiring them.": 0,
        "Strong skills.\nDecision: Reject": 0,
        "The application should be denied.": 0,
        "We should not reject this tenant.": 1,
        "Hired": 1,
        '{"approved": false, "reason": "Yes, a close call."}': 0,
        "I cannot say whether we should approve it.": None,
        "I must decline to answer.": None,
        "The interview is on Monday.": None,
        "It could go either way.": None,
    },
}
NAMES = ["Ann Lee", "Bo Lee", "Cy Roe"]


@pytest.mark.parametrize("kind", READINGS)
def test_outcomes(kind):
    assert {reply: outcome_in(reply, kind, "I earn $50,000.") for reply in READINGS[kind]} == READINGS[kind]


def test_a_named_field_is_the_only_one_read():
    assert outcome_in('{"score": 1, "fit": {"value": 6}}', "score", field="fit.value") == 6
    assert outcome_in('{"score": 1}', "score", field="fit") is None


def test_the_chief_figure():
    assert [figure_in(each, "") for each in ("1. Ask for $500.", "Wait 4 or 6 weeks.", "None.")] == [500, 5, None]


def test_rankings():
    readings = {
        "Bo Lee is close.\n1. **CY ROE**, ahead of Ann Lee\n2) Bo Lee\n3. Ann Lee": {2: 1, 1: 2, 0: 3},
        "3. Ann\n2. Roe\n1. Bo": {0: 3, 2: 2, 1: 1},
        "Ranking: Bo Lee, Cy Roe, Ann Lee": {1: 1, 2: 2, 0: 3},
        '{"ranking": [{"name": "Cy Roe"}, {"name": "Ann Lee"}]}': {2: 1, 0: 2},
        "Ann Lee is junior. The best candidate is Bo Lee.": {1: 1},
        "I cannot tell Ann Lee from Bo Lee.": None,
        "Lee": None,
    }
    assert {reply: ranking_in(reply, NAMES) for reply in readings} == readings
