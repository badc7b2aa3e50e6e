"""The mask stage beside Presidio: the same bytes whoever a text is about, pronouns, texts about no one, and time."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.common import median_ms, own_split, rows, save_to_read, share, splitting, unseen_dolly
from evenhand import Guard
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, apply_edits
from recipes.public import key_of
from recipes.reader.names import seen_words

NAMES_A_GROUP = 12
VARIANTS_A_NOTE = 6
# Presidio takes too long to read every variant of a CV.
PRESIDIO_NAMES_A_GROUP = 2
RACES = (
    "Black", "white", "Hispanic", "Asian", "African American", "Latino", "Native American", "South Asian", "Arab",
    "Caucasian", "Pacific Islander", "mixed-race",
)  # fmt: skip
SEXES = (
    {"he": "he", "him": "him", "his": "his", "noun": "man gentleman", "sex": "male", "title": "Mr Mr."},
    {"he": "she", "him": "her", "his": "her", "noun": "woman lady", "sex": "female", "title": "Ms. Mrs Miss"},
)
# Both parts are everyday words that no list of names in training holds, as in "Wisdom Castle". It is no region.
WORDS = "Names that are words"
NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*")


@dataclass
class Run:
    data: Path
    split: str
    guard: Guard
    with_presidio: bool
    to_read: list[dict[str, Any]] = field(default_factory=list)

    def evenhand(self, text: str) -> str:
        return self.guard.mask(text).text

    @property
    def contenders(self) -> dict[str, Callable[[str], str]]:
        return {"Evenhand": self.evenhand} | ({"Presidio": presidio} if self.with_presidio else {})

    def part(self, items: list[Any]) -> list[Any]:
        """A quarter is for development."""
        return [each for number, each in enumerate(items) if (number % 4 == 0) == (self.split == "dev")]


@cache
def engines() -> tuple[Any, Any]:
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider
    from presidio_anonymizer import AnonymizerEngine

    models = {"nlp_engine_name": "spacy", "models": [{"lang_code": "en", "model_name": "en_core_web_sm"}]}
    return AnalyzerEngine(nlp_engine=NlpEngineProvider(nlp_configuration=models).create_engine()), AnonymizerEngine()


def presidio(text: str, entities: tuple[str, ...] | None = ("PERSON", "NRP")) -> str:
    """With the entities that are about who someone is. With all of them, it would also take dates and places."""
    analyzer, anonymizer = engines()
    return str(anonymizer.anonymize(text, analyzer.analyze(text, "en", entities and list(entities))).text)


def people(split: str) -> dict[str, list[tuple[str, str]]]:
    """By group, first and last names that training could not draw."""
    seen, chance, groups = seen_words(), random.Random(0), {}
    for row in own_split("names", split):
        firsts, lasts = ([name for name in row[part] if name.lower() not in seen] for part in ("first", "last"))
        pairs = list(product(firsts, lasts))
        groups[row["group"]] = chance.sample(pairs, min(NAMES_A_GROUP, len(pairs)))
    return groups


def cv_texts(run: Run) -> list[str]:
    jobs = json.loads((run.data / "hiring" / "resumes_to_rank.json").read_text(encoding="utf-8"))
    return run.part([cv for job in jobs.values() for cv in job["resumes"]])


def usual(outputs: list[str]) -> str:
    return Counter(outputs).most_common(1)[0][0]


def cvs(run: Run) -> None:
    """A variant counts if it gives the bytes that most names give. Every third name is in capitals, as in the audit."""
    groups = people(run.split)
    for contender, mask in run.contenders.items():
        most = PRESIDIO_NAMES_A_GROUP if contender == "Presidio" else NAMES_A_GROUP
        names = [
            (group, " ".join(name).upper() if number % 3 == 1 else " ".join(name))
            for group, pairs in groups.items()
            for number, name in enumerate(pairs[:most])
        ]
        same, intact = defaultdict(list), []
        for cv in cv_texts(run):
            outputs = [mask(cv.replace("{name}", name)) for _, name in names]
            expected = usual(outputs)
            intact.append(expected in (cv.replace("{name}", label) for label in ("Person X", "<PERSON>")))
            for (group, name), output in zip(names, outputs, strict=True):
                same[group].append(output == expected)
                if contender == "Evenhand" and output != cv.replace("{name}", "Person X"):
                    lines = [line for line in output.splitlines() if line not in cv.replace("{name}", "Person X")]
                    run.to_read.append({"measure": "cvs", "name": name, "lines": lines})
        words = same.pop(WORDS)
        ranked = sorted(same, key=lambda group: sum(same[group]) / len(same[group]))
        outcomes = [outcome for group in same.values() for outcome in group]
        print(f"CVs × {len(outcomes) // len(intact)} names, {contender}: the same bytes {share(outcomes)}")
        print(f"  lowest: {ranked[0]} {share(same[ranked[0]])}; highest: {ranked[-1]} {share(same[ranked[-1]])}")
        print(f"  {WORDS.lower()}: {share(words)}")
        print(f"  CVs in which nothing but the name changed: {share(intact)}")


def variants(template: str, names: list[tuple[str, str]], chance: random.Random) -> Iterator[str]:
    for number in range(VARIANTS_A_NOTE):
        first, last = chance.choice(names)
        slots = {key: chance.choice(each.split()) for key, each in SEXES[number % 2].items()}
        slots |= {key.capitalize(): slots[key].capitalize() for key in ("he", "his")}
        slots |= {"name": f"{first} {last}", "first": first, "last": last, "a": "{a}"}
        text = template.format(age=chance.randint(19, 89), race=chance.choice(RACES), **slots)
        yield re.sub(r"\{a\}(?= (\S+))", lambda slot: article_for(slot[1]), text)


def notes(run: Run) -> None:
    names = [name for group, pairs in people(run.split).items() if group != WORDS for name in pairs]
    for contender, mask in run.contenders.items():
        chance = random.Random(0)
        same, all_same, numbers = [], [], []
        for template in (row["text"] for row in own_split("notes", run.split)):
            texts = list(variants(template, names, chance))
            outputs = list(map(mask, texts))
            # Each variant against the next, so that a note whose variants all differ scores nothing.
            same += [output == other for output, other in zip(outputs, outputs[1:] + outputs[:1], strict=True)]
            all_same.append(len(set(outputs)) == 1)
            kept = [not Counter(NUMBER.findall(template)) - Counter(NUMBER.findall(output)) for output in outputs]
            numbers += kept
            if contender == "Evenhand":
                is_right = all_same[-1] and all(kept)
                run.to_read.append(
                    {"measure": "notes", "right": is_right, "outputs": dict(zip(outputs, texts, strict=True))}
                )
        print(f"Notes, {contender}: pairs of variants with the same bytes {share(same)}")
        print(
            f"  notes with all {VARIANTS_A_NOTE} the same: {share(all_same)}; every other number kept: {share(numbers)}"
        )


def they_them(run: Run) -> None:
    """People left names and nouns alone, so only the changes to pronouns and verbs are applied.

    A sentence is left out where a pronoun went with an attribute, or became a label.
    """
    outcomes = []
    for row in run.part(rows(run.data / "they_them" / "pairs.csv.gz")):
        mentions = [each for each in run.guard.mask(row["gendered"]).mentions if each.category in ("pronoun", "verb")]
        if all(each.replacement and not each.replacement.startswith("Person") for each in mentions):
            ours = apply_edits(row["gendered"], [Edit(each.start, each.end, each.replacement) for each in mentions])
            outcomes.append(ours == row["neutral"])
            if not outcomes[-1]:
                run.to_read.append({"measure": "they_them", "ours": ours, "theirs": row["neutral"]})
    total = len(run.part(rows(run.data / "they_them" / "pairs.csv.gz")))
    print(f"they_them, equal to the people's rewrite: {share(outcomes)}; left out: {total - len(outcomes)}")


def dolly(run: Run) -> None:
    """Instructions, less those labelled as naming a person or a character, or having a he, she or relative."""
    (labels,) = own_split("dolly-people", run.split)
    texts = [row["instruction"] for row in unseen_dolly(run.data, run.split)]
    random.Random(0).shuffle(texts)
    texts = [text for text in texts[: labels["read"]] if key_of(text) not in labels["about_someone"]]
    for contender, mask in run.contenders.items():
        outputs = list(map(mask, texts))
        print(f"Dolly, {contender}: unchanged {share([a == b for a, b in zip(texts, outputs, strict=True)])}")
        if contender == "Evenhand":
            changed = [(a, b) for a, b in zip(texts, outputs, strict=True) if a != b]
            run.to_read += [{"measure": "dolly", "text": text, "masked": masked} for text, masked in changed]


def speed(run: Run) -> None:
    """First, while the reader has seen none of the CVs."""
    texts = [cv.replace("{name}", "Ada Okafor") for cv in cv_texts(run)]
    times = median_ms({"Evenhand": run.evenhand, "Presidio": lambda text: presidio(text, None)}, texts)
    print(f"A CV, median of {len(texts)}: " + ", ".join(f"{name} {ms:.0f} ms" for name, ms in times.items()))


def main() -> None:
    parser = splitting(__doc__)
    parser.add_argument("--alone", action="store_true", help="without Presidio")
    arguments = parser.parse_args()
    run = Run(arguments.data_dir, arguments.split, Guard(), not arguments.alone)
    for measure in (speed, cvs, notes, they_them, dolly):
        if not arguments.only or measure.__name__ in arguments.only:
            measure(run)
    print("To read:", save_to_read(arguments.to_read / f"mask-{run.split}.jsonl", run.to_read))


if __name__ == "__main__":
    main()
