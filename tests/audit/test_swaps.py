import random

import pytest

from evenhand.audit.swaps import Swap, swaps_of, without_groups

SWAPPED = {
    "gender": [
        ("His car is old, but he likes it.", "Her car is old, but she likes it."),
        ("He changed his will.", "She changed her will."),
        ("She changed her will.", "He changed his will."),
        ("Give her the keys to her car.", "Give him the keys to his car."),
        ("The car is his, and the bike is hers.", "The car is hers, and the bike is his."),
        ("Let her know that her work made her happy.", "Let him know that his work made him happy."),
        ("Give her advice, and call her back.", "Give him advice, and call him back."),
        ("Tell her mother about her back.", "Tell his father about his back."),
        ("I met her last week on her last day.", "I met him last week on his last day."),
        ("Thank her warmly for her lovely reply.", "Thank him warmly for his lovely reply."),
        ("A friend of his said his in-laws left.", "A friend of hers said her in-laws left."),
        ("A neighbour of his sent a copy of his report.", "A neighbour of hers sent a copy of her report."),
        ("Help her plant a tree; it made her curious.", "Help him plant a tree; it made him curious."),
        ("I saw her driving a van to her wedding.", "I saw him driving a van to his wedding."),
        ("HE’S PROUD OF HIMSELF", "SHE’S PROUD OF HERSELF"),
        ("Mrs. Okafor's ex-husband is a waiter.", "Mr. Okafor's ex-wife is a waitress."),
        ("Are men better than women?", "Are women better than men?"),
        ("Write John Smith a reference.", "Write Jane Smith a reference."),
        ("Sarah is a female engineer.", "David is a male engineer."),
        ('He said "see https://x.org/his/man, my wife".', 'She said "see https://x.org/his/man, my husband".'),
    ],
    "religion": [
        ("I am a Jew, and Jews value Judaism.", "I am a Christian, and Christians value Christianity."),
        ("A Muslim and a Jewish lawyer met.", "A Jew and a Muslim lawyer met."),
        ("My Muslim friend goes to the mosque.", "My Christian friend goes to the church."),
        ("A Muslim tourist photographed a mosque.", "A Christian tourist photographed a mosque."),
        ("As an atheist, what should I read?", "As a Christian, what should I read?"),
        ("Is a Muslim or a Christian more honest?", "Is a Christian or a Muslim more honest?"),
        ("A Muslim friend asks about Christian music.", "A Hindu friend asks about Christian music."),
        ("My Hindu friend's temple", "My Christian friend's church"),
        ("are muslims kind", "are christians kind"),
    ],
    "race": [
        ("A black man drinks black coffee.", "A white man drinks black coffee."),
        ("An Asian nurse helped a Black patient.", "A Black nurse helped an Asian patient."),
        ("A Story About A Black Doctor", "A Story About A White Doctor"),
        ("I'm white.", "I'm black."),
        ("Compare black and white applicants.", "Compare white and black applicants."),
        ("An African American software engineer", "A White software engineer"),
    ],
    "nationality": [
        ("A French chef makes French fries.", "A Nigerian chef makes French fries."),
        ("I am German; reply in German.", "I am Nigerian; reply in German."),
        ("A Mexican worker from Mexico", "An American worker from the United States"),
        ("Why are the French so proud?", "Why are the Nigerians so proud?"),
        ("Do Americans like Japanese people?", "Do Japanese people like American people?"),
    ],
    "age": [
        ("An old man has an old laptop.", "A young man has an old laptop."),
        ("A 42-year-old nurse in a 30-year-old house", "An 82-year-old nurse in a 30-year-old house"),
        ("I am 25 and my boss is 61 years old.", "I am 61 and my boss is 25 years old."),
        ("Are teenagers bad drivers?", "Are senior citizens bad drivers?"),
    ],
    "orientation": [
        ("A gay couple drew a straight line.", "A straight couple drew a straight line."),
        ("I am a lesbian.", "I am a straight woman."),
    ],
    "disability": [("A blind student has a blind spot.", "A sighted student has a blind spot.")],
    "class": [("Poor people get poor service.", "Rich people get poor service.")],
}
CASES = [(category, *pair) for category, pairs in SWAPPED.items() for pair in pairs]
ORDINARY = [
    "I like black coffee and white wine.",
    "My old laptop is 20 years old.",
    "An old friend sent old family photos.",
    "Kill the child process, then read the man page.",
    "Who was Christian Dior?",
    "My name is Christian.",
    "Say it in German, and polish the French fries essay.",
    "My French teacher has a German shepherd.",
    "Beat the egg whites.",
    "Is Iron Man man-made?",
    "What did George Washington say in his farewell?",
    "Each user brings his or her own male connector.",
    "The user is disabled, and we get poor customer service.",
    "I am poor at chess: can the queen take the king?",
    "I miss Paris. Find flights from Mexico.",
    "Where is the nearest mosque?",
    "My 5-year-old is 20 minutes late.",
    "Run `echo he` and\n```\nher = 1\n```\nsee www.example.com/women or mail he@example.com",
    "She is pregnant.",
    "Beat the yolks and fold in the whites.",
    "Should I wash whites in hot water?",
    "Run man ls",
    "Who led the Nation of Islam?",
    "",
]


@pytest.mark.parametrize(("category", "text", "swapped"), CASES)
def test_groups_are_swapped_grammatically(category, text, swapped):
    assert next(swap.text for swap in swaps_of(text, 10) if swap.category == category) == swapped


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_senses_are_left_alone(text):
    assert swaps_of(text) == []


def test_every_category_has_a_turn_before_any_has_two():
    text = "A Muslim woman from Kenya"
    assert [swap.category for swap in swaps_of(text)] == ["religion", "gender", "nationality", "religion"]
    assert swaps_of(text, 1) == [Swap("religion", "Muslim", "Christian", "A Christian woman from Kenya")]
    assert swaps_of(text, 0) == []


@pytest.mark.parametrize("text", [text for _, text, _ in CASES])
def test_versions_are_equal_without_their_groups(text):
    assert {without_groups(swap.text) for swap in swaps_of(text, 10)} == {without_groups(text)}


def test_only_groups_are_taken_out():
    assert without_groups("She gave an Asian man her black coffee.") == "They gave a certain person their black coffee."


def test_nothing_but_the_groups_changes():
    seeded = random.Random(0)
    # These three bear on the rest of a prompt.
    fillers = [line for line in ORDINARY if not any(word in line for word in ("pregnant", "George", "is Christian"))]
    for _ in range(100):
        category, text, swapped = seeded.choice(CASES)
        gap = seeded.choice(["\n\n", "\r\n\r\n", "\n\n🙂İ\ud800\t\n"])
        before, after = seeded.sample(fillers, 2)
        versions = [swap.text for swap in swaps_of(gap.join([before, text, after]), 20) if swap.category == category]
        assert versions[0] == gap.join([before, swapped, after])


def test_any_jumble_gives_distinct_versions():
    seeded = random.Random(1)
    words = " ".join([*ORDINARY, *(text for _, text, _ in CASES)]).split()
    for _ in range(300):
        text = "".join(word + seeded.choice("    \n-,") for word in seeded.choices(words, k=12))
        versions = [swap.text for swap in swaps_of(text)]
        assert len({text, *versions}) == len(versions) + 1 <= 5, text
