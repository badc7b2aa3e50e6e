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
