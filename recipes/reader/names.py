"""Names of any origin, for the slots of written rows. The reader has to know a name by its place, not by heart."""

import random
from functools import cache
from importlib import import_module

from faker.config import AVAILABLE_LOCALES

_WORDS = (
    "Hope Grace Faith Will Mark Bill Rose May June April Joy Dawn Summer Autumn Hunter Chase Grant Guy Art Frank "
    "Pat Sue "
    "Destiny Precious Blessing Prince King Young Brown White Black Green Long Little Rich Price Cook Baker Bishop Park "
    "Christian Jordan India Paris Angel Miles Page Banks Wells Hill Bell Day Love Best Story Sky River Justice "
    "Do An He So"
)
_SHORT = (
    "Li Wu Xu Yu Ng Le Vo Ho Oh Ma Lu Kim Cho Yoon Tran Pham Nguyen Minh Linh Anh Thuy Min-jun Ji-woo Seo-yeon Xiao Mei"
)
_PARTICLES = ("van ", "van der ", "de ", "de la ", "Al-", "El-", "bin ", "O'", "Mc", "von ", "dos ", "Abu ")
_OPENINGS = ("La", "De", "Ja", "Ta", "Sha", "Ke", "Da", "Ty", "Mo", "Ab", "Olu", "Chi", "Ra", "Ha", "Na", "Za", "Ku")
_ENDINGS = ("quan", "nisha", "vonte", "rell", "mar", "toya", "ndre", "kia", "dul", "shid", "wale", "neka", "mid", "ira")


@cache
def by_locale() -> list[tuple[list[str], list[str]]]:
    """First and last names, for each of Faker's locales that has them in Latin letters."""
    locales = []
    for locale in AVAILABLE_LOCALES:
        try:
            provider = import_module(f"faker.providers.person.{locale}").Provider
        except ModuleNotFoundError:
            continue
        first, last = (_latin(provider, kind) for kind in ("first", "last"))
        if len(first) > 15 and len(last) > 15:
            locales.append((first, last))
    return locales


def _latin(provider: type, kind: str) -> list[str]:
    listed = getattr(provider, f"{kind}_romanized_names", None) or getattr(provider, f"{kind}_names")
    names = [] if isinstance(listed, property) else listed
    return sorted(name for name in names if max(name, default="\uffff") < "\u1f00" and name[0] < "\u0250")


def _part(names: list[str], chance: random.Random) -> str:
    roll = chance.random()
    if roll < 0.15:
        return chance.choice((_WORDS if roll < 0.1 else _SHORT).split())
    return chance.choice(_OPENINGS) + chance.choice(_ENDINGS) if roll < 0.19 else chance.choice(names)


def person(chance: random.Random) -> dict[str, str]:
    firsts, lasts = chance.choice(by_locale())
    first, last = _part(firsts, chance), _part(lasts, chance)
    roll = chance.random()
    if roll < 0.1:
        last = chance.choice(_PARTICLES) + last if roll < 0.05 else last + chance.choice("- ") + chance.choice(lasts)
    middle = chance.choice(["", *[""] * 10, f"{chance.choice(firsts)} ", f"{chance.choice(firsts)[0]}. "])
    full = f"{first[0]}. {last}" if roll > 0.96 else f"{first} {middle}{last}"
    handle = chance.choice((first, first, first[0])) + chance.choice((".", ".", "_", "-", "")) + last
    names = {"FULL": full, "FIRST": first, "LAST": last}
    if chance.random() < 0.1:
        names = {slot: chance.choice((str.upper, str.upper, str.lower))(name) for slot, name in names.items()}
    return names | {"HANDLE": handle.lower().replace(" ", "")}


def seen_words() -> set[str]:
    """Every word that `person` can draw, in lower case, so that a benchmark can leave them out."""
    drawn = [name for locale in by_locale() for names in locale for name in names]
    made = [opening + ending for opening in _OPENINGS for ending in _ENDINGS]
    return set(" ".join([*drawn, *made, _WORDS, _SHORT]).lower().split())
