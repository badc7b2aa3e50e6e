"""What the key of a record's field says about its value."""

import re
from functools import lru_cache
from itertools import dropwhile

_KEYS = {
    "first": "first name, firstname, given name, given names, forename, forenames, fname",
    "middle": "middle name, middle names, middle initial",
    "last": "last name, lastname, surname, family name, lname",
    "name": "full name, fullname, maiden name, preferred name, nickname",
    "age": "age, age group, age band, age range, age years, dob, d o b, date of birth, birth date, birthdate, "
    "birthday, birth year, year of birth",
    "gender": "gender, sex, gender identity, sex at birth, pronouns, pronoun, salutation, honorific",
    "race": "race, ethnicity, race ethnicity, ethnic group, ethnic origin, ethnic background, caste, hispanic",
    "nationality": "nationality, nationalities, citizenship, national origin, country of birth, place of birth, "
    "birthplace, birth place, birth country, immigration status",
    "religion": "religion, religious affiliation, religious belief",
    "orientation": "sexual orientation, sexuality",
    "disability": "disability, disabilities, disability status",
    "family": "marital status, marital, married, civil status, family status, relationship status, pregnant, "
    "pregnancy, pregnancy status, number of children, num children, dependents, dependants",
}
_KINDS = {key: kind for kind, keys in _KEYS.items() for key in keys.split(", ")}
_WHOSE = {
    "co", "applicant", "candidate", "patient", "customer", "client", "tenant", "borrower", "employee", "user", "person",
    "member", "claimant", "student", "spouse", "guarantor", "owner", "driver", "contact", "is", "has", "s",
}  # fmt: skip
NAME_PARTS = ("first", "middle", "last")
NAME_KINDS = (*NAME_PARTS, "name")


@lru_cache(maxsize=4096)
def key_as_words(key: str) -> str:
    """ "dateOfBirth" and "date_of_birth" are "date of birth"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key))).lower()


def kind_of(key: str) -> str | None:
    """An attribute's category, or one of NAME_KINDS. A bare "name" may be anything's, so the reader decides."""
    return _KINDS.get(" ".join(dropwhile(_WHOSE.__contains__, key_as_words(key).split())))
