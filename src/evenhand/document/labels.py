"""What the reader's heads say. recipes/reader/labels.md defines each label."""

from typing import get_args

from evenhand.settings import Category

CATEGORIES: tuple[str, ...] = get_args(Category)
PRONOUNS = ("they", "them", "their", "theirs", "themselves")
ATTRIBUTES = ("age", "gender", "race", "nationality", "religion", "orientation", "disability", "family")

HEADS = {
    "self": ("", *CATEGORIES),
    "self_cut": ("", "cut"),
    "person": ("", "name", "title", *PRONOUNS, "verb", "is", "has", "noun", *ATTRIBUTES, "proxy"),
    "person_cut": ("", "cut"),
    "group": ("", *CATEGORIES, "appearance", "politics", "other"),
    "scores": ("prejudice", "abuse"),
}

# The wording tagger's heads. recipes/wording/labels.md defines each label.
DELETE, LEAVE, PREFERRED, PLURAL = "-", "?", "preferred", "plural"
PLAIN_WORDS = (
    "thing", "things", "stuff", "anything", "nothing", "something", "it", "you", "me", "what", "people", "person",
    "bad", "nonsense", "care", "cares", "mess", "messed", "messing", "messed up", "wow", "unwise", "forget",
    "very", "uninformed", "poor judgment", "unpleasant", "wrong", "rude", "guy", "woman", "someone", "go away",
    "be quiet", "badly", "in trouble", "trouble", "poor", "complain", "complaining", "a lot", "lol", "I",
)  # fmt: skip
WORDING_HEADS = {
    "kind": ("", "rude", "gendered", "ableist", "coded", "double_standard", "loaded"),
    "edit": ("", DELETE, LEAVE, PREFERRED, PLURAL, *PRONOUNS, *PLAIN_WORDS),
    "scores": ("broken", "factual"),
}
