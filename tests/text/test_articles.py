from evenhand.text.articles import article_for


def test_the_article_follows_the_sound():
    an = "apple Asian elderly hour honest heir umbrella unemployed unimportant upper-class MBA LGBT X-ray 8 18-year-old"
    a = "man European Ukrainian university user usual one-off hospital US PhD MUSLIM MAN 45-year-old 180 young Ugandan"
    assert [word for word in an.split() if article_for(word) != "an"] == []
    assert [word for word in a.split() if article_for(word) != "a"] == []
    assert article_for("**old** friend") == "an"
